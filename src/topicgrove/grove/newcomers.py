"""Placing documents that are not in the grove."""

from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from topicgrove.errors import InputError
from topicgrove.grove.editing.replay import Replay, of_documents
from topicgrove.grove.model_counts import masked
from topicgrove.grove.placed import Placed
from topicgrove.grove.placing import Placer
from topicgrove.grove.reading import Split, read_split
from topicgrove.grove.settings import Settings
from topicgrove.progress import log
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.sources.document import Document, Unreadable
from topicgrove.sources.options import ReadOptions
from topicgrove.tree.succession import branches_of

if TYPE_CHECKING:
    from topicgrove.grove.grove import Grove


def read_more(grove: "Grove", sources: Any, reading: dict[str, Any], unreadable: list[Unreadable]) -> Iterator[Split]:
    """Further sources, read as the grove's own were but for these options."""
    for name in reading.keys() - {"text_column", *(own.name for own in fields(ReadOptions))}:
        raise InputError(f"{name!r} is not an option for reading. New documents get the grove's own text settings.")
    built = grove.settings.reading
    options = Settings.of(**{"tokenised": built.tokenised} | reading).reading
    return read_split(sources, replace(grove.settings, reading=options), grove.workers, unreadable, built)


def place_sources(grove: "Grove", sources: Any, reading: dict[str, Any]) -> Placed:
    unreadable: list[Unreadable] = []
    placed = place_split(grove, read_more(grove, sources, reading, unreadable))
    for item in unreadable:
        log.warning("Could not read %s: %s", item.file, item.reason)
    return placed


def place_split(grove: "Grove", documents: Iterable[Split]) -> Placed:
    keys: list[tuple[str, str]] = []
    document_of: list[int] = []

    def passages() -> Iterator[Document]:
        for split in documents:
            document_of.extend([len(keys)] * len(split.passages))
            keys.append((split.document.id, split.document.source))
            yield from split.counted()

    workers = grove.workers
    counts = masked(ShardedMatrix.of(grove.corpus.recount(passages(), workers)), grove.model_terms, workers)
    _, placement = Placer(grove.model, workers).among(counts, np.array(document_of), grove.fitted_tree)
    if grove.snapshot.has("edited"):
        replay, tree = Replay(grove), grove.tree
        plots = replay.in_plots(placement, of_documents(counts.take, np.array(document_of)))
        placement = replay.in_topics(plots, list(tree.positions), branches_of(tree))
    return Placed(pl.DataFrame(keys, ["id", "source"], orient="row"), placement, grove.tree)
