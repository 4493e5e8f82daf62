from datetime import date

import polars as pl
import pytest

from topicgrove import InputError
from topicgrove.search.filters import column, dated, matching, tagged

DATES = [date(2020, 12, 31), date(2021, 3, 1), date(2021, 3, 31), None]


@pytest.mark.parametrize(
    ("values", "wanted", "rows"),
    [
        ([2019, 2020, 2021, None], "2020", [1]),
        ([2019, 2020, 2021, None], "2020..", [1, 2]),
        ([2019, 2020, 2021, None], " .. 2020", [0, 1]),
        ([2019, 2020, 2021, None], "", [3]),
        ([0.5, 2.0], "2", [1]),
        ([2**60, 2**60 + 1], str(2**60 + 1), [1]),
        (["2019", " 2020", "unknown", "nan", None], "2020..", [1]),
        (["1..5", "x"], "1..5", [0]),
        (["007", "7"], "7", [1]),
        (["École ", "ecole", None], "E\u0301COLE", [0]),
        (["wait..what", "x"], "wait..what", [0]),
        ([".*", "x"], ".*", [0]),
        ([True, False], "True", [0]),
        (DATES, "2021", [1, 2]),
        (DATES, "2021-03-31", [2]),
        (DATES, "2020-12..2021-02", [0]),
        (DATES, "..2021-03", [0, 1, 2]),
    ],
)
def test_a_value_or_a_range_selects(values, wanted, rows):
    assert matching(pl.Series("x", values), wanted).nonzero()[0].tolist() == rows


@pytest.mark.parametrize(("values", "message"), [([1, 2], "holds numbers"), (DATES, "holds dates")])
def test_a_value_of_the_wrong_kind_is_refused(values, message):
    with pytest.raises(InputError, match=message):
        matching(pl.Series("x", values), "spring")


def test_one_of_several_tags_is_enough():
    assert tagged(pl.Series([["a", "Art"], [], ["artist"]]), "art").tolist() == [True, False, False]


def test_a_column_is_found_in_any_case_and_a_slip_gets_a_hint():
    frame = pl.DataFrame({"Year": [1]})
    assert column(frame, "year").name == "Year"
    with pytest.raises(InputError, match="Did you mean 'Year'"):
        column(frame, "Yeer")


@pytest.mark.parametrize(
    "written",
    [["2020-12-31T10:00:00Z", "2021-03-01 09:30"], ["31/12/2020", "01/03/2021"], ["31 Dec 2020", "1 mars 2021"]],
)
def test_written_dates_become_dates(written):
    assert dated(pl.Series("x", [*written, None]), None).to_list() == [*DATES[:2], None]


def test_other_text_with_a_year_stays_text():
    assert dated(pl.Series("x", ["Room 2021", "2020-21"]), None).to_list() == ["Room 2021", "2020-21"]


def test_ambiguous_dates_are_refused_unless_their_order_was_given():
    written = pl.Series("sent", ["01/03/2021", "02/03/2021"])
    with pytest.raises(InputError, match=r"sent: .*day or the month first"):
        dated(written, None)
    assert dated(written, "day-first")[0] == DATES[1]
