"""How well a child topic suits a parent: the four measures of Belyy et al. (2018). Higher is better.

An edge is a row of two topic numbers, the parent's and the child's. Any two topics make one, linked or not.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from topicgrove.errors import InputError
from topicgrove.jit import kernel
from topicgrove.quality.cooccurrence import together
from topicgrove.quality.lists import NO_TERM, USUAL_LENGTH, TermLists, distributions, mean_where, padded, top_terms
from topicgrove.quality.pairs import EPSILON, LOWEST_LOG
from topicgrove.quality.vectors import unit_vectors
from topicgrove.shards.workers import Workers

EDGE_MEASURES = {"embed_sim": "EmbedSim", "cooc_sim": "CoocSim", "hellinger_sim": "HellingerSim", "kl_sim": "KLSim"}

Sides = tuple[np.ndarray, np.ndarray]  # the topics' rows as parents, and as children

_PAIRS_AT_ONCE = 2**21  # pairs of terms in one pass over the documents: some hundred megabytes at work
_COLUMNS_AT_ONCE = 256  # of every topic: they stay in the processor's cache


def edge_scores(
    topic_term: Any,
    edges: Any,
    counts: Any,
    vectors: np.ndarray,
    n_top: int = USUAL_LENGTH,
    *,
    threads: int | None = None,
) -> dict[str, np.ndarray]:
    """All of `EDGE_MEASURES`, each with a score per edge."""
    top = top_terms(topic_term, n_top)
    return {
        "embed_sim": embed_sim(top, edges, vectors),
        "cooc_sim": cooc_sim(top, edges, counts, threads=threads),
        "hellinger_sim": hellinger_sim(topic_term, edges, threads=threads),
        "kl_sim": kl_sim(topic_term, edges, threads=threads),
    }


def embed_sim(top: TermLists, edges: Any, vectors: np.ndarray) -> np.ndarray:
    """The mean cosine between a top term of the parent and one of the child. Terms without a vector are left out."""
    units = unit_vectors(padded(top), vectors)
    means = units.sum(axis=1) / np.maximum(units.any(axis=2).sum(axis=1, keepdims=True), 1)
    return _products(means, *ends(edges, len(means)), lambda block: (block, block), Workers(1))


def cooc_sim(top: TermLists, edges: Any, counts: Any, *, threads: int | None = None) -> np.ndarray:
    """The mean of ln p(a top term of the parent | a top term of the child)."""

    def score(above: np.ndarray, below: np.ndarray) -> np.ndarray:
        shares = together(below, above, counts, Workers.of(threads))
        return mean_where(shares.log_conditional(), (below != NO_TERM) & (above != NO_TERM), LOWEST_LOG)

    return across(top, edges, score)


def across(top: TermLists, edges: Any, score: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> np.ndarray:
    """`score` some edges at a time, from the parents' terms as (edges, n, 1) and the children's as (edges, 1, n)."""
    top = padded(top)
    (parents, children), step = ends(edges, len(top)), _PAIRS_AT_ONCE // top.shape[1] ** 2
    scores = np.zeros(len(parents))
    for part in (slice(start, start + step) for start in range(0, len(parents), step)):
        scores[part] = score(top[parents[part], :, None], top[children[part], None, :])
    return scores


def hellinger_sim(topic_term: Any, edges: Any, *, threads: int | None = None) -> np.ndarray:
    """1 − ‖√φ_parent − √φ_child‖ / √2: from 0 for topics without a common term to 1 for equal ones."""

    def roots(block: np.ndarray) -> Sides:
        return np.sqrt(block, out=block), block

    topics = distributions(topic_term)
    overlap = _products(topics, *ends(edges, len(topics)), roots, Workers.of(threads))
    return 1 - np.sqrt(np.maximum(1 - overlap, 0))


def kl_sim(topic_term: Any, edges: Any, *, threads: int | None = None) -> np.ndarray:
    """−KL(parent ‖ child), both smoothed so that a term which the child lacks costs much but not everything."""
    topics = distributions(topic_term)
    totals = topics.sum(axis=1, keepdims=True, dtype=np.float64) + EPSILON * topics.shape[1]

    def smoothed(block: np.ndarray) -> Sides:
        block += EPSILON
        block /= totals
        return block, np.log(block)

    (parents, children), every = ends(edges, len(topics)), np.arange(len(topics))
    sums = _products(topics, np.append(every, parents), np.append(every, children), smoothed, Workers.of(threads))
    own, cross = np.split(sums, [len(every)])
    return cross - own[parents]


def ends(edges: Any, n_topics: int) -> tuple[np.ndarray, np.ndarray]:
    """The parents and the children of checked edges."""
    table = np.asarray(edges) if len(edges) else np.zeros((0, 2), int)
    if table.shape[1:] != (2,) or table.dtype.kind not in "iu" or ((table < 0) | (table >= n_topics)).any():
        raise InputError(f"Edges must be pairs of a parent and a child, each a topic number from 0 to {n_topics - 1}.")
    return table[:, 0].astype(np.int64), table[:, 1].astype(np.int64)


def _products(
    rows: np.ndarray, parents: np.ndarray, children: np.ndarray, sides: Callable[[np.ndarray], Sides], workers: Workers
) -> np.ndarray:
    """Each parent's product with its child, in double precision. `sides` gets a copy of some columns at a time."""

    def of_columns(first: int) -> np.ndarray:
        products = np.zeros(len(parents))
        above, below = sides(rows[:, first : first + _COLUMNS_AT_ONCE].astype(np.float64, order="C"))
        _multiply(above, below, parents, children, products)
        return products

    return sum(workers.map(of_columns, range(0, rows.shape[1], _COLUMNS_AT_ONCE)), np.zeros(len(parents)))


@kernel
def _multiply(above: np.ndarray, below: np.ndarray, parents: np.ndarray, children: np.ndarray, out: np.ndarray) -> None:
    for edge in range(len(out)):
        parent, child, product = above[parents[edge]], below[children[edge]], 0.0
        for column in range(len(parent)):
            product += parent[column] * child[column]
        out[edge] = product
