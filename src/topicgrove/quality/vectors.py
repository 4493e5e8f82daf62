"""Word vectors learnt from a collection's counts: terms are near when they occur in similar documents."""

from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from topicgrove.errors import InputError
from topicgrove.quality.cooccurrence import counts_of
from topicgrove.quality.lists import NO_TERM
from topicgrove.shards.matrix import Shard
from topicgrove.shards.norms import unit_rows
from topicgrove.shards.workers import Workers

# From 50 to 100 dimensions, and from one round to three, edges were told apart equally well.
DIMENSIONS = 64
POWER_ROUNDS = 1
# The axes are found on a sample of this many entries; every document then counts towards the vectors.
SAMPLE_ENTRIES = 2_000_000


def learn_vectors(counts: Any, *, threads: int | None = None) -> np.ndarray:
    """(terms, dimensions): how each term's tf-idf varies with the axes of an LSA. A term that never occurs has zeros.

    The axes are centred, so that being frequent does not make two terms alike.
    """
    from sklearn.utils.extmath import randomized_svd

    counts = counts_of(counts)
    idf = np.log((1 + counts.n_rows) / (0.5 + counts.document_frequency)).astype(np.float32)

    def tfidf(rows: sparse.csr_array) -> sparse.csr_array:
        weights = np.log1p(rows.data) * idf[rows.indices]
        return unit_rows(sparse.csr_array((weights, rows.indices, rows.indptr), shape=rows.shape))

    rows = np.random.default_rng(0).permutation(np.flatnonzero(np.diff(counts.indptr)))
    rows = rows[: 1 + np.searchsorted(np.cumsum(np.diff(counts.indptr)[rows]), SAMPLE_ENTRIES)]
    sample = tfidf(counts.take(np.sort(rows)))
    with threadpool_limits(1):
        _, scales, axes = randomized_svd(sample, min(DIMENSIONS, *sample.shape), n_iter=POWER_ROUNDS, random_state=0)
        real = scales > 1e-4 * scales[0]
        term_axis = np.ascontiguousarray(axes[real].T / scales[real])
        centre = sample.mean(axis=0) @ term_axis

    def project(shard: Shard) -> tuple[np.ndarray, np.ndarray]:
        weighted, (columns, places) = tfidf(shard.csr()), shard.own_columns()
        own = sparse.csr_array((weighted.data, places, weighted.indptr), shape=(shard.n_rows, len(columns)))
        return columns, own.T @ (weighted @ term_axis - centre)

    vectors = np.zeros(term_axis.shape, np.float32)
    for columns, sums in Workers.of(threads).map(project, counts.shards):
        vectors[columns] += sums
    return vectors


def unit_vectors(top: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """(lists, n, dimensions): the vectors of padded lists at length 1, or zeros where a term has none."""
    if np.ndim(vectors) != 2 or not len(vectors):
        raise InputError("Word vectors must be an array with a row per term. Use learn_vectors() or read_vectors().")
    known = (top != NO_TERM) & (top < len(vectors))
    chosen = np.asarray(vectors)[np.where(known, top, 0)].astype(np.float64)
    lengths = np.linalg.norm(chosen, axis=2, keepdims=True)
    return np.divide(
        chosen, lengths, out=np.zeros_like(chosen), where=known[..., None] & (lengths > 0) & (lengths < np.inf)
    )
