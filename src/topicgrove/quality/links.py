"""Whether the strengths that a model gives its links, Ψ, agree with an edge measure (Belyy et al. 2018)."""

from typing import Any

import numpy as np

from topicgrove.errors import InputError


def averaging_quality(strengths: Any, scores: Any) -> tuple[np.ndarray, np.ndarray]:
    """Each positive strength, ascending, and the mean score of the pairs that are at least so strong.

    That is the whole curve: between two strengths the mean is that of the higher.
    """
    strengths, scores = _paired(strengths, scores)
    linked = strengths > 0
    thresholds, place, counts = np.unique(strengths[linked], return_inverse=True, return_counts=True)
    sums = np.bincount(place, scores[linked], len(thresholds))
    return thresholds, (np.cumsum(sums[::-1]) / np.cumsum(counts[::-1]))[::-1]


def ranking_quality(strengths: Any, scores: Any, k: int) -> dict[str, float]:
    """How well the `k` strongest pairs match the `k` that score best. Each value is 1 at best.

    Of equally strong pairs the worst is ranked first, so that a model gains nothing by not deciding.
    """
    strengths, scores = _paired(strengths, scores)
    if not 1 <= k <= len(scores):
        raise InputError(f"The top {k} of {len(scores)} pairs cannot be ranked. Give a k from 1 to {len(scores)}.")
    found, best = scores[np.lexsort((scores, -strengths))[:k]], np.sort(scores)[::-1][:k]
    ranks, relevant = np.arange(1, k + 1), found >= best[-1]
    gain, ideal = (np.sum(np.maximum(ranked, 0) / np.log2(ranks + 1)) for ranked in (found, best))
    misordered = sum(np.count_nonzero(found[rank:] > score) for rank, score in enumerate(found, 1))
    return {
        "average_precision": float(np.sum(relevant * np.cumsum(relevant) / ranks) / k),
        "ndcg": float(gain / ideal) if ideal else 0.0,
        "inverse_misordered": 1 / (1 + int(misordered)),
    }


def _paired(strengths: Any, scores: Any) -> tuple[np.ndarray, np.ndarray]:
    if np.shape(strengths) != np.shape(scores):
        raise InputError(
            f"There are {np.size(strengths)} strengths but {np.size(scores)} scores. Give one of each a pair."
        )
    return np.ravel(strengths).astype(np.float64), np.ravel(scores).astype(np.float64)
