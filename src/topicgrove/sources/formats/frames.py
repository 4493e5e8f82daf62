"""pandas and Polars frames and series, and Parquet files. Neither library is imported to look at an object."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from topicgrove.errors import InputError
from topicgrove.sources.files import File
from topicgrove.sources.formats.objects import as_record
from topicgrove.sources.options import ReadOptions
from topicgrove.sources.tables import names
from topicgrove.sources.tables.table import Row, Table

_BATCH_ROWS = 2000


def is_frame(value: Any) -> bool:
    return _library(value) is not None


def frame_table(frame: Any) -> Table:
    is_series = not hasattr(type(frame), "columns")
    if is_series:
        frame = frame.to_frame("text")
    records = _pandas_records(frame) if _library(frame) == "pandas" else _polars_records(frame)
    return _table("frame", records)


def read_parquet(file: File, options: ReadOptions) -> Table:
    import polars as pl

    def records() -> Iterator[dict[str, Any]]:
        on_disk = isinstance(file.content, Path) and file.content.suffix.lower() in (".parquet", ".pq")
        source: Any = file.content if on_disk else file.read()
        try:
            frame = pl.scan_parquet(source, glob=False, hive_partitioning=False)
            # When Polars panics, its batches just end.
            numbers = range(frame.select(pl.len()).collect().item())
            for number, record in zip_longest(numbers, _polars_records(frame)):
                if record is None:
                    raise OSError(f"row {number + 1} is damaged")
                yield record
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            cause = str(error).partition("\n")[0][:200]
            raise InputError(f"{file.place}: cannot be read as Parquet ({cause}). Copy or export it again.") from None

    return _table(file.place, records())


def _table(place: str, records: Iterable[dict[str, Any]]) -> Table:
    def rows() -> Iterator[Row]:
        for number, record in enumerate(records, 1):
            yield number, as_record(record, place, "row", number, foreign=True)

    return Table(place, rows)


def _library(value: Any) -> str | None:
    for ancestor in type(value).__mro__:
        library = ancestor.__module__.partition(".")[0]
        if library in ("pandas", "polars") and ancestor.__name__ in ("DataFrame", "LazyFrame", "Series"):
            return library
    return None


def _polars_records(frame: Any) -> Iterator[dict[str, Any]]:
    for batch in frame.collect_batches(chunk_size=_BATCH_ROWS) if hasattr(frame, "collect_batches") else [frame]:
        yield from batch.iter_rows(named=True)


def _pandas_records(frame: Any) -> Iterator[dict[str, Any]]:
    """A named index is a column like the others; an unnamed one of distinct texts is the id, if no column is."""
    columns = [str(column) for column in frame.columns]
    index = frame.index
    levels = {
        level: str(name) for level, name in enumerate(index.names) if name is not None and str(name) not in columns
    }
    has_id = any(names.fold(column) in names.ID for column in columns)
    if index.names == [None] and index.inferred_type == "string" and index.is_unique and not has_id:
        levels = {0: "id"}
    values = [index.get_level_values(level) for level in levels] + [frame.iloc[:, at] for at in range(len(columns))]
    header = names.distinct_names([*levels.values(), *columns])
    for cells in zip(*values, strict=True):
        # pandas marks a missing value of any type with NaN
        yield {
            name: None if isinstance(cell, float) and cell != cell else cell
            for name, cell in zip(header, cells, strict=True)
        }
