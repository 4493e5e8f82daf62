"""Pairs as users give them: in Python, or in a file of two columns."""

import csv
import gzip
import io
import zlib
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from topicgrove.errors import InputError

_SEPARATORS = "\t,; "
_NARROWER = {"narrower", "hyponym", "child", "word1", "id1", "source", "from", "term", "subclass"}
_BROADER = {"broader", "hypernym", "parent", "ancestor", "word2", "id2", "target", "to", "superclass"}
_COUNTS = ("count", "weight")


def pairs_of(given: Any) -> pl.DataFrame:
    """The columns `narrower` and `broader`, without the pairs of a term with itself."""
    if isinstance(given, str | PathLike):
        frame = read_pairs(Path(given))
    else:
        if hasattr(given, "columns"):
            names = list(given.columns)
            places = _columns(list(map(str, names))) or range(min(len(names), 2))
            given = zip(*(given[names[place]].to_list() for place in places), strict=True)
        frame = _listed(given.tolist() if hasattr(given, "tolist") else given)
    frame = frame.filter(pl.col("narrower") != pl.col("broader")).select("narrower", "broader")
    if frame.is_empty():
        raise InputError('There are no pairs of different terms. Give some such as ("violin", "instrument").')
    return frame


def _listed(pairs: Any) -> pl.DataFrame:
    if not isinstance(pairs, Iterable):
        raise InputError(f"Expected pairs such as [('violin', 'instrument')], not {type(pairs).__name__}.")
    terms = []
    for number, pair in enumerate(pairs, 1):
        both = list(pair) if isinstance(pair, Iterable) and not isinstance(pair, str | bytes) else []
        if len(both) != 2 or any(term is None or term != term or term == "" for term in both):
            raise InputError(f"Pair {number} is {pair!r}. Give two terms, the narrower first.")
        terms += both
    column = pl.Series(terms if all(isinstance(term, int) for term in terms) else [str(term) for term in terms])
    return pl.DataFrame({"narrower": column[::2], "broader": column[1::2]})


def read_pairs(path: Path) -> pl.DataFrame:
    """`narrower`, `broader` and `count`, from lines that tabs, commas, semicolons or spaces divide.

    A header that names the columns may put them in any order. Without one, a third column holds the counts.
    """
    text = _text(path.expanduser())
    first = text.lstrip().partition("\n")[0]
    separator = next((own for own in _SEPARATORS if own in first), "\t")
    # A term between tabs may begin with a quotation mark of its own.
    quoting: Any = csv.QUOTE_NONE if separator == "\t" and not first.startswith('"') else csv.QUOTE_MINIMAL
    reader = csv.reader(io.StringIO(text), delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True)
    rows, places = [], None
    try:
        for line in reader:
            cells = [cell.strip() for cell in line]
            if not any(cells):
                continue
            if places is None:
                named = _columns(cells)
                counted = [n for n, cell in enumerate(cells) if cell.lower() in _COUNTS] if named else [2]
                places = [*(named or (0, 1)), *counted[:1]]
                if named:
                    continue
            narrower, broader, *count = (cells[place] if place < len(cells) else "" for place in places)
            rows.append((narrower, broader, float("".join(count) or 1)))
            if not (narrower and broader and 0 < rows[-1][2] < float("inf")):
                raise ValueError
    except (ValueError, csv.Error):
        raise InputError(
            f"{path}, line {reader.line_num}: expected a narrower term, a broader one and perhaps a count above 0. "
            "Put tabs or commas between them, or name the columns narrower and broader in a first line."
        ) from None
    if not rows:
        raise InputError(f"{path}: there are no pairs in it. Put a narrower and a broader term on each line.")
    return pl.DataFrame(rows, {"narrower": pl.String, "broader": pl.String, "count": pl.Float64}, orient="row")


def _columns(names: list[str]) -> tuple[int, int] | None:
    """Where a header has the narrower and the broader terms."""
    places = [[n for n, name in enumerate(names) if name.lower() in known] for known in (_NARROWER, _BROADER)]
    return (places[0][0], places[1][0]) if all(places) else None


def _text(path: Path) -> str:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            return file.read()
    except UnicodeDecodeError:
        raise InputError(f"{path}: this is not UTF-8 text. Save it as UTF-8, with two columns.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path}: this is not a whole gzip file. Fetch it again, or give it unpacked.") from None
