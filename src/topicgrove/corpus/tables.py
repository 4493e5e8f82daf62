"""Parquet files that are opened at once and decoded a column at a time, when that column is needed."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl


class Table:
    def __init__(self, column: Callable[[str], pl.Series]) -> None:
        self._column = cache(column)

    @classmethod
    def of(cls, frame: pl.DataFrame) -> Self:
        return cls(frame.rechunk().get_column)

    @classmethod
    def open(cls, path: Path) -> Self:
        """The table stays readable if the file is deleted later."""
        content = cache(np.memmap(path, mode="r").tobytes)
        return cls(lambda name: pl.read_parquet(content(), columns=[name]).to_series().rechunk())

    def __getitem__(self, name: str) -> pl.Series:
        return self._column(name)
