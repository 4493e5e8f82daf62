"""Which passages a search may return."""

from collections.abc import Mapping
from functools import cached_property, lru_cache, reduce
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np

from topicgrove.errors import InputError
from topicgrove.search.filters import column, dated, matching, tagged
from topicgrove.text.language import language_of

if TYPE_CHECKING:
    from topicgrove.grove.grove import Grove

_REMEMBERED = 32


class Filters(TypedDict, total=False):
    """A document has to pass them all."""

    topic: str | None  # an id, a path or a name
    source: str | None
    where: Mapping[str, Any] | None  # a value for each column, or a range as "low..high"
    language: str | None


class Narrower:
    def __init__(self, grove: "Grove", homes: np.ndarray, document_of: np.ndarray) -> None:
        self._grove, self._homes, self._document_of = grove, homes, document_of
        # Typing and paging repeat a condition many times.
        self._where = lru_cache(_REMEMBERED)(self._meeting)

    def allowed(self, filters: Filters) -> np.ndarray | None:
        """(passages,), or None if nothing narrows."""
        for name in filters.keys() - Filters.__annotations__.keys():
            raise InputError(f"There is no filter {name!r}. For a column, give where={{{name!r}: ...}}.")
        where = filters.get("where") or {}
        if not isinstance(where, Mapping) or any(isinstance(own, list | tuple | set | range) for own in where.values()):
            raise InputError("`where` takes a value for each column, such as {'desk': 'food', 'year': '2019..2021'}.")
        masks = [self._where(name, "" if value is None else str(value)) for name, value in where.items()]
        if topic := filters.get("topic"):
            masks.append(self.living_in(topic))
        if source := filters.get("source"):
            masks.append(self._from(source))
        if (language := self.language(filters)) is not None:
            masks.append(self._grove.corpus.row_languages == language)
        return reduce(np.logical_and, masks) if masks else None

    def language(self, filters: Filters) -> int | None:
        """Its place among the collection's languages."""
        given, codes = filters.get("language"), self._grove.corpus.language_codes
        if given and language_of(given).code not in codes:
            raise InputError(f"No documents are in {given!r}. The languages are: {', '.join(codes)}.")
        return codes.index(language_of(given).code) if given else None

    def living_in(self, topic: str) -> np.ndarray:
        tree = self._grove.tree
        inside = np.zeros(len(tree) + 1, bool)  # the last is for passages without a home
        inside[[tree.positions[own.id] for own in (tree[topic], *tree.walk(tree[topic]))]] = True
        return inside[self._homes]

    def _from(self, source: str) -> np.ndarray:
        if source not in self._sources:
            raise InputError(f"There is no source {source!r}. The sources are: {', '.join(self._sources[:20])}.")
        return (self._grove.shelf.documents["source"] == source).to_numpy()[self._document_of]

    def _meeting(self, name: str, wanted: str) -> np.ndarray:
        values, shelf = column(self._grove.documents, name), self._grove.shelf
        if values.name == "tags" and shelf.documents["tags"].list.len().sum():
            return tagged(shelf.documents["tags"], wanted)[self._document_of]
        return matching(dated(values, self._grove.settings.reading.date_format), wanted)[self._document_of]

    @cached_property
    def _sources(self) -> list[str]:
        return list(self._grove.summary.sources)
