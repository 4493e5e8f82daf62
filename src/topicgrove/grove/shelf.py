"""The documents of a grove: their keys, titles, metadata, texts and passages."""

import hashlib
import json
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from itertools import accumulate, islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from topicgrove.errors import InputError
from topicgrove.grove.reading import Split
from topicgrove.shards.arrays import ArrayWriter
from topicgrove.shards.folder import Folder
from topicgrove.sources.document import Document, Passage
from topicgrove.text.ranges import ranges

_BATCH = 256
_COPIED = 2**22  # bytes at a time
# A frame without columns would lose its number of rows. Sources strip the names of their columns, so none has this one.
_ROW = " row"
_DOCUMENTS: dict[str, Any] = {
    "source": pl.String,
    "id": pl.String,
    "title": pl.String,
    "numbered": pl.Boolean,
    "date": pl.Date,
    "tags": pl.List(pl.String),
    "content": pl.Binary,
    "pair": pl.String,
}
_TEXTS, _TERMS = ("texts.npy", "ends.npy"), ("terms.npy", "term_ends.npy")
_PASSAGES = {"document": pl.Int64, "start": pl.Int64, "stop": pl.Int64, "page": pl.Int32}


def shelve(documents: Iterable[Split], folder: Path) -> Iterator[Document]:
    """Write the documents to `folder` as they stream by, and yield each passage to be counted."""
    tables: dict[str, list[pl.DataFrame]] = {"documents": [], "metadata": [], "passages": []}
    documents, shelved = iter(documents), 0
    with _strings(folder, *_TEXTS) as add_texts, _strings(folder, *_TERMS) as add_terms:
        while batch := list(islice(documents, _BATCH)):
            rows, spans = [], []
            add_texts([split.document.text for split in batch])
            add_terms([_terms(split.document) for split in batch])
            for number, split in enumerate(batch, shelved):
                document, passages = split.document, split.passages
                key = document.source, document.id, document.title, document.numbered
                rows.append((*key, document.date, list(document.tags), content(document), document.pair))
                spans += [(number, passage.start, passage.stop, passage.page) for passage in passages]
                yield from split.counted()
            shelved += len(batch)
            tables["documents"].append(pl.DataFrame(rows, _DOCUMENTS, orient="row"))
            tables["passages"].append(pl.DataFrame(spans, _PASSAGES, orient="row"))
            tables["metadata"].append(_metadata([split.document for split in batch]))
    for name, frames in tables.items():
        pl.concat(frames, how="diagonal_relaxed", rechunk=True).write_parquet(folder / f"{name}.parquet")


@contextmanager
def _strings(folder: Path, name: str, ends_name: str) -> Iterator[Callable[[list[str]], None]]:
    with ArrayWriter(folder / name, np.uint8) as strings, ArrayWriter(folder / ends_name, np.int64) as ends:

        def add(some: list[str]) -> None:
            encoded = [string.encode() for string in some]
            ends.append(strings.length + np.cumsum([*map(len, encoded)]))
            strings.append(np.frombuffer(b"".join(encoded), np.uint8))

        yield add


def _terms(document: Document) -> str:
    """The counts of a document that came counted, which its text cannot give back."""
    if document.terms is None:
        return ""
    return json.dumps({term: float(count) for term, count in document.terms.items()}, ensure_ascii=False)


def content(document: Document) -> bytes:
    """A digest by which a document is known again."""
    terms = sorted((term, float(count)) for term, count in (document.terms or {}).items())
    digest = hashlib.sha256(document.text.encode())
    digest.update(repr((document.title, terms)).encode())
    return digest.digest()[:16]


def _metadata(documents: list[Document]) -> pl.DataFrame:
    names = dict.fromkeys(name for document in documents for name in document.metadata)
    columns = {name: [document.metadata.get(name) for document in documents] for name in names}
    return pl.DataFrame(
        [_row_column(len(documents)), *(pl.Series(*column, strict=False) for column in columns.items())]
    )


def _row_column(n_rows: int) -> pl.Series:
    return pl.Series(_ROW, np.zeros(n_rows, np.int16))


