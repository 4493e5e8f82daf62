from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from topicgrove import InputError
from topicgrove.views.trends.axis import axis_of


def days(count, every=1):
    return pl.Series("sent", [date(2020, 12, 28) + timedelta(day * every) for day in range(count)])


@pytest.mark.parametrize(
    ("column", "step", "first"),
    [
        (days(10), None, ["2020-12-28", "2020-12-29"]),
        (days(60), None, ["2020-W53", "2021-W01"]),
        (days(300), None, ["2020-12", "2021-01"]),
        (days(800), None, ["2020-Q4", "2021-Q1"]),
        (days(800), "year", [2020, 2021]),
        (days(300, 10), None, [2020, 2021]),
        (pl.Series("made", [date(year, 1, 1) for year in (2001, 2003)]), None, [2001, 2003]),
        (pl.Series("year", range(1900, 2000)), None, ["1900s", "1910s"]),
        (pl.Series("year", range(1100, 2000)), None, ["1100–1199", "1200–1299"]),
    ],
)
def test_periods_suit_the_span_of_the_dates(column, step, first):
    axis = axis_of(column, step)
    assert (axis.kind, axis.values[:2]) == ("time", first)


@pytest.mark.parametrize(
    ("values", "step", "message"),
    [([2001, 2002], "month", "only the year"), (["a", "b"], "year", "holds neither"), ([2001], "era", "Choose one of")],
)
def test_a_step_that_does_not_suit_is_refused(values, step, message):
    with pytest.raises(InputError, match=message):
        axis_of(pl.Series("x", values), step)


def test_few_numbers_stand_alone_and_many_fall_into_equal_ranges():
    assert axis_of(pl.Series("stars", [5, 1, 5, 3]), None).values == [1, 3, 5]
    axis = axis_of(pl.Series("price", range(1, 301)), None)
    assert (axis.kind, axis.values) == ("number", ["1 to 100", "101 to 200", "201 to 300"])
    assert np.bincount(axis.places).tolist() == [100] * 3
    assert axis_of(pl.Series("price", np.arange(1, 301) / 70), None).values[0] == "0.0 to 1.4"


def test_spellings_of_a_group_are_one_and_the_largest_group_is_first():
    axis = axis_of(pl.Series("x", ["South", "North", "north ", "North"]), None)
    assert (axis.values, axis.places.tolist()) == (["North", "South"], [1, 0, 0, 0])


def test_numbered_groups_keep_their_order():
    axis = axis_of(pl.Series("x", ["Wave 10", "Wave 10", "Wave 2", "Wave 1"]), None)
    assert (axis.values, axis.places.tolist()) == (["Wave 1", "Wave 2", "Wave 10"], [2, 2, 1, 0])


def test_rare_groups_are_taken_together_and_a_column_of_ids_is_refused():
    names = [f"author {number}" for number in range(80)]
    axis = axis_of(pl.Series("x", names + names[:10]), None)
    assert (len(axis.values), axis.values[-1], np.sum(axis.places == 49)) == (50, "(others)", 31)
    with pytest.raises(InputError, match="no groups"):
        axis_of(pl.Series("x", names), None)
