"""Placing documents that are not in the grove."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import polars as pl
from scipy import sparse

from topicgrove.errors import InputError
from topicgrove.grove.editing.replay import Replay, of_documents, stored_counts
from topicgrove.grove.joining.pairs import Sharing, check_pairs
from topicgrove.grove.joining.rows import Rows
from topicgrove.grove.joining.vectors import given, of_splits
from topicgrove.grove.model_counts import masked
from topicgrove.grove.placed import Placed
from topicgrove.grove.placing import Placer
from topicgrove.grove.reading import Split, read_split
from topicgrove.grove.settings import Settings
from topicgrove.grove.shelf import content
from topicgrove.progress import log
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.sources.document import Document, Unreadable
from topicgrove.sources.options import ReadOptions
from topicgrove.tree.succession import branches_of

if TYPE_CHECKING:
    from topicgrove.grove.grove import Grove

_COLUMNS: dict[str, Any] = {"id": pl.String, "source": pl.String, "pair": pl.String, "content": pl.Binary}


def read_more(grove: "Grove", sources: Any, reading: dict[str, Any], unreadable: list[Unreadable]) -> Iterator[Split]:
    """Further sources, read as the grove's own were but for these options."""
    for name in reading.keys() - {"text_column", *(own.name for own in fields(ReadOptions))}:
        raise InputError(f"{name!r} is not an option for reading. New documents get the grove's own text settings.")
    built = grove.settings.reading
    options = Settings.of(**{"tokenised": built.tokenised} | reading).reading
    return read_split(sources, replace(grove.settings, reading=options), grove.workers, unreadable, built)


def place_sources(grove: "Grove", sources: Any, reading: dict[str, Any]) -> Placed:
    unreadable: list[Unreadable] = []
    vectors = reading.pop("vectors", None)
    new = Newcomers.of(grove, read_more(grove, sources, reading, unreadable), vectors)
    if new.documents["pair"].is_not_null().any():
        check_pairs(new.documents["pair"], new.languages(grove))
    for item in unreadable:
        log.warning("Could not read %s: %s", item.file, item.reason)
    return new.placed(grove)


@dataclass(frozen=True)
class Newcomers:
    documents: pl.DataFrame  # `id`, `source`, `pair` and `content`
    document_of: np.ndarray
    counts: sparse.csr_array  # (passages, the whole vocabulary)
    modelled: ShardedMatrix  # (passages, the model's terms)
    points: Rows | None

    @classmethod
    def of(cls, grove: "Grove", splits: Iterable[Split], vectors: Any = None, *, may_lack: bool = False) -> Self:
        """With `may_lack`, vectors that the grove cannot make are done without."""
        is_encoded = vectors is None and grove.vectors is not None and not (may_lack and grove.search_encoder is None)
        splits, keys, document_of = list(splits) if is_encoded else splits, list[tuple](), list[int]()

        def passages() -> Iterator[Document]:
            for split in splits:
                own = split.document
                document_of.extend([len(keys)] * len(split.passages))
                keys.append((own.id, own.source, own.pair, content(own)))
                yield from split.counted()

        counts = grove.corpus.recount(passages(), grove.workers)
        documents = pl.DataFrame(keys, _COLUMNS, orient="row")
        modelled, own = masked(ShardedMatrix.of(counts), grove.model_terms, grove.workers), None
        if vectors is not None:
            own = Rows([given(vectors, len(keys), grove)[document_of]])
        elif is_encoded:
            own = Rows(list(of_splits(grove, None, splits, documents["content"])))
        points = None
        if grove.points and (own or not grove.vectors):
            from topicgrove.grove.joining.points import points_of

            points = Rows(list(points_of(grove.bridge, modelled, own)))
        return cls(documents, np.array(document_of), counts, modelled, points)

    def languages(self, grove: "Grove") -> pl.Series:
        """A number for each document's, by the terms of its first passage. Null if it has none."""
        from topicgrove.models.joining.bridge import row_languages

        counts = self.counts[np.unique(self.document_of, return_index=True)[1]]
        of_term = grove.corpus.vocabulary.languages.rank("dense").to_numpy()
        return pl.Series(row_languages(counts, of_term)).replace(0, None)

    def placed(self, grove: "Grove") -> Placed:
        sharing = Sharing.with_stored(grove, self.documents["pair"], self.documents["content"])
        placer = Placer(grove.fitted_model, grove.workers, grove.compass)
        placement = placer.among(self.modelled, self.points, self.document_of, sharing, grove.fitted_tree)
        if grove.snapshot.has("edited"):
            replay, tree, counts = Replay(grove), grove.tree, of_documents(self.modelled.take, self.document_of)
            if sharing:
                counts = sharing.leading(counts, of_documents(stored_counts(grove), grove.shelf.document_of))
            placement = replay.in_topics(replay.in_plots(placement, counts), list(tree.positions), branches_of(tree))
        return Placed(self.documents.select("id", "source"), placement, grove.tree)
