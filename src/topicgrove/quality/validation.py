"""Checking the edge measures against people's judgement: which edges to ask about, and what the answers show."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from topicgrove.errors import InputError
from topicgrove.quality.structure import adjacent_pairs, branches_of

AGREEMENT = 0.8  # four judges of five, as in Belyy et al. (2018)


def edges_to_judge(parents: Any, n: int, seed: int = 0) -> np.ndarray:
    """(at most n, 2): pairs from adjacent levels in random order, half of them edges of the tree if it has enough."""
    branches = branches_of(parents, len(parents))
    pairs, rng = adjacent_pairs(branches.levels), np.random.default_rng(seed)
    if not len(pairs):
        raise InputError("The topics are all on one level, so there are no edges to judge. Build with more --levels.")
    linked = branches.parents[pairs[:, 1]] == pairs[:, 0]
    edges, others = rng.permutation(pairs[linked]), rng.permutation(pairs[~linked])
    n_edges = min(len(edges), max(n // 2, n - len(others)))
    return rng.permutation(np.vstack([edges[:n_edges], others[: n - n_edges]]))


def judged_good(related: Any, votes: Any) -> np.ndarray:
    """Whether, of each edge's `votes`, enough called it `related`."""
    return np.asarray(related) / np.asarray(votes) >= AGREEMENT


def roc_auc(scores: Mapping[str, Any], good: Any) -> dict[str, float]:
    """For each measure, the chance that it scores a good edge above a bad one."""
    from sklearn.metrics import roc_auc_score

    n_good = np.count_nonzero(good)
    if not 0 < n_good < len(good):
        raise InputError(
            f"{n_good} of the {len(good)} judged edges are good. A measure can be checked only on both good and bad "
            "ones: have more edges judged."
        )
    return {measure: float(roc_auc_score(good, values)) for measure, values in scores.items()}
