from datetime import date

import pytest

from topicgrove.errors import InputError


def column(name, values):
    return f"text\t{name}\n" + "".join(f"words\t{value}\n" for value in values)


def test_ids_stay_text_and_rows_without_text_or_id_are_kept(documents):
    found = documents("a.csv", "id,text\n007,a\n7,\n,c\n3,d\n")
    assert [(d.id, d.text, d.numbered) for d in found] == [
        ("007", "a", False),
        ("7", "", False),
        ("row 3", "c", True),
        ("3", "d", False),
    ]


def test_a_repeated_id_names_both_lines(documents):
    with pytest.raises(InputError, match=r"a\.csv: lines 2 and 5 have the same id, 'x'"):
        documents("a.csv", 'id,text\nx,"two\nlines"\ny,b\nx,c\n')


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (["1", "", "n/a", "-3"], [1, None, None, -3]),
        (["1", "4.50", "3.25"], [1.0, 4.5, 3.25]),
        (["1,234.5", "2"], [1234.5, 2.0]),
        (["1.234,5", "1\xa0000", "0,25"], [1234.5, 1000.0, 0.25]),
        (["1.234", "1.5E+03"], [1.234, 1500.0]),
        (["TRUE", "false"], [True, False]),
        (["12345", "01234"], None),
        (["1.9", "1.10"], None),
        (["1,200", "3"], None),
        (["1.200", "3.456"], None),
        (["12345678901234567890", "+3312"], None),
        (["NA", "FR"], None),
        (["1E5", "2"], None),
        (["1"] * 1500 + ["many"], None),
    ],
)
def test_a_column_is_numbers_only_if_nothing_is_lost(documents, typed, expected):
    values = [document.metadata["x"] for document in documents("a.tsv", column("x", typed))]
    assert list(map(repr, values)) == list(map(repr, expected or typed))


@pytest.mark.parametrize("cell", ["a; b c", "a|b c", "a, b c, a", "['a', 'b c']", '["a", "b c"]'])
def test_tags_are_split_however_they_are_listed(documents, cell):
    assert documents("a.tsv", column("k", [cell]), tags_column="k")[0].tags == ("a", "b c")


@pytest.mark.parametrize(
    "typed",
    [
        *("2024-03-15", "2024/3/15 10:00", "2024-03-15T23:30:00-05:00", "20240315", "15/03/2024", "3/15/24 1:00 PM"),
        *("15.03.2024", "15 March 2024", "Mar 15, 2024", "15-Mar-24", "Fri, 15 Mar 2024 10:00:00 GMT"),
        *("15 mars 2024", "15. März 2024", "15 марта 2024 г.", "45366", "1710504000", "1710504000000"),
    ],
)
def test_dates_are_read_in_any_usual_spelling(documents, typed):
    assert documents("a.tsv", column("when", [typed]), date_column="when")[0].date == date(2024, 3, 15)


def test_one_telling_date_settles_the_order_for_its_column(documents):
    found = documents("a.tsv", column("date", ["01/02/2024", "", "25/02/2024"]))
    assert [document.date for document in found] == [date(2024, 2, 1), None, date(2024, 2, 25)]


def test_an_ambiguous_date_is_never_guessed(documents):
    content = column("date", ["01/02/2024"])
    with pytest.raises(InputError, match=r"line 2: '01/02/2024'.*--date-format day-first"):
        documents("a.tsv", content, date_column="date")
    assert documents("a.tsv", content, date_format="month-first")[0].date == date(2024, 1, 2)
    assert documents("a.tsv", content, date_format="%d/%m/%Y")[0].date == date(2024, 2, 1)
    (unasked,) = documents("a.tsv", content)
    assert (unasked.date, unasked.metadata) == (None, {"date": "01/02/2024"})


@pytest.mark.parametrize("typed", ["soon", "15 March", "2024-13-01", "12"])
def test_what_is_no_date_names_its_line(documents, typed):
    with pytest.raises(InputError, match=r"line 3: .* is not a date"):
        documents("a.tsv", column("when", ["2024", typed]), date_column="when")


def test_a_value_far_down_still_decides_its_columns_type(documents):
    rows = "".join(f"some words here,a,{code}\n" for code in [*range(1500), "007"])
    found = documents("a.csv", f"text,desk,code\n{rows}")
    assert [found[7].metadata["code"], found[-1].metadata["code"]] == ["7", "007"]
