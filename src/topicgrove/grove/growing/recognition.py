"""Which of the documents that arrive the grove has already."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

import polars as pl

from topicgrove.grove.reading import Split
from topicgrove.grove.shelf import Shelf, content
from topicgrove.sources.document import Document, Scalar

_NUMBERED = re.compile(r"(.*?)([0-9]{1,18})", re.DOTALL)


class Recogniser:
    def __init__(self, shelf: Shelf) -> None:
        self.unchanged = 0
        self.changed: list[int] = []  # the stored rows whose key has come with something else
        self._stored = cache(lambda source: _Stored(shelf, source))

    def news(self, documents: Iterable[Split]) -> Iterator[Split]:
        """The new documents and the changed ones. A row without an id is numbered on from its source's last."""
        for split in documents:
            document, stored = split.document, self._stored(split.document.source)
            if stored.claim(document):
                self.unchanged += 1
            elif document.numbered:
                yield replace(split, document=replace(document, id=stored.free_id(document.id)))
            else:
                self.changed += [stored.own[document.id]] if document.id in stored.own else []
                yield split


class _Stored:
    """What the grove holds from one source.

    A file that was read beside a namesake is stored with its folder, and comes without it when it is added alone.
    So an unchanged document is also recognised in any source of the same last name.
    """

    def __init__(self, shelf: Shelf, source: str) -> None:
        self._shelf, name = shelf, source.rpartition("/")[2]
        stored = shelf.documents.with_row_index()
        stored = stored.filter((pl.col("source") == name) | pl.col("source").str.ends_with(f"/{name}"))
        self.own: dict[str, int] = dict(stored.filter(source=source).select("id", "index").iter_rows())
        named = stored.filter(~pl.col("numbered")).sort(pl.col("source") == source, maintain_order=True)
        self._named = {(id, digest): row for id, digest, row in named.select("id", "content", "index").iter_rows()}
        rows = stored.filter("numbered").select("id", "content", "date").iter_rows()
        # Counted, since two people may well give the same answer.
        self._rows = Counter((_parted(id)[0], digest, date) for id, digest, date in rows)
        self._last: dict[str, int] | None = None

    def claim(self, document: Document) -> bool:
        """Whether the grove has this very document, and has not met it before in this reading."""
        if not document.numbered:
            row = self._named.get((document.id, content(document)))
            return row is not None and self._described_alike(document, row)
        key = _parted(document.id)[0], content(document), document.date
        self._rows[key] -= 1
        return self._rows[key] >= 0

    def free_id(self, id: str) -> str:
        if self._last is None:
            self._last = dict(sorted(map(_parted, self.own)))
        stem, number = _parted(id)
        self._last[stem] = max(number, self._last.get(stem, -1) + 1)
        return f"{stem}{self._last[stem]}"

    def _described_alike(self, document: Document, row: int) -> bool:
        shelf = self._shelf
        if (document.date, list(document.tags)) != (
            shelf.documents["date"][row],
            shelf.documents["tags"][row].to_list(),
        ):
            return False
        stored = shelf.metadata.row(row, named=True) if shelf.metadata.width else {}
        return all(_plain(value) == _plain(stored.get(name)) for name, value in document.metadata.items())


def _parted(id: str) -> tuple[str, int]:
    """What stands before a row's number, such as its file in a folder, and the number."""
    found = _NUMBERED.fullmatch(id)
    return (found[1], int(found[2])) if found else (id, 0)


def _plain(value: Scalar) -> str:
    """The same whatever type the value's column was given, which depends on the other rows."""
    text = "" if value is None else str(value).lower()
    try:
        return repr(float({"true": "1", "false": "0"}.get(text, text)))
    except ValueError:
        return text
