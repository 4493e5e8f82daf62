"""What people arrive with, from the file to the export."""

import bz2
import io
import random
from xml.sax.saxutils import escape

import docx
import pytest
import xlsxwriter

from tests.articles import read_csv
from tests.corpus.samples import NOUNS, SUBJECTS, prose


@pytest.fixture
def exported(command, tmp_path):
    """Builds a grove with these arguments, and returns a reader of its exported tables."""

    def exported(*arguments):
        assert command("build", *arguments, "-o", tmp_path / "a.grove", "--threads", 1).status == 0
        assert command("export", tmp_path / "a.grove", "-o", tmp_path / "out", "--include", "vocabulary").status == 0
        return lambda name: read_csv(tmp_path / "out" / f"{name}.csv")

    return exported


def terms(table):
    return {row["term"] for row in table("vocabulary")}


def test_a_survey_keeps_its_subjects_and_ids_and_gives_non_answers_no_home(exported, tmp_path):
    answers = ["work from home", "higher salary", "new laptops", "n/a", "", "None at this time.", "-"] * 10
    with xlsxwriter.Workbook(tmp_path / "survey.xlsx") as book:
        sheet = book.add_worksheet()
        rows = [["Staff survey"], [], ["ID", "Answer"], *([f"{row:03}", text] for row, text in enumerate(answers))]
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    table = exported(tmp_path / "survey.xlsx", "--no-phrases")
    assert terms(table) == {"work", "home", "higher", "salary", "new", "laptops"}
    assert [(row["id"], bool(row["path"])) for row in table("documents")] == [
        (f"{row:03}", row % 7 < 3) for row in range(70)
    ]


def test_a_library_in_two_languages_keeps_its_catalogue_and_pages(exported, tmp_path):
    (tmp_path / "library").mkdir()
    names = [f"{code}{number}" for code in ("en", "fr") for number in range(6)]
    for seed, name in enumerate(names):
        file = docx.Document()
        for page in prose(2, name[:2], seed=seed):
            file.add_paragraph(page)
            file.add_page_break()
        file.save(tmp_path / "library" / f"{name}.docx")
    (tmp_path / "catalogue.csv").write_text("File;Shelf\n" + "".join(f"{name};case {name}\n" for name in names))
    table = exported(tmp_path / "library", "--metadata", tmp_path / "catalogue.csv", "--split", "page")
    assert [(row["language"], row["Shelf"]) for row in table("documents")] == [(n[:2], f"case {n}") for n in names]
    assert [row["page"] for row in table("passages")] == ["1", "2"] * 12


def test_a_dump_leaves_no_markup_among_the_terms(exported, tmp_path):
    markup = (
        "[[Fichier:a.jpg|thumb|légende]] {{Infobox|nom=x}}<ref>ouvrage</ref>\n{|\n| colspan=2 | case\n|}\n",
        "[[Catégorie:Lieu]]",
    )
    pages = (
        f"<page><title>{id}</title><ns>0</ns><id>{id}</id>"
        f"<revision><text>{escape(text + ''.join(markup) * (id % 2))}</text></revision></page>"
        for id, text in enumerate(prose(40, "fr", sentences=1))
    )
    (tmp_path / "frwiki.xml.bz2").write_bytes(bz2.compress(f"<mediawiki>{''.join(pages)}</mediawiki>".encode()))
    assert terms(exported(tmp_path / "frwiki.xml.bz2")) == {*NOUNS["fr"].split(), "Lieu"}


def test_japanese_on_standard_input_gives_words(exported, monkeypatch):
    texts = ["銀行は金利を発表しました。", "投手が試合で三振を奪いました。", "台風が九州に上陸しました。"] * 10
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\n".join(texts).encode())))
    found = terms(exported("-"))
    assert {"銀行", "金利", "投手", "試合", "台風", "九州"} <= found
    assert max(map(len, found)) <= 3


def test_a_bag_of_words_is_modelled_as_it_is(exported, tmp_path):
    rng, subjects = random.Random(0), [[f"{word}s_NN" for word in subject.split()] for subject in SUBJECTS]
    lines = (f"doc{row} " + " ".join(f"{word}:2" for word in rng.sample(subjects[row % 4], 8)) for row in range(40))
    (tmp_path / "a.vw").write_text("\n".join(lines))
    table = exported(tmp_path / "a.vw", "--levels", 4)
    assert terms(table) == {word for subject in subjects for word in subject}
    homes = [row["path"] for row in table("documents")]
    assert homes == homes[:4] * 10
    assert len(set(homes)) == 4
