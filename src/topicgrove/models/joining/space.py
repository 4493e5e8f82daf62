"""What the start and the merging of trees see of documents that have points."""

import numpy as np
from scipy import sparse

from topicgrove.models.joining.matching import nearest
from topicgrove.models.start.clusters import centres_of, kmeans
from topicgrove.models.start.vectors import SHORT, centred, document_vectors, smoothed, unit
from topicgrove.shards.matrix import sparse_rows
from topicgrove.shards.workers import Workers

NEIGHBOURS = 15
# The part that a point keeps of itself when it is averaged over the neighbour graph.
TRUST = 0.4
# The words' part in the cosine of two documents. From a half to two thirds did equally well on posts, help pages and
# encyclopedias in three languages, and better than words or vectors alone. Short texts have less in proportion.
WORDS = 0.6
# Words would part the languages, so they have a say only if the main one has this part of the documents.
MAIN_SHARE = 0.8
LENDERS = 3
LANDMARKS, NEAR_LANDMARKS = 256, 12


def start_vectors(
    points: np.ndarray, counts: sparse.csr_array, is_main: np.ndarray, rng: np.random.Generator, workers: Workers
) -> np.ndarray:
    """Centred unit vectors for rows of counts, none empty. `is_main` marks the terms of the main language."""
    has_point = np.asarray(points.any(axis=1))
    parts = []
    if not has_point.all():
        parts.append(document_vectors(counts, rng, workers) * ~has_point[:, None])
    if has_point.any():
        own = _with_words(points[has_point], counts[has_point], is_main, rng, workers)
        parts.append(np.zeros((len(points), own.shape[1]), np.float32))
        parts[-1][has_point] = _smoothed(own, workers)
    vectors = np.hstack(parts)
    return centred(vectors)


def _with_words(
    points: np.ndarray, counts: sparse.csr_array, is_main: np.ndarray, rng: np.random.Generator, workers: Workers
) -> np.ndarray:
    """A document in another language borrows the words of those that its point is nearest to."""
    points, main = centred(points), counts[:, is_main]
    has_words = np.diff(main.indptr) > 0
    if has_words.mean() < MAIN_SHARE:
        return points
    own = document_vectors(main[has_words], rng, workers)
    words = np.zeros((len(points), own.shape[1]), np.float32)
    words[has_words] = own
    if not has_words.all():
        words[~has_words] = unit(own[nearest(points[~has_words], points[has_words], LENDERS, workers)[0]].sum(axis=1))
    part = WORDS * min(float(np.median(np.diff(main.indptr)[has_words])) / SHORT, 1)
    return np.hstack([points * (1 - part) ** 0.5, words * part**0.5])


def _smoothed(points: np.ndarray, workers: Workers) -> np.ndarray:
    found, cosines = nearest(points, points, NEIGHBOURS + 1, workers)
    cosines[(found == np.arange(len(points))[:, None]) | (cosines < 0)] = 0
    graph = sparse_rows(found, cosines, len(points))
    return unit(smoothed(points, graph + graph.T, np.full(len(points), TRUST), workers))


def lenders(counts: sparse.csr_array, points: np.ndarray) -> np.ndarray:
    """(terms, dimensions): what each term lends to a row without a point, which would else keep to others like it."""
    holds = counts[points.any(axis=1)].sign()
    holders = np.maximum(holds.sum(axis=0), 1)
    weights = np.log((1 + holds.shape[0]) / holders) / np.sqrt(holders)
    return (holds.T @ points[points.any(axis=1)] * weights[:, None]).astype(np.float32)


def landmarks(points: np.ndarray, seed: int, workers: Workers) -> np.ndarray:
    """Centres that cover the points."""
    ones = np.ones(len(points))
    return centres_of(points, kmeans(points, ones, LANDMARKS, 3, np.random.default_rng(seed), workers), ones)


def as_counts(points: np.ndarray, centres: np.ndarray, workers: Workers) -> sparse.csr_array:
    """Points as bags of the landmarks nearest to them, which serve as the terms of no language."""
    found, cosines = nearest(points, centres, NEAR_LANDMARKS, workers)
    return sparse_rows(found, np.maximum(cosines, 0.01) * points.any(axis=1, keepdims=True), len(centres))
