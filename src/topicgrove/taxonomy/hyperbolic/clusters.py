"""The hyperbolic space read as a tree: branches are cones of directions, each named by its term of lowest norm."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from topicgrove.taxonomy.hyperbolic.space import Space

_FEWEST_TERMS = 3


@dataclass(frozen=True)
class Cluster:
    parent: int  # its place in the list; -1 at the top
    level: int
    rows: np.ndarray  # of its terms, the lowest norm first


def cluster_tree(space: Space, levels: Sequence[int]) -> list[Cluster]:
    """Split top-down into about so many clusters at each level, giving each parent children by its size."""
    directions = space.points / space.norms[:, None]
    clusters: list[Cluster] = []
    parents = {-1: np.argsort(space.norms, kind="stable")}
    for level, size in enumerate(levels, 1):
        first = len(clusters)
        for parent, rows in parents.items():
            wanted = round(size * len(rows) / len(directions))
            clusters += [Cluster(parent, level, own) for own in _split(rows, directions, wanted)]
        parents = {place: clusters[place].rows for place in range(first, len(clusters))}
    return clusters


def _split(rows: np.ndarray, directions: np.ndarray, wanted: int) -> list[np.ndarray]:
    """The largest first."""
    n_clusters = min(wanted, len(rows) // _FEWEST_TERMS)
    if n_clusters < 2:
        return [rows]
    with threadpool_limits(1):
        labels = KMeans(n_clusters, n_init=3, random_state=0).fit_predict(directions[rows])
    return sorted((rows[labels == label] for label in np.unique(labels)), key=len, reverse=True)
