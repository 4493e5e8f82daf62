"""Which of the documents that arrive the grove has already."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, groupby, islice

import polars as pl

from topicgrove.grove.reading import Split
from topicgrove.grove.shelf import Shelf, content
from topicgrove.sources.document import Document, Scalar

_NUMBERED = re.compile(r"(.*?)([0-9]{1,18})", re.DOTALL)
# So many documents show which stored source a file is.
_SAMPLE = 1000
# Two people may well write the same text, if it has fewer characters than this.
_SHORT = 100


class Recogniser:
    def __init__(self, shelf: Shelf) -> None:
        self.unchanged = 0
        self.changed: list[int] = []  # the stored rows whose key has come with something else
        self._register = _Register(shelf)
        self._met: set[str] = set()  # the sources that have come, by the names that the grove gives them

    def news(self, documents: Iterable[Split]) -> Iterator[Split]:
        """The new documents and the changed ones. A row without an id is numbered on from its source's last."""
        for source, splits in groupby(documents, lambda split: split.document.source):
            stored = _Stored(self._register, source)
            rivals = stored.other_names - self._met
            sample = list(islice(splits, _SAMPLE if rivals else 0))
            if (likest := stored.likest([split.document for split in sample])) in rivals:
                source, stored = likest, _Stored(self._register, likest)
            self._met.add(source)
            for split in self._unknown(chain(sample, splits), stored):
                id = split.document.id
                if split.document.numbered:
                    id = stored.free_id(id)
                elif id in stored.own:
                    self.changed.append(stored.own[id])
                yield replace(split, document=replace(split.document, source=source, id=id))

    def _unknown(self, splits: Iterable[Split], stored: "_Stored") -> Iterator[Split]:
        doubtful = []
        for split in splits:
            known = stored.rows.claim(split.document) if split.document.numbered else stored.has(split.document)
            if known is None:
                doubtful.append(split)
            elif known:
                self.unchanged += 1
            else:
                yield split
        for split in doubtful:
            if stored.rows.claim_as_revised(split.document):
                self.unchanged += 1
            else:
                yield split


class _Register:
    """The stored documents by the last names of their sources and ids, made once for however many sources come."""

    def __init__(self, shelf: Shelf) -> None:
        self.shelf = shelf
        last_names = {f"{key}_name": pl.col(key).str.split("/").list.last() for key in ("source", "id")}
        self.documents = shelf.documents.with_row_index().with_columns(**last_names)
        alone = self.documents.filter(("/" + pl.col("source")).str.ends_with("/" + pl.col("id")))
        self.lone_files = set(alone.select("id_name", "content").iter_rows())


class _Stored:
    """What the grove holds from one source.

    A file that was read beside a namesake is stored with its folder, and comes without it when it is added alone.
    So an unchanged document is also recognised in any source of the same last name. Likewise a file may come once
    by itself and once within its folder.
    """

    def __init__(self, register: _Register, source: str) -> None:
        self._shelf, self._lone_files, name = register.shelf, register.lone_files, _last_name(source)
        related = register.documents.filter((pl.col("source_name") == name) | (pl.col("id_name") == name))
        stored = related.filter(source_name=name)
        self.own: dict[str, int] = dict(stored.filter(source=source).select("id", "index").iter_rows())
        self.rows = _Rows(self._shelf, stored.filter("numbered"))
        self._sizes: dict[str, int] = dict(stored.group_by("source").len().iter_rows())
        self.other_names = {own for own in self._sizes if own.endswith(f"/{source}") or source.endswith(f"/{own}")}
        named = stored.filter(~pl.col("numbered")).sort(pl.col("source") == source, maintain_order=True)
        self._named = {(id, digest): row for id, digest, row in named.select("id", "content", "index").iter_rows()}
        self._files = set(
            related.filter(pl.col("source") != source, id_name=name).select("id_name", "content").iter_rows()
        )
        self._last: dict[str, int] | None = None

    def likest(self, documents: list[Document]) -> str:
        """The source that has most of these documents, or most of whose own are among them. Empty if there is none."""
        found = (self._named.get((document.id, content(document))) for document in documents)
        votes = Counter(self._shelf.documents["source"][row] for row in found if row is not None)
        return next(
            (own for own, count in votes.most_common(1) if 2 * count > min(len(documents), self._sizes[own])), ""
        )

    def has(self, document: Document) -> bool:
        """Whether the grove has this very document, which has an id."""
        digest = content(document)
        if (row := self._named.get((document.id, digest))) is not None:
            return self._described_alike(document, row)
        file = _last_name(document.id), digest
        return document.id not in self.own and (file in self._files or file in self._lone_files)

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
        if document.pair not in (None, shelf.documents["pair"][row]):
            return False
        stored = _metadata(shelf, row)
        return all(_plain(value) == _plain(stored.get(name)) for name, value in document.metadata.items())


class _Rows:
    """Stored rows without ids. Each is claimed at most once, since two people may well give the same answer."""

    def __init__(self, shelf: Shelf, stored: pl.DataFrame) -> None:
        self._shelf, self._strangers = shelf, 0
        self._rows: dict[tuple, list[int]] = defaultdict(list)
        for id, digest, date, row in stored.select("id", "content", "date", "index").iter_rows():
            self._rows[_parted(id)[0], digest, date].append(row)
        self._claims: Counter[tuple] = Counter()  # has a key for each text that has come
        self._columns: dict[tuple, Counter[frozenset]] = {}

    def claim(self, document: Document) -> bool | None:
        """Whether it is a stored row. None for a short text that is stored, but with other values beside it."""
        key = _row_key(document)
        if key not in self._rows:
            self._strangers += 1
            return False
        if len(document.text) < _SHORT:
            if key not in self._columns:
                self._columns[key] = Counter(_values(_metadata(self._shelf, row)) for row in self._rows[key])
                self._claims[key] += 0
            values = _values(document.metadata)
            self._columns[key][values] -= 1
            if self._columns[key][values] < 0:
                return None
        return self._take(key)

    def claim_as_revised(self, document: Document) -> bool:
        """Once all have come: in a file that repeats most of the rows, a doubtful one is an old one with new values."""
        repeated = len(self._claims)
        return 2 * repeated > min(len(self._rows), repeated + self._strangers) and self._take(_row_key(document))

    def _take(self, key: tuple) -> bool:
        self._claims[key] += 1
        return self._claims[key] <= len(self._rows[key])


def _row_key(document: Document) -> tuple:
    return _parted(document.id)[0], content(document), document.date


def _last_name(path: str) -> str:
    return path.rpartition("/")[2]


def _parted(id: str) -> tuple[str, int]:
    """What stands before a row's number, such as its file in a folder, and the number."""
    found = _NUMBERED.fullmatch(id)
    return (found[1], int(found[2])) if found else (id, 0)


def _metadata(shelf: Shelf, row: int) -> dict[str, Scalar]:
    return shelf.metadata.row(row, named=True) if shelf.metadata.width else {}


def _values(metadata: Mapping[str, Scalar]) -> frozenset[tuple[str, str]]:
    return frozenset((name, plain) for name, value in metadata.items() if (plain := _plain(value)))


def _plain(value: Scalar) -> str:
    """The same whatever type the value's column was given, which depends on the other rows."""
    text = "" if value is None else str(value).lower()
    try:
        return repr(float({"true": "1", "false": "0"}.get(text, text)))
    except ValueError:
        return text
