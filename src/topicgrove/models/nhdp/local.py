"""The local step on a shard: each document chooses a subtree, and shares its terms out among the nodes."""

from dataclasses import dataclass, field

import numpy as np

from topicgrove.models.nhdp.kernels import fit_documents
from topicgrove.models.nhdp.shape import Shape
from topicgrove.shards.matrix import Shard


@dataclass(frozen=True)
class Topics:
    """The global tree as documents see it.

    In training, exp(B_iw) = node_scale[i] · exp(Ϝ(reading[0]·term_node[w, i] + reading[1])).
    Afterwards `term_node` holds the topics themselves, and the other two are empty.
    """

    shape: Shape
    popularity: np.ndarray
    term_node: np.ndarray
    reading: np.ndarray = field(default_factory=lambda: np.empty(0, np.float32))
    node_scale: np.ndarray = field(default_factory=lambda: np.empty(0, np.float32))


@dataclass(frozen=True)
class Subtrees:
    doc_nodes: np.ndarray  # (documents, most nodes): in the order chosen, then -1
    doc_counts: np.ndarray  # c_i, beside them
    entry_counts: np.ndarray  # (entries, most nodes): n_dw·ν_iw; in training only
    log_likelihood: float  # in training only


def local_step(shard: Shard, topics: Topics, most_nodes: int) -> Subtrees:
    """The counts of `shard` are positive."""
    child_starts, most_nodes = topics.shape.child_starts, min(most_nodes, len(topics.shape))
    families = np.diff(child_starts)
    n_candidates = families[0] + np.sort(families[1:])[-most_nodes:].sum()
    # An odd number of cache lines to a row keeps the rows from competing for the same few places in the cache.
    width = (int(np.diff(shard.indptr).max(initial=0)) // 16 + 1 | 1) * 16
    term_node = topics.term_node.view()
    term_node.flags.writeable = False
    model = term_node, topics.reading, topics.node_scale, child_starts, np.array(topics.popularity)
    scratch = (
        np.empty((n_candidates, width), np.float32),
        np.empty((n_candidates, 2), np.int64),
        np.empty((n_candidates, 3)),
        np.empty(most_nodes, np.int64),
        np.empty((2, width), np.float32),
        np.empty((6, most_nodes)),
    )
    results = (
        np.full((shard.n_rows, most_nodes), -1, np.int32),
        np.zeros((shard.n_rows, most_nodes)),
        np.zeros((len(shard.data) if len(topics.reading) else 0, most_nodes), np.float32),
    )
    log_likelihood = fit_documents(shard.indptr, shard.indices, shard.data, *model, *scratch, *results)
    return Subtrees(*results, log_likelihood)
