"""How well a child topic suits a parent: the four measures of Belyy et al. (2018). Higher is better.

An edge is a row of two topic numbers, the parent's and the child's. Any two topics make one, linked or not.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from topicgrove.errors import InputError
from topicgrove.quality.cooccurrence import together
from topicgrove.quality.lists import NO_TERM, USUAL_LENGTH, TermLists, distributions, mean_where, padded, top_terms
from topicgrove.quality.pairs import EPSILON, LOWEST_LOG
from topicgrove.quality.vectors import unit_vectors
from topicgrove.shards.workers import Workers

EDGE_MEASURES = {"embed_sim": "EmbedSim", "cooc_sim": "CoocSim", "hellinger_sim": "HellingerSim", "kl_sim": "KLSim"}

_PAIRS_AT_ONCE = 2**21  # pairs of terms in one pass over the documents: some hundred megabytes at work
_TOPICS_AT_ONCE = 64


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
        "hellinger_sim": hellinger_sim(topic_term, edges),
        "kl_sim": kl_sim(topic_term, edges),
    }


def embed_sim(top: TermLists, edges: Any, vectors: np.ndarray) -> np.ndarray:
    """The mean cosine between a top term of the parent and one of the child. Terms without a vector are left out."""
    units = unit_vectors(padded(top), vectors)
    means = units.sum(axis=1) / np.maximum(units.any(axis=2).sum(axis=1, keepdims=True), 1)
    return _products(means, edges, np.asarray, np.asarray)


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


def hellinger_sim(topic_term: Any, edges: Any) -> np.ndarray:
    """1 − ‖√φ_parent − √φ_child‖ / √2: from 0 for topics without a common term to 1 for equal ones."""
    overlap = _products(distributions(topic_term), edges, np.sqrt, np.sqrt)
    return 1 - np.sqrt(np.maximum(1 - overlap, 0))


def kl_sim(topic_term: Any, edges: Any) -> np.ndarray:
    """−KL(parent ‖ child), both smoothed so that a term which the child lacks costs much but not everything."""
    topics = distributions(topic_term)

    def smoothed(rows: np.ndarray) -> np.ndarray:
        return (rows + EPSILON) / (rows + EPSILON).sum(axis=-1, keepdims=True)

    cross = _products(topics, edges, smoothed, lambda rows: np.log(smoothed(rows)))
    parents, position = np.unique(ends(edges, len(topics))[0], return_inverse=True)
    own = [np.sum(row * np.log(row)) for row in (smoothed(topics[parent].astype(np.float64)) for parent in parents)]
    return cross - np.array(own)[position]


def ends(edges: Any, n_topics: int) -> tuple[np.ndarray, np.ndarray]:
    """The parents and the children of checked edges."""
    table = np.asarray(edges) if len(edges) else np.zeros((0, 2), int)
    if table.shape[1:] != (2,) or table.dtype.kind not in "iu" or ((table < 0) | (table >= n_topics)).any():
        raise InputError(f"Edges must be pairs of a parent and a child, each a topic number from 0 to {n_topics - 1}.")
    return table[:, 0], table[:, 1]


Transform = Callable[[np.ndarray], np.ndarray]


def _products(rows: np.ndarray, edges: Any, of_parents: Transform, of_children: Transform) -> np.ndarray:
    """Each edge's `of_parents(rows[parent]) · of_children(rows[child])`, in double precision."""
    (parents, parent_place), (children, child_place) = (
        np.unique(topics, return_inverse=True) for topics in ends(edges, len(rows))
    )
    above, products = of_parents(rows[parents].astype(np.float64)), np.zeros((len(parents), len(children)))
    with threadpool_limits(1):
        for start in range(0, len(children), _TOPICS_AT_ONCE):
            part = slice(start, start + _TOPICS_AT_ONCE)
            products[:, part] = above @ of_children(rows[children[part]].astype(np.float64)).T
    return products[parent_place, child_place]
