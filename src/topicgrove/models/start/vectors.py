"""Dense document vectors: latent semantic analysis, then averaging over the neighbour graph."""

import numpy as np
from scipy import sparse

from topicgrove.models.lanes import padded
from topicgrove.models.products import times
from topicgrove.models.start.neighbours import nearest
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.workers import Workers

# The constants were chosen on English and French corpora of titles, posts, help pages and long articles, all at once.
NEIGHBOURS = 15
DIMENSIONS = 160
POWER_ITERATIONS = 3
SMOOTHING_ROUNDS = 6
# A document of so many distinct terms trusts its own vector and its neighbours' equally.
SELF_RELIANT = 200
# In LSA, a term has half its weight when it makes up this part of all entries: rarer ones add more noise than subject.
RARE = 1e-4
LSA_IDF_POWER = 0.75
# Between neighbours, which terms are shared says more than how often they are repeated.
REPETITION_POWER = 0.5
# Where the median document has fewer distinct terms, vectors are also passed on. From 30 up, that gained nothing.
SHORT = 25
PASSING_ROUNDS = 6
PASSING_TRUST = 0.1
UNSEEN_HOLDERS = 3  # a term counts as held by so many further documents, which say nothing
FLATTENING = 0.12  # each round divides every principal axis by its variance to this power
VARIANCE_FLOOR = 0.1  # against the mean variance, so that noise is not raised


def document_vectors(counts: sparse.csr_array, rng: np.random.Generator, workers: Workers) -> np.ndarray:
    """Centred unit vectors for rows of counts, none of which may be empty.

    Rare terms tell which documents are neighbours, and common ones which subject a document has. A short document
    holds too few common ones, so it borrows its neighbours'.
    """
    frequency = np.maximum(np.bincount(counts.indices, minlength=counts.shape[1]), 1)
    idf = np.log((1 + counts.shape[0]) / frequency)
    graph = nearest(_weighted(counts, idf, REPETITION_POWER), NEIGHBOURS, workers)
    common = idf**LSA_IDF_POWER * frequency / (frequency + RARE * counts.nnz)
    own = unit(lsa(_weighted(counts, common), DIMENSIONS, rng, workers))
    n_terms = np.diff(counts.indptr)
    vectors = smoothed(own, graph + graph.T, n_terms / (n_terms + SELF_RELIANT), workers)
    vectors = centred(vectors)
    return passed_on(vectors, counts, idf) if np.median(n_terms) < SHORT else vectors


def passed_on(vectors: np.ndarray, counts: sparse.csr_array, idf: np.ndarray) -> np.ndarray:
    """Repeatedly give each document the vectors of all others that hold its terms, each term with an equal say.

    The neighbours of a title all share one of its words, so smoothing over them never leaves that word. This does, and
    so finds the words that belong together. The strongest axes are held back, or all would end in a few broad subjects.
    """
    held, own = counts.log1p() / np.float32(np.log(2)), vectors
    is_shared = np.bincount(counts.indices, minlength=len(idf)) > 1
    weights = (is_shared * idf / (held.sum(axis=0) + UNSEEN_HOLDERS)).astype(np.float32)[:, None]
    from_itself = held.power(2) @ weights
    for _ in range(PASSING_ROUNDS):
        others = unit(held @ (weights * (held.T @ vectors)) - from_itself * vectors)
        squares, axes = _principal_axes(others)
        if len(squares):
            others = unit(others @ (axes * (squares + VARIANCE_FLOOR * squares.mean()) ** -FLATTENING @ axes.T))
        vectors = centred((1 - PASSING_TRUST) * others + PASSING_TRUST * own)
    return vectors


def centred(vectors: np.ndarray) -> np.ndarray:
    return unit(vectors - vectors.mean(axis=0))


def _weighted(counts: sparse.csr_array, term_weights: np.ndarray, power: float = 1) -> ShardedMatrix:
    """Rows of ln(1 + count)^power times the term's weight, of unit length."""
    data = np.log1p(counts.data) ** power * term_weights.astype(np.float32)[counts.indices]
    norms = np.sqrt(np.add.reduceat(data * data, counts.indptr[:-1]))
    data /= np.repeat(np.maximum(norms, np.float32(1e-18)), np.diff(counts.indptr))
    return ShardedMatrix(
        counts.indptr.astype(np.int64), counts.indices.astype(np.int32, copy=False), data, counts.shape[1]
    )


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


def smoothed(vectors: np.ndarray, graph: sparse.csr_array, trust: np.ndarray, workers: Workers) -> np.ndarray:
    """Repeat v_d ← trust_d · (its own vector) + (1 - trust_d) · (the weighted mean of its neighbours' v)."""
    degree = graph.sum(axis=1)
    trust = np.where(degree > 0, trust, 1)
    walk = ShardedMatrix.of(sparse.diags_array((1 - trust) / np.maximum(degree, 1e-30)) @ graph)
    result, own = padded(vectors), padded(vectors * trust[:, None].astype(np.float32))
    for _ in range(SMOOTHING_ROUNDS):
        result = times(walk, result, workers)
        result += own
    return result[:, : vectors.shape[1]]


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows of length one; a row of zeros stays so."""
    return vectors / np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-12)[:, None]
