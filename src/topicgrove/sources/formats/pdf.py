"""PDF files, through PDFium."""

import math
import re
import threading
from contextlib import closing
from statistics import mode

import pypdfium2 as pdfium

from topicgrove.errors import InputError
from topicgrove.sources import limits
from topicgrove.sources.document import PAGE_BREAK
from topicgrove.sources.files import File, well_formed
from topicgrove.sources.formats.printed import Line, running_text
from topicgrove.sources.formats.titles import Type, largest_type, real_title
from topicgrove.sources.options import ReadOptions

_PDFIUM = threading.Lock()  # PDFium must not be entered by two threads, even for different files
_OCR = "Run OCR on it, for instance with ocrmypdf."
_LINE = re.compile(r"\S[^\r\n\ufffe]*\ufffe?")  # PDFium joins a line that ends in a hyphen to the next with U+FFFE
_OPENING_PAGES = 3  # the first may be a cover, which does not show the size of plain text
_ANGLE_STEP = 50


def read_pdf(file: File, options: ReadOptions) -> tuple[str, str]:
    data = file.read()
    pages, size = [], 0
    opening: list[list[Type]] = []
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as pdf:
            title = pdf.get_metadata_value("Title")
            for page in pdf:
                with closing(page), closing(_upright(page)) as text_page:
                    pages.append(_lines(text_page))
                    opening += [_types(text_page)] if len(opening) < _OPENING_PAGES else []
                    size += text_page.count_chars()
                limits.check_size(size, file.place)
    except (pdfium.PdfiumError, UnicodeError) as error:
        if getattr(error, "err_code", None) in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError(f"{file.place}: is locked with a password. Save a copy without one.") from None
        raise InputError(f"{file.place}: is damaged, or not a PDF file. Copy or export it again.") from None
    text = running_text(pages)
    if not re.search(r"[^\W\d]", text.partition(PAGE_BREAK)[2] if len(pages) > _OPENING_PAGES else text):
        raise InputError(f"{file.place}: has no text but for a cover or stamp, so it is probably scanned. {_OCR}")
    if 3 * len(re.findall(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]", text[:20_000])) > len(text[:20_000]):
        raise InputError(f"{file.place}: its fonts do not say which letters they draw. {_OCR}")
    text += PAGE_BREAK * (len(pages) == 1)  # so that its passages have a page number too
    return well_formed(text), real_title(title, file.name) or well_formed(largest_type(opening, text))


def _upright(page: pdfium.PdfPage) -> pdfium.PdfTextPage:
    """The text of a page that is turned as its letters are, since PDFium orders lines as the page is shown."""
    text_page = page.get_textpage()
    letters = range(0, text_page.count_chars(), _ANGLE_STEP)  # not one, which may be of a stamp along the margin
    angles = [math.degrees(pdfium.raw.FPDFText_GetCharAngle(text_page, letter)) for letter in letters]
    rotation = mode([-round(angle / 90) % 4 * 90 for angle in angles] or [0])
    if rotation == page.get_rotation():
        return text_page
    text_page.close()
    page.set_rotation(rotation)
    return page.get_textpage()


def _lines(page: pdfium.PdfTextPage) -> list[Line]:
    return [Line(_plain(line), _extent(page, line.start())[0]) for line in _LINE.finditer(page.get_text_range())]


def _types(page: pdfium.PdfTextPage) -> list[Type]:
    """A line has the size of its middle letter: the first may be an initial, and the last a footnote's mark."""
    found = []
    for line in _LINE.finditer(page.get_text_range()):
        bottom, top = _extent(page, line.start() + len(line[0][: len(line[0]) // 2 + 1].rstrip()) - 1)
        found.append(Type(_plain(line), top - bottom))
    return found


def _plain(line: re.Match[str]) -> str:
    return " ".join(line[0].replace("\ufffe", "-").split())


def _extent(page: pdfium.PdfTextPage, position: int) -> tuple[float, float]:
    """The bottom and top of the character at this position in the page's text."""
    index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(page, position)
    left, bottom, right, top = page.get_charbox(index, loose=True) if index >= 0 else (0.0, 0.0, 0.0, 0.0)
    return {0: (bottom, top), 90: (-right, -left), 180: (-top, -bottom), 270: (left, right)}[page.page.get_rotation()]
