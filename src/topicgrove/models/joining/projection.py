"""Vectors for the terms of several languages, such that a document and its translation sum to the same direction.

Translations, joined into one document, are placed by latent semantic analysis (Dumais et al. 1997). Each language is
then regressed on those places, so that a document needs no partner to find its own.
"""

import numpy as np
from scipy import sparse

from topicgrove.models.lanes import padded
from topicgrove.models.products import times
from topicgrove.models.start.clusters import membership, renumbered
from topicgrove.models.start.vectors import lsa, unit
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.norms import unit_rows
from topicgrove.shards.workers import Workers

# Chosen on help pages and news in five languages, by how often an unseen page found its translation.
DIMENSIONS = 192
RIDGE = 1.0
RIDGE_STEPS = 10
# A stranger has this part of its weight in terms that no translation holds. Strangers get dimensions of their own, or
# the subjects that one language alone has would be lost.
STRANGE = 0.6
OWN_DIMENSIONS = 32


def term_vectors(
    counts: sparse.csr_array,
    groups: np.ndarray,
    languages: np.ndarray,
    rng: np.random.Generator,
    workers: Workers,
    *,
    with_strangers: bool,
) -> np.ndarray:
    """(terms, dimensions), to be weighted by ln(1 + count). Rows of one group translate each other; none is empty."""
    holders = sparse.csr_array(membership(languages) @ counts.sign()).toarray()
    idf = np.log((1 + np.bincount(languages)[holders.argmax(axis=0)]) / np.maximum(holders.max(axis=0), 1))
    weighted = unit_rows(counts.log1p() * idf.astype(np.float32))
    rows = np.flatnonzero(spans_languages(groups, languages))
    paired, group_of = weighted[rows], renumbered(groups[rows])
    joined = unit_rows(membership(group_of) @ paired)
    places = unit(lsa(ShardedMatrix.of(joined), DIMENSIONS, rng, workers))
    vectors = [_regressed(paired, places[group_of], workers)]

    unseen = sparse.csr_array(weighted * (np.bincount(paired.indices, minlength=counts.shape[1]) == 0))
    strangers = unseen[unseen.power(2).sum(axis=1) > STRANGE]
    if with_strangers and strangers.shape[0]:
        own = lsa(ShardedMatrix.of(strangers), OWN_DIMENSIONS, rng, workers)
        vectors.append(strangers.T @ (own / np.square(own).sum(axis=0)))
    return np.hstack(vectors) * idf.astype(np.float32)[:, None]


def spans_languages(groups: np.ndarray, languages: np.ndarray) -> np.ndarray:
    """(rows,): whether the row's group holds another language too."""
    one_of_each = np.zeros(groups.max(initial=0) + 1, languages.dtype)
    one_of_each[groups] = languages
    return np.bincount(groups, languages != one_of_each[groups])[groups] > 0


def _regressed(rows: sparse.csr_array, targets: np.ndarray, workers: Workers) -> np.ndarray:
    """W = Xᵀ (X Xᵀ + λ)⁻¹ Z, by conjugate gradients on all columns at once."""
    forward, back = ShardedMatrix.of(rows), ShardedMatrix.of(rows.T)
    residual, direction = padded(targets), padded(targets)
    solution, size = np.zeros_like(residual), np.square(residual).sum(axis=0)
    for _ in range(RIDGE_STEPS):
        image = times(forward, times(back, direction, workers), workers) + RIDGE * direction
        step = size / np.maximum((direction * image).sum(axis=0), 1e-30)
        solution += step * direction
        residual -= step * image
        size, before = np.square(residual).sum(axis=0), size
        direction *= size / np.maximum(before, 1e-30)
        direction += residual
    return times(back, padded(solution), workers)[:, : targets.shape[1]]
