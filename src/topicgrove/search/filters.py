"""Conditions on the documents' columns, given as people type them."""

import re
from difflib import get_close_matches

import numpy as np
import polars as pl

from topicgrove.errors import InputError
from topicgrove.sources.tables.dates import DateColumn
from topicgrove.text.words import fold

RANGE = ".."
_PEEK = 100
_WHOLE_DATE = r"^\s*(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})([T ].*)?$"
_WRITTEN_DATE = r"\d{4}[-/.]\d|\d[-/.]\d{4}|\d/\d\d?/\d\d|\d\d\.\d\d\.\d\d|\p{L}{3}.* \d{4}|\d-\p{L}{3}-\d"
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_DATE = re.compile(r"\d{4}(-\d\d){0,2}")


def column(documents: pl.DataFrame, name: str) -> pl.Series:
    """The column of this name, or the only one that differs from it in case."""
    name = str(name)
    alike = [own for own in documents.columns if own.casefold() == name.strip().casefold()]
    if name in documents.columns or len(alike) == 1:
        return documents[name if name in documents.columns else alike[0]]
    hint = "".join(f" Did you mean {close!r}?" for close in get_close_matches(name, documents.columns, 1))
    raise InputError(f"There is no column {name!r}.{hint} The columns are: {', '.join(documents.columns)}.")


def dated(values: pl.Series, date_format: str | None) -> pl.Series:
    """A column of written dates as dates; any other column as it is."""
    if values.dtype != pl.String or not values.drop_nulls().head(_PEEK).str.contains(_WRITTEN_DATE).any():
        return values
    days = values.str.replace(r"^(\S{8,10})[T ]\d\d?:\d\d.*", "$1")  # far fewer differ without the time
    written, reader = days.drop_nulls().unique(maintain_order=True), DateColumn(date_format)
    for text in written:
        reader.see(text)
    try:
        dates = pl.Series([reader.convert(text) for text in written], dtype=pl.Date)
    except ValueError as error:
        if values.drop_nulls().str.contains(_WHOLE_DATE).mean() > 0.9:  # type: ignore[operator]
            raise InputError(f"{values.name}: {error} Then build the grove again.") from None
        return values
    return days.replace_strict(written, dates, default=None)


def matching(values: pl.Series, wanted: str) -> np.ndarray:
    """Which values are the `wanted` one, lie in the range `low..high`, or are empty if it is."""
    wanted, value = wanted.strip(), pl.first()
    low, is_range, high = (part.strip() for part in wanted.partition(RANGE))
    ends = (low, high) if is_range else (wanted, wanted)
    if not wanted:
        test = value.cast(pl.String).fill_null("") == ""
    elif values.dtype.is_numeric():
        test = _between(value, value, *(_number(end, values) for end in ends))
    elif values.dtype == pl.Date and all(_DATE.fullmatch(end) for end in ends if end):
        # 2021 and 2021-03 stand for all of their days.
        text = value.cast(pl.String)
        test = _between(text, text.str.head(len(ends[1])), *(end or None for end in ends))
    elif values.dtype == pl.Date:
        raise InputError(
            f"{values.name!r} holds dates. Give one as 2021, 2021-03 or 2021-03-14, or two joined by '..'."
        )
    elif is_range and all(_NUMBER.fullmatch(end) for end in ends if end):
        # Numbers are held as text where a frame gave them so, or where some cells say "unknown".
        number = value.cast(pl.String).str.strip_chars().cast(pl.Float64, strict=False).fill_nan(None)
        test = _between(number, number, *(_number(end, values) for end in ends)) | (value.cast(pl.String) == wanted)
    else:
        test = _plain(value.cast(pl.String)) == _plain(pl.lit(wanted))
    return values.to_frame().select(test.fill_null(False)).to_series().to_numpy()


def tagged(tags: pl.Series, wanted: str) -> np.ndarray:
    """Which lists of tags hold the wanted one."""
    entries = tags.to_frame("tag").with_row_index().explode("tag")
    found = np.zeros(len(tags), bool)
    found[entries["index"].filter(matching(entries["tag"], wanted)).to_numpy()] = True
    return found


def _between(start: pl.Expr, end: pl.Expr, low: float | str | None, high: float | str | None) -> pl.Expr:
    tests = [start >= pl.lit(low)] * (low is not None) + [end <= pl.lit(high)] * (high is not None)
    return pl.all_horizontal(start.is_not_null(), *tests)


def _number(text: str, values: pl.Series) -> float | None:
    try:
        return (int(text) if re.fullmatch(r"-?\d{1,19}", text) else float(text)) if text else None
    except ValueError:
        raise InputError(
            f"{values.name!r} holds numbers, and {text!r} is none. Give one, or two joined by '..'."
        ) from None


def _plain(text: pl.Expr) -> pl.Expr:
    return fold(text.str.strip_chars().str.normalize("NFKC"))
