"""What the lists of top terms say about a tree: its topics should differ, and children still belong to their parents.

The measures of a tree are those of TopMost (Wu et al. 2024).
"""

from collections import Counter
from typing import Any

import numpy as np

from topicgrove.errors import InputError
from topicgrove.quality.cooccurrence import together
from topicgrove.quality.edges import across, ends
from topicgrove.quality.lists import NO_TERM, TermLists, incidence, mean_where, padded
from topicgrove.shards.workers import Workers
from topicgrove.tree.branches import Branches


def branches_of(parents: Any, n_topics: int) -> Branches:
    """A user's parents, checked. None is a flat model."""
    parents = np.full(n_topics, -1) if parents is None else np.asarray(parents)
    if parents.shape != (n_topics,) or parents.dtype.kind != "i" or not np.all(parents >= -1):
        raise InputError(f"Give a parent for each of the {n_topics} topics: its row, or -1 at the top.")
    if len(late := np.flatnonzero(parents >= np.arange(n_topics))):
        raise InputError(f"Topic {late[0]} has the parent {parents[late[0]]}. List parents before their children.")
    return Branches(parents)


def adjacent_pairs(levels: np.ndarray) -> np.ndarray:
    """(pairs, 2): every topic with every topic of the next level."""
    return np.argwhere(levels[:, None] + 1 == levels)


def diversity(top: TermLists) -> float:
    """The share of distinct terms among all top terms (Dieng et al. 2020)."""
    top = padded(top)
    terms = top[top != NO_TERM]
    return len(np.unique(terms)) / max(len(terms), 1)


def pair_diversity(top: TermLists, edges: Any) -> np.ndarray:
    """For each pair of topics, the share of their top terms that only one of them has."""
    topic_term = incidence(padded(top))
    parents, children = ends(edges, topic_term.shape[0])
    lengths, shared = topic_term.sum(axis=1), (topic_term @ topic_term.T).toarray()[parents, children]
    return 1 - 2 * shared / np.maximum(lengths[parents] + lengths[children], 1)


def sibling_diversity(top: TermLists) -> float:
    """The share of these siblings' top terms that only one of them has."""
    top = padded(top)
    uses = Counter(top[top != NO_TERM].tolist())
    return sum(n == 1 for n in uses.values()) / max(uses.total(), 1)


def cross_level_npmi(top: TermLists, edges: Any, counts: Any, *, threads: int | None = None) -> np.ndarray:
    """CLNPMI (Chen et al. 2021): the mean NPMI of a top term of the parent alone with one of the child alone.

    A child that only repeats its parent scores -1.
    """

    def score(above: np.ndarray, below: np.ndarray) -> np.ndarray:
        same = above == below
        shared = same.any(axis=2, keepdims=True) | same.any(axis=1, keepdims=True)
        own = (above != NO_TERM) & (below != NO_TERM) & ~shared
        return mean_where(together(above, below, counts, Workers.of(threads)).npmi(), own, -1)

    return across(top, edges, score)
