"""Word documents: the body with its tables and text boxes, without headers, footers, comments or deleted text."""

import io
from typing import Any

import docx
from docx.oxml.ns import qn

from topicgrove.errors import InputError
from topicgrove.sources.document import PAGE_BREAK
from topicgrove.sources.files import File
from topicgrove.sources.folders import office_bytes
from topicgrove.sources.formats.titles import real_title
from topicgrove.sources.options import ReadOptions

_TEXT, _PARAGRAPH, _BREAK, _TURN, _VALUE = map(qn, ("w:t", "w:p", "w:br", "w:lastRenderedPageBreak", "w:val"))
_CHARACTERS = {qn("w:tab"): " ", qn("w:ptab"): " ", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_UNREAD = (
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",  # a text box is stored twice
    qn("w:moveFrom"),
    qn("w:del"),
    qn("w:rt"),  # a reading above Japanese text
)
_HIDDEN = ".//w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]]"


def read_docx(file: File, options: ReadOptions) -> tuple[str, str]:
    data = office_bytes(file)
    try:
        document = docx.Document(io.BytesIO(data))
        body, title = document.element.body, document.core_properties.title
        styles = document.styles.element
    except Exception:  # zipfile, zlib, lxml and python-docx each have their own
        raise InputError(
            f"{file.place}: cannot be opened as a Word document. Save it again as docx, without a password."
        ) from None
    for element in [*body.iter(*_UNREAD), *body.xpath(_HIDDEN)]:
        element.clear()
    for box in list(body.iter(qn("w:txbxContent"))):  # the paragraph that holds it goes on after it
        box.append(box.makeelement(_PARAGRAPH))
    text, titles, headings = _text(body), _in_style(body, styles, "title"), _in_style(body, styles, "heading 1")
    sole_heading = headings[0] if len(headings) == 1 and text.lstrip().startswith(headings[0]) else ""
    return text, next(iter(titles), "") or real_title(title or "", file.name) or sole_heading


def _in_style(body: Any, styles: Any, name: str) -> list[str]:
    """The paragraphs of a built-in style. Its name is English in every file; its id is in the language of Word."""
    ids = {style.styleId for style in styles.style_lst if (style.name_val or "").lower() == name}
    paragraphs = (
        mark.getparent().getparent() for mark in body.xpath(".//w:p/w:pPr/w:pStyle") if mark.get(_VALUE) in ids
    )
    return [text for paragraph in paragraphs if (text := " ".join(_text(paragraph).split()))]


def _text(body: Any) -> str:
    """Pages turn at manual breaks and where Word last laid them out; it notes the turn after a manual break too."""
    parts = []
    just_turned = False
    for element in body.iter(_TEXT, _PARAGRAPH, _BREAK, _TURN, *_CHARACTERS):
        if element.tag == _TEXT:
            parts.append(element.text or "")
            just_turned = False
        elif element.tag == _PARAGRAPH:
            parts.append("\n\n")
        elif element.tag == _TURN or element.get(qn("w:type")) == "page":
            parts.append("" if just_turned and element.tag == _TURN else PAGE_BREAK)
            just_turned = True
        else:
            parts.append(_CHARACTERS.get(element.tag, "\n"))
    pages = "".join(parts).split(PAGE_BREAK)
    return PAGE_BREAK.join("\n\n".join(filter(None, map(str.strip, page.split("\n\n")))) for page in pages)
