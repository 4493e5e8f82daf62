"""Dense document vectors: latent semantic analysis, then averaging over the neighbour graph."""

import numpy as np
from scipy import sparse

from topicgrove.models.lanes import padded
from topicgrove.models.products import times
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.workers import Workers

POWER_ITERATIONS = 3


def lsa(matrix: ShardedMatrix, dimensions: int, rng: np.random.Generator, workers: Workers) -> np.ndarray:
    """U·S of a truncated SVD, by subspace iteration on the documents' side (Halko, Martinsson and Tropp 2011)."""
    transposed = ShardedMatrix.of(matrix.csr().T)
    term_side = padded(rng.standard_normal((matrix.n_columns, dimensions), np.float32))
    for _ in range(POWER_ITERATIONS):
        doc_side = times(matrix, term_side, workers)
        squares, axes = _principal_axes(doc_side)
        basis = doc_side @ (axes / np.sqrt(squares))
        term_side = times(transposed, padded(basis), workers)
    squares, axes = _principal_axes(term_side[:, : basis.shape[1]])
    return basis @ (axes * np.sqrt(squares))


def _principal_axes(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Squared singular values, largest first, and right singular vectors; without those lost in rounding."""
    squares, axes = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))
    kept = np.flatnonzero(squares > 1e-6 * squares[-1])[::-1]
    return squares[kept].astype(np.float32), axes[:, kept].astype(np.float32)


def smoothed(vectors: np.ndarray, graph: sparse.csr_array, rounds: int, workers: Workers) -> np.ndarray:
    """Replace each vector, `rounds` times, by the weighted mean of its row of the graph."""
    walk = ShardedMatrix.of(sparse.diags_array(1 / graph.sum(axis=1)) @ graph)
    result = padded(vectors)
    for _ in range(rounds):
        result = times(walk, result, workers)
    return result[:, : vectors.shape[1]]


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows of length one; a row of zeros stays so."""
    return vectors / np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-12)[:, None]
