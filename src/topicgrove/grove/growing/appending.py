"""Adding documents as a further segment of each part, without touching the model."""

from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from topicgrove.corpus.corpus import Corpus
from topicgrove.corpus.extending import extend
from topicgrove.grove.building import indexed
from topicgrove.grove.draft import Draft
from topicgrove.grove.editing.rebuilding import edited_segment
from topicgrove.grove.joining.pairs import Sharing
from topicgrove.grove.joining.rows import Rows, extend_rows
from topicgrove.grove.model_counts import masked
from topicgrove.grove.placing import Placer
from topicgrove.grove.shelf import Shelf, shelve
from topicgrove.shards.folder import Folder
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.store.snapshot import Segment
from topicgrove.tree.succession import recounted
from topicgrove.tree.topic_tree import TopicTree

# A reader holds about 40 files open for each, and some systems allow a process 256.
MOST_SEGMENTS = 3


def append(draft: Draft, new: Shelf, vectors: Rows | None) -> None:
    grove, change = draft.grove, draft.change
    workers, bounds, n_new = grove.workers, grove.shelf.bounds, new.bounds[-1]
    n_kept = kept_segments(np.diff(bounds).tolist(), n_new)

    def after_kept(part: str, *segments: Path) -> list[Path | Segment]:
        return [*grove.snapshot.part(part)[:n_kept], *segments]

    documents, counted, placements = (change.segment(part) for part in ("documents", "corpus", "placements"))
    splits = chain(grove.shelf.splits(np.arange(bounds[n_kept], bounds[-1])), new.splits(np.arange(n_new)))
    earlier = grove.snapshot.part("corpus")[:n_kept]
    extend(Corpus.open(*earlier), shelve(splits, documents), counted, workers)
    counts = ShardedMatrix.read(Folder(counted))
    index = indexed(draft, documents, replace(Corpus.open(*earlier, Folder(counted)), counts=counts))
    modelled, shelf = masked(counts, grove.model_terms, workers, draft.scratch()), Shelf(Folder(documents))
    if grove.points:
        from topicgrove.grove.joining.points import points_of

        n_rows = len(new.document_of)
        fresh = ShardedMatrix.of(modelled.shard(modelled.n_rows - n_rows, modelled.n_rows).csr())
        extend_rows(draft, "points", Rows.write(draft.scratch(), points_of(grove.bridge, fresh, vectors)))
    points = draft.grove.points.last(modelled.n_rows) if draft.grove.points else None
    sharing = Sharing.with_stored(grove, shelf.documents["pair"], shelf.documents["content"])
    placer = Placer(grove.fitted_model, workers, grove.compass)
    placer.among(modelled, points, shelf.document_of, sharing, grove.fitted_tree, placements)
    written = {"documents": documents, "corpus": counted, "index": index, "placements": placements}
    draft.put(**{part: after_kept(part, segment) for part, segment in written.items()})

    trees = {"tree": grove.fitted_tree}
    if grove.snapshot.has("edited"):
        draft.put(edited=after_kept("edited", edited_segment(draft, n_kept)))
        trees["edited"] = TopicTree.from_json(grove.noted("edited"))
    for name, tree in trees.items():
        homes = (draft.grove.homes(rows, edited=name == "edited") for rows in ("passages", "documents"))
        draft.note(**{name: recounted(tree, *homes).to_json()})


def kept_segments(sizes: list[int], n_new: int) -> int:
    """How many segments stay as they are. The documents of the later ones are written again, with the new.

    The last is rewritten at every addition, so it joins the one before when that has come to cost less.
    """
    if len(sizes) < MOST_SEGMENTS:
        return len(sizes)
    return len(sizes) - (2 if sizes[-1] ** 2 > 2 * sizes[-2] * n_new else 1)
