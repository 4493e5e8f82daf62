"""CSV that is safe to open in a spreadsheet."""

from pathlib import Path
from typing import IO

import polars as pl

# A spreadsheet runs a cell that begins so as a formula, unless it is a plain number. An apostrophe marks it as text.
_FORMULA = r"^(?:\s*[=+\-@＝＋－＠]|[\t\r])"
_NUMBER = r"^[+-]?\d+(?:[.,]\d+)?$"


def write_csv(frame: pl.DataFrame, target: Path | IO[str]) -> None:
    """A file gets a byte-order mark, without which Excel misreads UTF-8; a stream gets none."""
    safe = frame.with_columns(_as_text(pl.col(pl.String)))
    safe.columns = pl.DataFrame({"name": frame.columns}).select(_as_text(pl.col("name")))["name"].to_list()
    if isinstance(target, Path):
        with target.open("wb") as file:
            safe.write_csv(file, include_bom=True)
    else:
        target.write(safe.write_csv())


def _as_text(text: pl.Expr) -> pl.Expr:
    risky = text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)
    return pl.when(risky).then(pl.lit("'") + text).when(text != "").then(text).name.keep()
