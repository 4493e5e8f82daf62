"""Two trees to start from. Both cluster the documents, then each cluster's documents, and so on down."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from topicgrove.models.nhdp.shape import Shape
from topicgrove.models.start.clusters import membership
from topicgrove.models.start.tree import graph_start
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.workers import Workers

KMEANS_ROUNDS = 3
# A cluster gets a child for every so many documents. A topic of one document says nothing about any other.
DOCUMENTS_PER_CHILD = 2


@dataclass(frozen=True)
class Cluster:
    centre: sparse.csr_array  # (1, terms): the node's first topic, at any scale
    rows: np.ndarray
    remainder: sparse.csr_array  # its documents, as its children see them


Splitter = Callable[[Cluster, int, np.random.Generator], list[Cluster]]


@dataclass(frozen=True)
class FirstTree:
    shape: Shape
    node_term: sparse.csr_array  # each row sums to 1
    node_doc: sparse.csr_array  # 1 for the documents of a node's cluster


def grow(
    documents: sparse.csr_array, branching: Sequence[int], split: Splitter, seed: int, workers: Workers
) -> FirstTree:
    """Apply `split` level by level. No document is empty. A cluster that will not split stays a leaf."""

    def children(most: int, item: tuple[int, Cluster]) -> list[Cluster]:
        node, cluster = item
        wanted = min(most, max(len(cluster.rows) // DOCUMENTS_PER_CHILD, 1))
        if node >= 0 and wanted < min(most, 2):
            return []
        found = split(cluster, wanted, np.random.default_rng([seed, node + 1, 2]))
        return found if node < 0 or len(found) >= min(most, 2) else []

    level = [(-1, Cluster(documents[:1], np.arange(documents.shape[0]), documents))]
    parents: list[int] = []
    centres, members = [], []
    for most in branching:
        families, above, level = workers.map(partial(children, most), level), level, []
        for (parent, _), family in zip(above, families, strict=True):
            for cluster in sorted(family, key=lambda cluster: -len(cluster.rows)):
                level.append((len(parents), cluster))
                parents.append(parent)
                centres.append(cluster.centre)
                members.append(cluster.rows)
    starts = np.cumsum([0, *map(len, members)])
    node_doc = sparse.csr_array((np.ones(starts[-1]), np.concatenate(members), starts))
    return FirstTree(Shape(np.array(parents)), _normalised(sparse.vstack(centres, format="csr")), node_doc)


def by_graph(cluster: Cluster, k: int, rng: np.random.Generator) -> list[Cluster]:
    """Clusters of the neighbour graph, each starting from its documents' counts."""
    documents = cluster.remainder
    narrow = ShardedMatrix.of(_own_terms(documents))
    labels = graph_start(narrow, [k], int(rng.integers(2**31)), Workers(1)).leaves
    centres = sparse.csr_array(membership(labels) @ documents)
    return [Cluster(centres[[i]], cluster.rows[labels == i], documents[labels == i]) for i in np.unique(labels)]


def by_kmeans(cluster: Cluster, k: int, rng: np.random.Generator) -> list[Cluster]:
    """The paper's: k-means with L1 distances on term frequencies. Children see what a document has over its centre."""
    documents = _normalised(cluster.remainder)
    narrow = _own_terms(documents)
    labels = rng.permutation(len(cluster.rows)) % k
    centres = narrow[rng.choice(len(labels), k, replace=False)]
    for _ in range(KMEANS_ROUNDS):
        # Between distributions, the L1 distance is 2 - 2·Σ min(x, c), and that needs only the document's own terms.
        overlaps = [_overlap(narrow, centres[[i]].toarray()[0]) for i in range(centres.shape[0])]
        labels = np.unique(np.argmax(overlaps, axis=0), return_inverse=True)[1]
        centres = _normalised(sparse.csr_array(membership(labels) @ narrow))
    centres, clusters = _normalised(sparse.csr_array(membership(labels) @ documents)), []
    for label in range(centres.shape[0]):
        centre, excess = centres[[label]], documents[labels == label]
        left = np.maximum(excess.data - centre.toarray()[0][excess.indices], 0)
        # A document that equals its centre has nothing over it, and goes down as it is.
        exhausted = np.add.reduceat(left, excess.indptr[:-1]) < 1e-6
        excess.data = np.where(np.repeat(exhausted, np.diff(excess.indptr)), excess.data, left)
        excess.eliminate_zeros()
        clusters.append(Cluster(centre, cluster.rows[labels == label], excess))
    return clusters


def _overlap(documents: sparse.csr_array, centre: np.ndarray) -> np.ndarray:
    return np.add.reduceat(np.minimum(documents.data, centre[documents.indices]), documents.indptr[:-1])


def _own_terms(documents: sparse.csr_array) -> sparse.csr_array:
    occurs = np.bincount(documents.indices) > 0
    own = (np.cumsum(occurs, dtype=np.int32) - 1)[documents.indices]
    return sparse.csr_array((documents.data, own, documents.indptr))


def _normalised(matrix: sparse.csr_array) -> sparse.csr_array:
    data = matrix.data / np.repeat(matrix.sum(axis=1), np.diff(matrix.indptr))
    return sparse.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)
