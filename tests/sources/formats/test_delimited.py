import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topicgrove.errors import InputError
from topicgrove.sources.read import read_bytes

CLEAN = 'id,text,n\n1,"Le café, déjà fermé cet été",5\n2,ships sail,6\n'


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\r\n"),
        CLEAN.replace("\n", " \n\n,,\n"),
        "ID ; Text ;n\n1;Le café, déjà fermé cet été;5\n2;ships sail;6",
        "sep=|\nid|text|n\n1|Le café, déjà fermé cet été|5\n2|ships sail|6",
        "Comments, 2024\nTitle,My export\n\n" + CLEAN,
        "# exported today\n" + CLEAN + "# end\n",
        CLEAN + "id,text,n\nTotal,,11\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(documents, saved):
    assert [(d.id, d.text, d.metadata) for d in documents("a.csv", saved)] == [
        ("1", "Le café, déjà fermé cet été", {"n": 5}),
        ("2", "ships sail", {"n": 6}),
    ]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text('ab ,;|\t"\n#é', max_size=12), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_whatever_the_csv_module_writes_comes_back(texts, separator):
    texts = [f"{text.strip()}x" for text in texts]
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    assert [document.text for document in read_bytes("a.csv", saved.getvalue().encode())] == texts


@pytest.mark.parametrize("row", ["2,ships, sail,6", '2,"ships sail,6', "2,ships", '2,"ships" sail,6'])
def test_a_broken_row_names_its_file_and_line(documents, row):
    with pytest.raises(InputError, match=r"a\.csv, line 4: "):
        documents("a.csv", f'id,text,n\n1,"two\nlines",5\n{row}\n3,more,7\n')


def test_rows_whose_empty_ends_were_left_out_are_read(documents):
    found = documents("a.csv", "text,n\na,1\nb\nc\nd\n")
    assert [document.metadata["n"] for document in found] == [1, None, None, None]


def test_quotes_in_a_tsv_file_without_quoting_are_text(documents):
    found = documents("a.tsv", 'id\ttext\n1\t"Go" she said\n2\t"Unclosed\n3\tlast\n')
    assert [document.text for document in found] == ['"Go" she said', '"Unclosed', "last"]


@pytest.mark.parametrize("header", ["text", "What would you change?"])
def test_in_a_single_column_commas_are_text(documents, header):
    answers = ["more pay, fewer hours", "1,000 more desks", "-", "light, air and quiet"]
    assert [document.text for document in documents("a.csv", "\n".join([header, *answers]))] == answers


def test_a_table_without_a_header_keeps_its_first_row(documents):
    found = documents("a.csv", "1,the rocket reached orbit\n2,the ship left port\n")
    assert [document.text for document in found] == ["the rocket reached orbit", "the ship left port"]


def test_the_header_row_can_be_named(documents):
    assert [document.text for document in documents("a.csv", "pay\nhours\n", header_row=0)] == ["pay", "hours"]
    assert [document.text for document in documents("a.csv", "text\nQ1\npay\n", header_row=2)] == ["pay"]


def test_a_long_text_fits_in_a_cell(documents):
    assert len(documents("a.csv", 'id,text\n1,"' + "word, word;\n" * 200_000 + 'x"\n')[0].text) == 2_400_001


def test_bytes_in_the_wrong_encoding_name_their_line(documents):
    with pytest.raises(InputError, match=r"line 2: is not utf-8 text.*--encoding"):
        documents("a.csv", CLEAN.encode("cp1252"))


@pytest.mark.parametrize("title", ["Feedback", "Feedback,", "Why do people leave?"])
def test_a_title_that_could_name_a_column_is_still_a_title(documents, title):
    found = documents("a.csv", f"{title}\nTeam,Main reason for leaving\nops,too many long meetings\nsales,pay\n")
    assert [document.text for document in found] == ["too many long meetings", "pay"]


@pytest.mark.parametrize(
    "saved",
    [
        "let us work from home\nfewer long meetings\n",
        ",0\n0,let us work from home\n1,fewer long meetings\n",
        'StartDate,ResponseId,Q1\nStart Date,Response ID,What now?\n"{""ImportId"":""a""}",x,y\n'
        "2024,R1,let us work from home\n2024,R2,fewer long meetings\n",
    ],
)
def test_headers_of_no_line_or_several_take_no_answer_and_add_none(documents, saved):
    assert [document.text for document in documents("a.csv", saved)] == ["let us work from home", "fewer long meetings"]


@pytest.mark.parametrize("encoding", ["cp1252", "mac-roman"])
def test_a_named_encoding_is_followed(documents, encoding):
    assert documents("a.csv", CLEAN.encode(encoding), encoding=encoding)[0].text == "Le café, déjà fermé cet été"


def test_a_short_row_that_opens_with_a_hashtag_is_no_comment(documents):
    saved = "text,stars\nfine,5\ngood\n#fail again\nslow\nlate\nnice,4\nfast,5\n# end\n"
    assert [d.text for d in documents("a.csv", saved)] == [
        "fine",
        "good",
        "#fail again",
        "slow",
        "late",
        "nice",
        "fast",
    ]
