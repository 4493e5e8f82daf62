"""Starts in which given groups of documents each get a part of the tree to themselves."""

from collections.abc import Sequence

import numpy as np

from topicgrove.models.growth.kinship import Kinship
from topicgrove.models.growth.merging import merged
from topicgrove.models.growth.nodes import Clusterer, Node
from topicgrove.models.start.shape import suited_levels

# Sources are very unequal when each of the large ones has this many times the documents of all the small ones.
UNEQUAL = 4
# The small ones are protected only if they have so many documents, and this part of all.
FEWEST_PROTECTED, LEAST_PROTECTED = 100, 0.005
# Sources that are this much akin are about the same things, and one tree suits both.
ALIKE = 0.8
_COMPARED = 2000
# A group's part of a level follows this power of its size, as a tree's number of topics does.
PART_POWER = 0.6


def small_sources(sizes: np.ndarray) -> np.ndarray:
    """(sources,): whether the source would be swamped by the others."""
    order = np.argsort(sizes, kind="stable")
    so_far = np.cumsum(sizes[order])
    enough = max(FEWEST_PROTECTED, LEAST_PROTECTED * sizes.sum())
    cuts = np.flatnonzero((sizes[order][1:] >= UNEQUAL * so_far[:-1]) & (so_far[:-1] >= enough))
    return np.isin(np.arange(len(sizes)), order[: cuts[-1] + 1] if len(cuts) else [])


def protected(source_of: np.ndarray, asked: Sequence[int] | None, clusterer: Clusterer) -> Node | None:
    """The tree of the small sources with the large ones merged into it, or None if none needs that."""
    rows = np.flatnonzero(np.diff(clusterer.counts.indptr))
    is_small = small_sources(np.bincount(source_of[rows]))[source_of[rows]]
    if not is_small.any():
        return None
    small, large = rows[is_small], rows[~is_small]
    samples = [Node(own=clusterer.sample(own, _COMPARED)) for own in (small, large)]
    one, other = Kinship(clusterer.counts, Node(samples).rows).directions(samples)
    if one @ other >= ALIKE:
        return None
    if asked is None:
        levels = suited_levels(None, len(small), flat=clusterer.flat)
        return merged(clusterer.tree(small, levels), len(small), large, clusterer)
    # Merging finds its own numbers of topics. Where the user has set them, they are shared out instead.
    levels = suited_levels(asked, len(rows), flat=clusterer.flat)
    if levels[0] == 1:
        return None
    parts = np.array(shared_out(levels, np.array([len(small), len(large)]))).T.tolist()
    trees = map(clusterer.part, (small, large), parts)
    return Node([branch for tree in trees for branch in tree.children])


def shared_out(levels: Sequence[int], sizes: np.ndarray, opens_at: np.ndarray | None = None) -> list[np.ndarray]:
    """For each level, the topics that each group gets. A group stays whole above the level that it `opens_at`."""
    parts, result = np.ones(len(sizes), int), []
    for level, total in enumerate(levels):
        claims = sizes**PART_POWER * (1 if opens_at is None else opens_at <= level)
        for _ in range(total - parts.sum() if claims.any() else 0):
            parts[np.argmax(claims / (parts + 0.5))] += 1
        result.append(parts.copy())
    return result
