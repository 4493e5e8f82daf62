import io

import pypdfium2 as pdfium
import pytest

from topicgrove.errors import InputError
from topicgrove.sources.passages import split

SUBJECTS = ["rockets", "ships", "trains", "planes", "bridges"]


def test_running_headers_and_page_numbers_go_and_the_body_stays(documents, pdf):
    pages = [
        [
            (10, "Journal of Transport"),
            (15, f"Volume 3, page {number}"),
            *[(40, f"All about {subject}"), (45, "as the figures show"), (50, f"for {subject} today.")],
            *[(65, f"More on {subject}"), (70, f"and {subject} again.")],
            (285, f"- {number} -"),
        ]
        for number, subject in enumerate(SUBJECTS, 1)
    ]
    assert documents("a.pdf", pdf(pages))[0].text.split("\f") == [
        f"All about {s}\nas the figures show\nfor {s} today.\n\nMore on {s}\nand {s} again." for s in SUBJECTS
    ]


def test_line_end_hyphens_go_unless_the_word_has_one(documents, pdf):
    lines = ["A well-known infor-", "mation source, well-", "known in Anglo-", "Saxon lands and on the con-"]
    saved = pdf([[(40 + 5 * at, line) for at, line in enumerate(lines)], [(40, "tinent too.")]])
    (found,) = documents("a.pdf", saved)
    assert found.text == "A well-known information source, well-known in Anglo-Saxon lands and on the continent\ftoo."


def test_a_single_page_has_its_number(documents, pdf):
    assert [passage.page for passage in split(documents("a.pdf", pdf([[(40, "Text")]]))[0], "page")] == [1]


@pytest.mark.parametrize(
    ("stored", "title"),
    [("On Orbits", "On Orbits"), ("Microsoft Word - a.doc", ""), ("a", ""), ("about:blank", ""), (None, "")],
)
def test_a_file_name_is_never_a_title(documents, pdf, stored, title):
    assert documents("a.pdf", pdf([[(40, "Text")]], title=stored))[0].title == title


def test_scanned_and_locked_files_get_their_remedy(documents, pdf):
    with pytest.raises(InputError, match=r"probably scanned.*OCR"):
        documents("a.pdf", pdf([[], []]))
    with pytest.raises(InputError, match="locked with a password"):
        documents("a.pdf", pdf([[(40, "Text")]], password="secret"))


def test_a_file_without_a_title_in_its_properties_takes_its_largest_type(documents, pdf):
    prose = [(80 + 6 * number, f"The tide rises and falls twice a day, says line {number}.") for number in range(9)]
    heading = [(20, "Harbour Papers", 14), (40, "On the tides of", 20), (50, "the North Sea", 20)]

    def title(*pages, **properties):
        return documents("a.pdf", pdf(pages, **properties))[0].title

    assert title(heading + prose) == title(heading, prose) == "On the tides of the North Sea"
    assert title(heading + prose, title="Tides") == "Tides"
    assert title(prose) == title([(60, "Introduction", 16), *prose, (150, "Methods", 16)]) == ""


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["On the", "Tides", "The sea rises."], "The sea rises."),
        (["Harbour Papers", "ON THE TIDES", "The sea rises."], "Harbour Papers\nThe sea rises."),
        (["On the tides little is known.", "The sea rises."], "On the tides little is known.\nThe sea rises."),
        (["On the tides"], "On the tides"),
    ],
)
def test_the_titles_own_lines_are_not_in_the_text_too(documents, pdf, lines, text):
    saved = pdf([[(40 + 5 * at, line) for at, line in enumerate(lines)]], title="On the tides")
    assert documents("a.pdf", saved)[0].text == f"{text}\f"


@pytest.mark.parametrize("pages", [[[(290, "Scanned with a phone")]] * 3, [[(40, "From the library")], [], [], []]])
def test_a_stamp_or_cover_does_not_hide_that_a_file_is_scanned(documents, pdf, pages):
    with pytest.raises(InputError, match="probably scanned"):
        documents("a.pdf", pdf(pages))


@pytest.mark.parametrize(("drawn", "shown"), [(0, 90), (0, 180), (90, 90), (90, 0), (180, 180), (270, 270)])
def test_turned_pages_read_as_upright_ones(documents, pdf, drawn, shown):
    pages = [[(10, "Journal"), (40, f"All about {s}"), (45, f"and {s}."), (65, f"More {s}.")] for s in SUBJECTS]
    file, saved = pdfium.PdfDocument(pdf(pages)), io.BytesIO()
    for page in file:
        for line in list(page.get_objects()):
            line.transform(pdfium.PdfMatrix().rotate(drawn, ccw=True))
        page.gen_content()
        page.set_rotation(shown)
    file.save(saved)
    expected = [f"All about {s}\nand {s}.\n\nMore {s}." for s in SUBJECTS]
    assert documents("a.pdf", saved.getvalue())[0].text.split("\f") == expected
