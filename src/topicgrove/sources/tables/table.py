"""What every tabular format is turned into."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

Row = tuple[int, dict[str, Any]]  # where it is in its file, and its value in each column


@dataclass(frozen=True)
class Table:
    place: str  # what messages call it
    rows: Callable[[], Iterator[Row]]
    unit: str = "row"  # what a row's number counts
    # Values were typed by people (CSV, sheets), so "12" may be a number. Only such tables may be gone through twice.
    untyped: bool = False
    bare: bool = False  # just texts, with no columns for options to name
