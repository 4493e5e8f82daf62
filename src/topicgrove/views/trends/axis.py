"""A column as the values that topics are compared across: periods, numbers or groups."""

import math
import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import polars as pl

from topicgrove.errors import InputError

Kind = Literal["time", "number", "group"]

STEPS = {"day": "1d", "week": "1w", "month": "1mo", "quarter": "1q", "year": "1y", "decade": "10y", "century": "100y"}
MOST_VALUES = 50
MOST_PERIODS = 1000
OTHERS = "(others)"
# There are more than a dozen periods or numbers only if they hold so many documents on average.
_ENOUGH = 100
_RANGES = 10
_YEARS = 1000, 2200
_YEAR_NAME = re.compile(r"(?i)year|\byr\b|date|ann[ée]e|jahr|año|год")
_DAYS_IN_YEAR = 365.25


@dataclass(frozen=True)
class Axis:
    kind: Kind
    values: list[Any]
    places: np.ndarray  # (documents,): each one's place among the values
    numbers: np.ndarray | None  # (documents,): its own time in years, or its number; None for groups


def axis_of(column: pl.Series, step: str | None) -> Axis:
    """`column` has no empty values."""
    if step not in (None, *STEPS):
        raise InputError(f"--step {step} is not known. Choose one of: {', '.join(STEPS)}.")
    kind = kind_of(column)
    if kind == "time":
        return _periods(column, step)
    if step:
        raise InputError(f"--step is for dates and years, and {column.name!r} holds neither. Leave it out.")
    return _numbers(column) if kind == "number" else _groups(column)


def kind_of(column: pl.Series) -> Kind:
    if column.dtype == pl.Date:
        return "time"
    if not column.dtype.is_numeric():
        return "group"
    numbers = column.drop_nulls()
    low, high = _YEARS if _YEAR_NAME.search(column.name) else (1800, 2100)
    return "time" if (numbers.is_between(low, high) & (numbers % 1 == 0)).all() else "number"


def _periods(column: pl.Series, step: str | None) -> Axis:
    dates = column if column.dtype == pl.Date else pl.select(pl.date(pl.lit(column.cast(pl.Int32)), 1, 1)).to_series()
    distinct = dates.unique()
    # Dates that were given as years or months stand on the first day, and are not cut finer than that.
    given = next(name for name in ("year", "month", "day") if (_starts(distinct, name) == distinct).all())
    steps = list(STEPS)[list(STEPS).index(given) :]
    if step and step not in steps:
        raise InputError(f"{column.name!r} gives only the {given}, so --step {step} is too fine. Choose a longer one.")
    if not step:
        sizes = {name: _starts(distinct, name).n_unique() for name in steps}
        several = [name for name in steps if sizes[name] > 1] or steps[:1]
        step = next((name for name in several if sizes[name] <= _most(dates, name == given == "year")), several[-1])
        step = [name for name in several if sizes[name] == sizes[step]][-1]
    starts, places = np.unique(_starts(dates, step).to_numpy(), return_inverse=True)
    if len(starts) > MOST_PERIODS:
        raise InputError(
            f"--step {step} makes {len(starts):,} periods; the most is {MOST_PERIODS:,}. Choose a longer one."
        )
    years = 1970 + dates.to_physical().to_numpy() / _DAYS_IN_YEAR
    exact = dates.dt.year().to_numpy().astype(float) if given == "year" else years
    return Axis("time", [_period_name(start, step) for start in starts.tolist()], places, exact)


def _most(column: pl.Series, are_years: bool = False) -> int:
    """How many values to show. Years that were given as years stay so while they can."""
    return MOST_VALUES if are_years else min(MOST_VALUES, max(len(column) // _ENOUGH, 12))


def _starts(dates: pl.Series, step: str) -> pl.Series:
    if span := {"decade": 10, "century": 100}.get(step):
        return pl.select(pl.date(pl.lit(dates.dt.year() // span * span).clip(1), 1, 1)).to_series()
    return dates.dt.truncate(STEPS[step])


def _period_name(start: Any, step: str) -> int | str:
    return {
        "week": "{}-W{:02}".format(*start.isocalendar()),
        "month": start.isoformat()[:7],
        "quarter": f"{start.year}-Q{start.month // 3 + 1}",
        "year": start.year,
        "decade": f"{start.year}s",
        "century": f"{start.year}–{start.year // 100 * 100 + 99}",
    }.get(step, start.isoformat())


def _numbers(column: pl.Series) -> Axis:
    """Each value on its own if there are few, or else ranges that hold about as many documents each."""
    numbers = column.to_numpy()
    values, places = np.unique(numbers, return_inverse=True)
    if len(values) <= _most(column):
        return Axis("number", values.tolist(), places, numbers.astype(float))
    ranges = min(_RANGES, max(len(numbers) // _ENOUGH, 3))
    tops = np.unique(np.quantile(numbers, np.arange(1, ranges + 1) / ranges, method="inverted_cdf"))
    tops = tops if len(tops) > 1 else values[-2:]
    bottoms = values[np.concatenate([[0], np.searchsorted(values, tops[:-1], "right")])]
    written = _written(np.union1d(bottoms, tops).tolist())
    names = [" to ".join(written[end] for end in sorted({*ends})) for ends in zip(bottoms, tops, strict=True)]
    return Axis("number", names, np.searchsorted(tops, numbers), numbers.astype(float))


def _written(ends: list[float]) -> dict[float, str]:
    """To two digits of a usual range's width."""
    gap = float(np.median(np.diff(ends[::2]))) if len(ends) > 2 else ends[-1] - ends[0]
    decimals = max(0, 1 - math.floor(math.log10(gap)))
    return {end: str(end) if isinstance(end, int) else f"{end:.{decimals}f}" for end in ends}


def _groups(column: pl.Series) -> Axis:
    """The largest first; but in their own order if all are numbered, as waves and age bands are."""
    names, places = grouped(column)
    if len(names) > MOST_VALUES:
        if np.count_nonzero(places == 0) < 2:
            raise InputError(
                f"Every document has its own {column.name!r}, so there are no groups. Choose another column."
            )
        names, places = [*names[: MOST_VALUES - 1], OTHERS], places.clip(max=MOST_VALUES - 1)
    elif all(re.search(r"\d", name) for name in names):
        order = sorted(range(len(names)), key=lambda own: re.sub(r"\d+", lambda run: run[0].zfill(20), names[own]))
        names, places = [names[own] for own in order], np.argsort(order)[places]
    return Axis("group", names, places, None)


def grouped(column: pl.Series) -> tuple[list[str], np.ndarray]:
    """The distinct values, the commonest first, and each document's place among them.

    Values that differ only in case or outer spaces are one, shown as most often written.
    """
    text = column.cast(pl.String).rename("text")
    spellings = text.value_counts().sort("count", "text", descending=[True, False])
    spellings = spellings.with_columns(key=pl.col("text").str.strip_chars().str.normalize("NFC").str.to_lowercase())
    groups = spellings.group_by("key").agg(pl.col("count").sum(), name=pl.col("text").first().str.strip_chars())
    groups = groups.sort("count", "key", descending=[True, False]).with_row_index()
    spellings = spellings.join(groups, "key")
    return groups["name"].to_list(), text.replace_strict(spellings["text"], spellings["index"]).to_numpy().astype(int)
