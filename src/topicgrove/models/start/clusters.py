"""Clusters of unit vectors, and how reliably two of them end up together."""

import numpy as np
from scipy import sparse

from topicgrove.jit import kernel
from topicgrove.models.start.vectors import unit
from topicgrove.shards.matrix import sparse_rows
from topicgrove.shards.workers import Workers

_BLOCK = 2048
# With fewer runs the top level changed more from seed to seed.
CONSENSUS_RUNS = 100
CONSENSUS_ROUNDS = 6


def membership(labels: np.ndarray, weights: np.ndarray | None = None) -> sparse.csc_array:
    """(clusters, members): the member's weight, or 1, where it has the label."""
    values = np.ones(len(labels), np.float32) if weights is None else weights.astype(np.float32)
    return sparse.csc_array((values, labels, np.arange(len(labels) + 1)))


def renumbered(labels: np.ndarray) -> np.ndarray:
    """The same clusters, numbered from 0 without gaps. No label is negative."""
    return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]


def centres_of(vectors: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return _centres(_weighted(vectors, weights), labels)


def _weighted(vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.multiply(vectors, weights.astype(np.float32)[:, None], order="C")


def _centres(weighted: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """A nested HDP's start asks for a hundred thousand small sets of them, each quicker than making a sparse matrix."""
    sums = np.zeros((labels.max() + 1, weighted.shape[1]), weighted.dtype)
    _add_to_clusters(weighted, labels.astype(np.int64, copy=False), sums)
    return unit(sums)


@kernel
def _add_to_clusters(vectors: np.ndarray, labels: np.ndarray, sums: np.ndarray) -> None:
    for row in range(len(vectors)):
        vector, total = vectors[row], sums[labels[row]]
        for column in range(len(vector)):
            total[column] += vector[column]


def closest(vectors: np.ndarray, centres: np.ndarray, workers: Workers) -> np.ndarray:
    blocks = (vectors[start : start + _BLOCK] for start in range(0, len(vectors), _BLOCK))
    return np.concatenate(list(workers.map(lambda block: (block @ centres.T).argmax(axis=1), blocks)))


def kmeans(
    vectors: np.ndarray, weights: np.ndarray, k: int, rounds: int, rng: np.random.Generator, workers: Workers
) -> np.ndarray:
    """Spherical k-means from randomly drawn vectors. It finds fewer than `k` clusters where vectors coincide."""
    drawn = rng.choice(len(vectors), min(k, len(vectors)), replace=False, p=weights / weights.sum())
    labels, weighted = renumbered(closest(vectors, vectors[drawn], workers)), _weighted(vectors, weights)
    for _ in range(rounds - 1):
        before, labels = labels, renumbered(closest(vectors, _centres(weighted, labels), workers))
        if np.array_equal(labels, before):
            break
    return labels


def settled(
    vectors: np.ndarray, weights: np.ndarray, leaves: np.ndarray, lineage: np.ndarray, rounds: int, workers: Workers
) -> np.ndarray:
    """k-means for a whole tree: a vector goes to the leaf whose centres at all levels together lie nearest.

    `lineage` is (levels, leaves): each leaf's cluster at each level. No leaf is emptied.
    """
    for _ in range(rounds):
        sums = membership(leaves, weights) @ vectors
        paths = np.sum([unit(membership(level) @ sums)[level] for level in lineage], axis=0)
        moved = closest(vectors, paths, workers)
        while not (kept := np.isin(leaves, moved)).all():
            moved = np.where(kept, moved, leaves)
        leaves = moved
    return leaves


def drawn_together(vectors: np.ndarray, n: int) -> np.ndarray:
    """One step of mean shift: each vector becomes the mean of itself, its `n` nearest, and those it is nearest to."""
    likeness = vectors @ vectors.T
    n = min(n + 1, len(vectors))
    nearest = np.argpartition(-likeness, n - 1, axis=1)[:, :n]
    weights = np.maximum(np.take_along_axis(likeness, nearest, axis=1), 0) ** 2
    graph = sparse_rows(nearest, weights, len(vectors))
    return unit((graph + graph.T) @ vectors)


def togetherness(
    vectors: np.ndarray, weights: np.ndarray, fewest: float, most: float, seed: int, workers: Workers
) -> np.ndarray:
    """(vectors, vectors): the part of many k-means runs, from coarse to fine, that put the two in one cluster.

    One run cuts through a subject wherever its seeds happened to fall; real borders are those that most runs share
    (evidence accumulation, Fred and Jain 2005).
    """

    def run(number_and_k: tuple[int, float]) -> np.ndarray:
        rng = np.random.default_rng([seed, number_and_k[0]])
        return kmeans(vectors, weights, round(number_and_k[1]), CONSENSUS_ROUNDS, rng, Workers(1))

    runs = workers.map(run, enumerate(np.geomspace(fewest, most, CONSENSUS_RUNS)))
    together = np.zeros((len(vectors),) * 2, np.uint8)
    for labels in runs:
        together += labels[:, None].astype(np.int16) == labels.astype(np.int16)
    return together / np.float32(CONSENSUS_RUNS)
