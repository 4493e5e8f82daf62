"""CSV that is safe to open in a spreadsheet."""

from collections.abc import Iterable
from pathlib import Path
from typing import IO

import polars as pl

# A spreadsheet runs a cell that begins so as a formula, unless it is a plain number. An apostrophe marks it as text.
_FORMULA = r"^(?:\s*[=+\-@＝＋－＠]|[\t\r])"
_NUMBER = r"^[+-]?\d+(?:[.,]\d+)?$"


def write_csv(frame: pl.DataFrame, target: Path | IO[str]) -> None:
    """A file gets a byte-order mark, without which Excel misreads UTF-8; a stream gets none."""
    if isinstance(target, Path):
        write_blocks([safe(frame)], target)
    else:
        target.write(safe(frame).write_csv())


def write_blocks(frames: Iterable[pl.DataFrame], path: Path) -> None:
    """One table, some rows at a time. Whatever text in them is a user's has been made `safe`."""
    with path.open("wb") as file:
        for number, frame in enumerate(frames):
            frame.write_csv(file, include_bom=not number, include_header=not number)


def safe(frame: pl.DataFrame) -> pl.DataFrame:
    cells = frame.with_columns(_as_text(pl.col(pl.String)))
    cells.columns = pl.DataFrame({"name": frame.columns}).select(_as_text(pl.col("name")))["name"].to_list()
    return cells


def _as_text(text: pl.Expr) -> pl.Expr:
    risky = text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)
    return pl.when(risky).then(pl.lit("'") + text).when(text != "").then(text).name.keep()