class Shelf:
    """Reads what `shelve` wrote. Documents and passages are addressed by their rows."""

    def __init__(self, *segments: Folder) -> None:
        self._segments = segments
        self._array = cache(lambda segment, name: segments[segment].array(name))

    @cached_property
    def bounds(self) -> list[int]:
        """The row at which each segment begins, and that at which the last one ends."""
        return [0, *accumulate(len(self._array(segment, _TEXTS[1])) for segment in range(len(self._segments)))]

    @cached_property
    def documents(self) -> pl.DataFrame:
        return pl.concat([segment.table("documents.parquet") for segment in self._segments], rechunk=True)

    @cached_property
    def metadata(self) -> pl.DataFrame:
        """The sources' other columns."""
        tables = [segment.table("metadata.parquet") for segment in self._segments]
        return pl.concat(tables, how="diagonal_relaxed", rechunk=True).drop(_ROW)

    @cached_property
    def passages(self) -> pl.DataFrame:
        tables = zip((segment.table("passages.parquet") for segment in self._segments), self.bounds, strict=False)
        return pl.concat([table.with_columns(pl.col("document") + first) for table, first in tables], rechunk=True)

    @cached_property
    def document_of(self) -> np.ndarray:
        """(passages,): the row of each one's document."""
        return self.passages["document"].to_numpy()

    def text(self, row: int) -> str:
        return self._string(row, *_TEXTS)

    def _string(self, row: int, name: str, ends_name: str) -> str:
        segment = bisect_right(self.bounds, row) - 1
        row, ends = row - self.bounds[segment], self._array(segment, ends_name)
        return self._segments[segment].read(name, ends[row - 1] if row else 0, ends[row]).decode()

    def splits(self, rows: np.ndarray) -> Iterator[Split]:
        """The documents as they were shelved, less the columns in which none of them has a value."""
        columns = [column.name for column in self.metadata if column.gather(rows).is_not_null().any()]
        for start in range(0, len(rows), _BATCH):
            some = rows[start : start + _BATCH]
            described = self.metadata.select(columns)[some].to_dicts() if columns else [{}] * len(some)
            firsts, lasts = np.searchsorted(self.document_of, [some, some + 1])
            spans = self.passages[ranges(firsts, lasts - firsts)].select("start", "stop", "page").iter_rows()
            for row, stored, metadata, n_passages in zip(
                some.tolist(), self.documents[some].iter_rows(), described, (lasts - firsts).tolist(), strict=True
            ):
                source, id, title, numbered, date, tags, _, pair = stored
                terms = json.loads(self._string(row, *_TERMS) or "null")
                text = self.text(row)
                document = Document(source, id, text, title, numbered, tuple(tags), terms, date, metadata, pair)
                yield Split(document, [Passage(*span) for span in islice(spans, n_passages)])

    def write_only(self, kept: np.ndarray, folder: Path) -> None:
        """One segment with the documents marked `kept`, less the columns in which none of them has a value."""
        for name, ends_name in (_TEXTS, _TERMS):
            ends = [np.append(0, self._array(segment, ends_name)) for segment in range(len(self._segments))]
            np.save(folder / ends_name, np.cumsum(np.concatenate([*map(np.diff, ends)])[kept]))
            with ArrayWriter(folder / name, np.uint8) as strings:
                for segment, own, (first, last) in zip(self._segments, ends, pairwise(self.bounds), strict=True):
                    runs = np.flatnonzero(np.diff(kept[first:last], prepend=False, append=False)).reshape(-1, 2)
                    for start, stop in own[runs].tolist():
                        for at in range(start, stop, _COPIED):
                            strings.append(np.frombuffer(segment.read(name, at, min(at + _COPIED, stop)), np.uint8))
        columns = [own for own in (column.filter(kept) for column in self.metadata) if own.is_not_null().any()]
        passages = self.passages.with_columns(document=(np.cumsum(kept) - 1)[self.document_of])
        self.documents.filter(kept).write_parquet(folder / "documents.parquet")
        pl.DataFrame([_row_column(int(kept.sum())), *columns]).write_parquet(folder / "metadata.parquet")
        passages.filter(kept[self.document_of]).write_parquet(folder / "passages.parquet")

    def counted(self, passages: np.ndarray) -> Iterator[Document]:
        """What was counted for these passages, and for the others of their documents."""
        return (own for split in self.splits(np.unique(self.document_of[passages])) for own in split.counted())

    def rows_of(self, keys: Sequence[Sequence[str]]) -> np.ndarray:
        """The row of each source and id, or -1."""
        wanted = pl.DataFrame(keys, {"source": pl.String, "id": pl.String}, orient="row")
        stored = self.documents.select("source", "id", row=pl.int_range(pl.len()))
        return wanted.join(stored, ["source", "id"], "left", maintain_order="left")["row"].fill_null(-1).to_numpy()

    def passage_text(self, row: int) -> str:
        document, start, stop, _ = self.passages.row(row)
        return self.text(document)[start:stop]

    def find(self, id: str, source: str | None = None) -> int:
        """The row of the document with this id. An id that several sources use needs its source."""
        return int(self.find_all([id], source)[0])

    def find_all(self, ids: Iterable[str], source: str | None = None) -> np.ndarray:
        """The rows of the documents with these ids, ascending."""
        wanted = pl.Series("id", list(ids), pl.String)
        rows = self.documents.select("id", "source").with_row_index().filter(pl.col("id").is_in(wanted.implode()))
        if source is not None:
            rows = rows.filter(pl.col("source") == source)
        for id in wanted.filter(~wanted.is_in(rows["id"].implode())):
            raise InputError(f"There is no document with the id {id!r}{f' in {source}' if source else ''}.")
        for id in rows["id"].filter(rows["id"].is_duplicated()):
            raise InputError(
                f"The id {id!r} is in several sources ({', '.join(rows.filter(id=id)['source'])}). Say which."
            )
        return rows["index"].to_numpy().astype(np.int64)
