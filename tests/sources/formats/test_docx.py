import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from topicgrove.errors import InputError


def test_the_body_is_read_with_tables_and_pages_but_no_header(documents):
    file, saved = docx.Document(), io.BytesIO()
    file.sections[0].header.paragraphs[0].text = "Confidential"
    file.add_heading("On Orbits", 0)
    file.add_paragraph("Rock").add_run("ets\tfly").bold = True
    file.add_page_break()
    for cell, text in zip(file.add_table(1, 2).rows[0].cells, ["left", "right"], strict=True):
        cell.text = text
    file.save(saved)
    (found,) = documents("a.docx", saved.getvalue())
    assert (found.title, found.text) == ("On Orbits", "Rockets fly\fleft\n\nright")


def test_what_is_no_word_document_is_refused(documents):
    with pytest.raises(InputError, match="Save it again as docx"):
        documents("a.docx", "text")


def test_a_title_is_found_in_a_french_words_styles_and_in_a_sole_opening_heading(documents):
    def title(*levels):
        file, buffer = docx.Document(), io.BytesIO()
        file.styles["Title"].style_id, file.styles["Heading 1"].style_id = "Titre", "Titre1"
        for number, level in enumerate(levels):
            file.add_heading(f"Marées {number}", level)
        file.save(buffer)
        return documents("a.docx", buffer.getvalue())[0].title

    assert [title(1, 0), title(1, 2), title(1, 1), title(2, 1)] == ["Marées 1", "Marées 0", "", ""]


@pytest.mark.parametrize(
    ("between", "text"),
    [
        ("<w:r><w:ptab/></w:r>", "left right"),
        ("<w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>", "leftright"),
        ("<w:r><w:rPr><w:vanish w:val='0'/></w:rPr><w:t>+</w:t></w:r>", "left+right"),
        ("<w:del><w:r><w:delText>old</w:delText><w:br w:type='page'/></w:r></w:del>", "leftright"),
        ("<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:r><w:t>+</w:t></w:r></w:sdt>", "left+right"),
        ("<w:r><w:ruby><w:rt><w:r><w:t>とう</w:t></w:r></w:rt><w:r><w:t>東</w:t></w:r></w:ruby></w:r>", "left東right"),
        ("<w:r><w:txbxContent><w:p><w:r><w:t>box</w:t></w:r></w:p></w:txbxContent></w:r>", "left\n\nbox\n\nright"),
    ],
)
def test_the_text_is_what_a_reader_of_the_page_sees(documents, between, text):
    file, saved = docx.Document(), io.BytesIO()
    runs = f"<w:r><w:t>left</w:t></w:r>{between}<w:r><w:t>right</w:t></w:r>"
    file.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w')}>{runs}</w:p>"))
    file.save(saved)
    assert documents("a.docx", saved.getvalue())[0].text == text
