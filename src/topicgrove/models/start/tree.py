"""A tree of document clusters, found on the neighbour graph."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topicgrove.models.start.clusters import kmeans, merge_tree
from topicgrove.models.start.neighbours import nearest, tf_idf
from topicgrove.models.start.vectors import lsa, smoothed, unit
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.workers import Workers

# Larger collections start from a sample, which bounds the start's time and memory.
MOST_DOCUMENTS = 40_000
NEIGHBOURS = 15
DIMENSIONS = 160
SMOOTHING_ROUNDS = 2


@dataclass(frozen=True)
class Start:
    parents: np.ndarray  # (topics,): parents come before their children; -1 at the top
    rows: np.ndarray  # the documents that were clustered
    leaves: np.ndarray  # the leaf topic of each of them

    def levels(self, n_documents: int) -> list[tuple[np.ndarray, np.ndarray]]:
        """From the top: each document's topic (-1 if it was not clustered) and each topic's parent, within levels."""
        result, topics = [], self.leaves
        while topics[0] >= 0:
            own, positions = np.unique(topics, return_inverse=True)
            clusters = np.full(n_documents, -1)
            clusters[self.rows] = positions
            result.append((clusters, np.unique(self.parents[own], return_inverse=True)[1]))
            topics = self.parents[topics]
        return result[::-1]


def graph_start(counts: ShardedMatrix, levels: Sequence[int], seed: int, workers: Workers) -> Start:
    """Cluster the documents into at most `levels[i]` topics at each level."""
    rng = np.random.default_rng(seed)
    rows = np.flatnonzero(np.diff(counts.indptr))
    if len(rows) > MOST_DOCUMENTS:
        rows = np.sort(rng.choice(rows, MOST_DOCUMENTS, replace=False))
    weighted = ShardedMatrix.of(tf_idf(counts.take(rows)))
    linked = (nearest(weighted, NEIGHBOURS, workers) > 0).astype(np.float32)
    graph = linked + linked.T + sparse.eye_array(len(rows))
    vectors = smoothed(unit(lsa(weighted, DIMENSIONS, rng, workers)), graph, SMOOTHING_ROUNDS, workers)
    vectors = unit(vectors - vectors.mean(axis=0))
    parents, leaves = merge_tree(vectors, kmeans(vectors, levels[-1], rng), levels)
    return Start(parents, rows, leaves)
