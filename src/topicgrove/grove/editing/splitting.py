"""How a topic is best cut into so many parts."""

import numpy as np
from threadpoolctl import threadpool_limits

from topicgrove.errors import InputError
from topicgrove.grove.draft import Draft
from topicgrove.grove.editing.replay import of_documents, stored_counts
from topicgrove.grove.grove import Grove
from topicgrove.grove.joining.pairs import Fold
from topicgrove.models.growth.nodes import Clusterer
from topicgrove.models.joining.space import start_vectors
from topicgrove.models.start.vectors import unit
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.tree.edits import Key, Regroup, Split
from topicgrove.tree.topic_tree import Topic

MOST_PARTS = 20
# So many documents a part are clustered, and kept in the log as examples.
EXAMPLES = 250


def split_of(draft: Draft, topic: Topic, n_parts: int) -> Regroup | Split:
    if not isinstance(n_parts, int | np.integer) or not 2 <= n_parts <= MOST_PARTS:
        raise InputError(f"A topic is split into 2 to {MOST_PARTS} parts, not {n_parts!r}.")
    grove, growth = draft.grove, draft.grove.noted("growth")
    new = [f"t{growth['numbered'] + number}" for number in range(1, n_parts)]
    draft.note(growth=growth | {"numbered": growth["numbered"] + len(new)})
    if len(grove.tree.children(topic)) > 1:
        return Regroup(topic.id, dict(zip(new, _grouped_children(grove, topic, n_parts)[1:], strict=True)))
    return Split(topic.id, dict(zip([topic.id, *new], _examples(grove, topic, n_parts), strict=True)))


def _grouped_children(grove: Grove, topic: Topic, n_parts: int) -> list[list[str]]:
    from scipy.cluster import hierarchy

    children = grove.tree.children(topic)
    if n_parts > len(children):
        raise InputError(f"{topic.id} has {len(children)} subtopics to share out. Ask for no more parts than that.")
    roots = np.sqrt(grove.topic_table.words([child.component for child in children]))
    labels = hierarchy.cut_tree(hierarchy.ward(roots), n_parts).ravel()
    sizes = np.bincount(labels, [child.documents for child in children])
    return [[children[i].id for i in np.flatnonzero(labels == label)] for label in np.argsort(-sizes, kind="stable")]


def _examples(grove: Grove, topic: Topic, n_parts: int) -> list[list[Key]]:
    inside = [grove.tree.positions[own.id] for own in (topic, *grove.tree.walk(topic))]
    documents = np.flatnonzero(np.isin(grove.homes("documents"), inside))
    documents = np.sort(np.random.default_rng(0).permutation(documents)[: EXAMPLES * n_parts])
    counts = ShardedMatrix.of(of_documents(stored_counts(grove), grove.shelf.document_of)(documents))
    rows = np.flatnonzero(np.diff(counts.indptr))

    def space(own: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        assert grove.points
        points = unit(Fold(grove.shelf.document_of).sums(documents[own], grove.points.__getitem__))
        return start_vectors(points, counts.take(own), grove.bridge.term_languages == 0, rng, grove.workers)

    clusterer = Clusterer(counts, True, 0, grove.workers, space if grove.points else None)
    with threadpool_limits(1):
        parts = clusterer.tree(rows, [n_parts]).children if len(rows) >= n_parts else []
    if len(parts) < n_parts:
        raise InputError(f"{topic.id} has too few different documents for {n_parts} parts.")
    keys = grove.shelf.documents.select("source", "id")
    parts.sort(key=lambda part: -len(part.own))
    return [[list(key) for key in keys[documents[part.own]].iter_rows()] for part in parts]
