"""The documents of a grove: their keys, titles, metadata, texts and passages."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl

from topicgrove.errors import InputError
from topicgrove.grove.reading import Split
from topicgrove.shards.arrays import ArrayWriter
from topicgrove.shards.folder import Folder
from topicgrove.sources.document import Document

_BATCH = 256
# A frame without columns would lose its number of rows. Sources strip the names of their columns, so none has this one.
_ROW = " row"
_DOCUMENTS = {
    "source": pl.String,
    "id": pl.String,
    "title": pl.String,
    "numbered": pl.Boolean,
    "date": pl.Date,
    "tags": pl.List(pl.String),
    "content": pl.Binary,
}
_PASSAGES = {"document": pl.Int64, "start": pl.Int64, "stop": pl.Int64, "page": pl.Int32}


def shelve(documents: Iterable[Split], folder: Path) -> Iterator[Document]:
    """Write the documents to `folder` as they stream by, and yield each passage to be counted."""
    tables: dict[str, list[pl.DataFrame]] = {"documents": [], "metadata": [], "passages": []}
    documents, shelved = iter(documents), 0
    with ArrayWriter(folder / "texts.npy", np.uint8) as texts, ArrayWriter(folder / "ends.npy", np.int64) as ends:
        while batch := list(islice(documents, _BATCH)):
            rows, spans = [], []
            for number, split in enumerate(batch, shelved):
                document, passages = split.document, split.passages
                text = document.text.encode()
                texts.append(np.frombuffer(text, np.uint8))
                ends.append(texts.length)
                key = document.source, document.id, document.title, document.numbered
                rows.append((*key, document.date, list(document.tags), _content(document, text)))
                spans += [(number, passage.start, passage.stop, passage.page) for passage in passages]
                yield from split.counted()
            shelved += len(batch)
            tables["documents"].append(pl.DataFrame(rows, _DOCUMENTS, orient="row"))
            tables["passages"].append(pl.DataFrame(spans, _PASSAGES, orient="row"))
            tables["metadata"].append(_metadata([split.document for split in batch]))
    for name, frames in tables.items():
        pl.concat(frames, how="diagonal_relaxed", rechunk=True).write_parquet(folder / f"{name}.parquet")


def _content(document: Document, text: bytes) -> bytes:
    """A digest by which a document is known again."""
    digest = hashlib.sha256(text)
    digest.update(repr((document.title, sorted((document.terms or {}).items()))).encode())
    return digest.digest()[:16]


def _metadata(documents: list[Document]) -> pl.DataFrame:
    names = dict.fromkeys(name for document in documents for name in document.metadata)
    columns = {name: [document.metadata.get(name) for document in documents] for name in names}
    rows = pl.Series(_ROW, range(len(documents)), pl.Int16)
    return pl.DataFrame([rows, *(pl.Series(name, values, strict=False) for name, values in columns.items())])


class Shelf:
    """Reads what `shelve` wrote. Documents and passages are addressed by their rows."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    @cached_property
    def documents(self) -> pl.DataFrame:
        return self._folder.table("documents.parquet")

    @cached_property
    def metadata(self) -> pl.DataFrame:
        """The sources' other columns."""
        return self._folder.table("metadata.parquet").drop(_ROW)

    @cached_property
    def passages(self) -> pl.DataFrame:
        return self._folder.table("passages.parquet")

    @cached_property
    def _texts(self) -> tuple[np.ndarray, np.ndarray]:
        return self._folder.array("texts.npy"), self._folder.array("ends.npy")

    def text(self, row: int) -> str:
        texts, ends = self._texts
        return texts[ends[row - 1] if row else 0 : ends[row]].tobytes().decode()

    def passage_text(self, row: int) -> str:
        document, start, stop, _ = self.passages.row(row)
        return self.text(document)[start:stop]

    def find(self, id: str, source: str | None = None) -> int:
        """The row of the document with this id. An id that several sources use needs its source."""
        rows = self.documents.with_row_index().filter(pl.col("id") == id)
        if source is not None:
            rows = rows.filter(pl.col("source") == source)
        if rows.is_empty():
            raise InputError(f"There is no document with the id {id!r}{f' in {source}' if source else ''}.")
        if len(rows) > 1:
            raise InputError(f"The id {id!r} is in several sources ({', '.join(rows['source'])}). Say which.")
        return int(rows["index"][0])
