"""Whether a topic's top terms belong together. Every measure is higher for a better topic, and always finite."""

from typing import Any

import numpy as np

from topicgrove.errors import InputError
from topicgrove.quality.cooccurrence import together, together_by_tfidf
from topicgrove.quality.lists import NO_TERM, TermLists, mean_where, padded
from topicgrove.quality.pairs import LOWEST_LOG, Together
from topicgrove.quality.vectors import unit_vectors
from topicgrove.shards.workers import Workers

MEASURES = ("npmi", "pmi", "u_mass", "c_v", "tfidf")


def coherence(top_terms: TermLists, counts: Any, measure: str = "npmi", *, threads: int | None = None) -> np.ndarray:
    """One score for each list of columns, which is ordered from its topic's heaviest term down.

    `counts` is a matrix of documents by terms or, for every measure but "tfidf", `Windows`. A list with fewer than
    two terms gets the measure's lowest score.
    """
    if measure not in MEASURES:
        raise InputError(f"There is no coherence measure called {measure!r}. Choose from {', '.join(MEASURES)}.")
    if measure != "tfidf":
        return coherences(top_terms, counts, threads=threads)[measure]
    top = padded(top_terms)
    shares = together_by_tfidf(top[:, :, None], top[:, None, :], counts, Workers.of(threads))
    return mean_where(shares.log_conditional(), _ranked_pairs(top != NO_TERM), LOWEST_LOG)


def coherences(top_terms: TermLists, counts: Any, *, threads: int | None = None) -> dict[str, np.ndarray]:
    """NPMI, PMI (Newman 2010), U_mass (Mimno 2011) and C_v (Röder 2015), all from one pass over `counts`."""
    # A training trace repeats most of its lists.
    top, original = np.unique(padded(top_terms), axis=0, return_inverse=True)
    shares, pairs = (
        together(top[:, :, None], top[:, None, :], counts, Workers.of(threads)),
        _ranked_pairs(top != NO_TERM),
    )
    scores = {
        "npmi": mean_where(shares.npmi(), pairs, -1),
        "pmi": mean_where(shares.pmi(), pairs, LOWEST_LOG),
        "u_mass": mean_where(shares.log_conditional(), pairs, LOWEST_LOG),
        "c_v": np.where(shares.held.sum(axis=(1, 2)) > 1, _c_v(shares, top != NO_TERM), 0),
    }
    return {measure: values[original] for measure, values in scores.items()}


def embedding_coherence(top_terms: TermLists, vectors: np.ndarray) -> np.ndarray:
    """The mean cosine between a list's terms (Nikolenko 2016). Terms without a vector are left out."""
    units = unit_vectors(padded(top_terms), vectors)
    return mean_where(np.einsum("lid,ljd->lij", units, units), _ranked_pairs(np.count_nonzero(units, axis=2) > 0), 0)


def _ranked_pairs(real: np.ndarray) -> np.ndarray:
    """(lists, n, n): whether both places hold a term and the first ranks higher."""
    return np.triu(real[:, :, None] & real[:, None, :], 1)


def _c_v(shares: Together, real: np.ndarray) -> np.ndarray:
    """The mean cosine between a term's NPMI with each term of its list and the sum of those vectors."""
    # Terms that no document holds would otherwise share one vector of -1s, and so count as agreeing.
    contexts = np.where(shares.held, shares.npmi(), 0)
    whole = contexts.sum(axis=1, keepdims=True)
    lengths = np.linalg.norm(contexts, axis=2) * np.linalg.norm(whole, axis=2)
    return mean_where((contexts * whole).sum(axis=2) / np.where(lengths > 0, lengths, 1), real, 0)
