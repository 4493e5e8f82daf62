"""A grove's columns as variables: to compare by, to adjust for, and to weigh by."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from topicgrove.errors import InputError
from topicgrove.grove.grove import Grove
from topicgrove.search.filters import column, dated
from topicgrove.views.opening import GroveOrPath, opened
from topicgrove.views.trends.axis import MOST_VALUES, axis_of, grouped, kind_of

MOST_ADJUSTED_VALUES = 500
# A column of so few numbers is often a code, such as region 1 to 9, whose effect follows no line.
_FEW = 12
# What the grove says of a document, or what names it, is nothing to compare topics by.
_NOT_OFFERED = {"id", "title", "path", "home", "grove_home", "source_id", "source_title", "tags"}


def variable(grove: Grove, name: str) -> pl.Series:
    """A column, with written dates as dates and blanks as nulls."""
    values = dated(column(grove.documents, name), grove.settings.reading.date_format)
    if values.dtype != pl.String:
        return values
    values = values.to_frame().select(pl.when(pl.first().str.strip_chars() != "").then(pl.first())).to_series()
    # A frame may hold years as text.
    if values.str.contains(r"^[12]\d{3}$").all() and kind_of(values.cast(pl.Int64)) == "time":
        return values.cast(pl.Int64)
    return values


def trend_columns(grove: GroveOrPath) -> list[dict[str, Any]]:
    """The columns that are worth comparing topics by, times first: each one's `name` and `kind`."""
    grove, offered = opened(grove), []
    for name in grove.documents.columns:
        try:
            values = variable(grove, name).drop_nulls() if name not in _NOT_OFFERED else pl.Series()
        except InputError:
            continue
        distinct, kind = values.n_unique(), kind_of(values)
        if distinct < 2:
            continue
        is_serial = kind == "number" and values.dtype.is_integer() and distinct == len(values)
        is_scattered = kind == "group" and (
            distinct > len(values) / 2 or values.unique_counts().top_k(MOST_VALUES - 1).sum() < len(values) / 2
        )
        if not (is_serial or is_scattered):
            offered.append({"name": name, "kind": kind})
    # The grove's own `date` comes from one of the sources' columns.
    if "date" not in grove.shelf.metadata and sum(own["kind"] == "time" for own in offered) > 1:
        offered = [own for own in offered if own["name"] != "date"]
    return sorted(offered, key=lambda own: own["kind"] != "time")


def indicators(places: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(places)), places, np.arange(len(places) + 1)))


def standardised(numbers: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array(((numbers - numbers.mean()) / (numbers.std() or 1))[:, None])


def covariates(columns: Sequence[pl.Series]) -> list[sparse.csr_array]:
    """A straight line for a number, and a term for each value of a group or each period."""
    blocks = []
    for values in columns:
        kind = kind_of(values)
        if kind == "number" and values.n_unique() > _FEW:
            blocks.append(standardised(values.cast(pl.Float64).to_numpy()))
            continue
        places = axis_of(values, None).places if kind == "time" else grouped(values)[1]
        if places.max() >= MOST_ADJUSTED_VALUES:
            raise InputError(
                f"{values.name!r} has {places.max() + 1:,} different values, and at most {MOST_ADJUSTED_VALUES} can be "
                "adjusted for. Give a coarser column."
            )
        blocks.append(indicators(places)[:, 1:])
    return blocks


def weights_of(values: pl.Series) -> np.ndarray:
    """With 0 where a document has none."""
    if not values.dtype.is_numeric():
        raise InputError(f"{values.name!r} does not hold numbers, so it cannot give the weights. Name another column.")
    weights = values.cast(pl.Float64).fill_null(0).to_numpy()
    if (weights < 0).any():
        raise InputError(f"{values.name!r} has a negative weight, {weights.min():g}. Weights must be 0 or more.")
    return weights
