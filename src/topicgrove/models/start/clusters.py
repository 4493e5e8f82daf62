"""Clusters of unit vectors."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy

from topicgrove.models.start.vectors import unit


def membership(labels: np.ndarray) -> sparse.csc_array:
    """(clusters, members): 1 where the member has the label."""
    return sparse.csc_array((np.ones(len(labels), np.float32), labels, np.arange(len(labels) + 1)))


def kmeans(vectors: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    centres = vectors[rng.choice(len(vectors), min(k, len(vectors)), replace=False)]
    for _ in range(10):
        labels = np.unique((vectors @ centres.T).argmax(axis=1), return_inverse=True)[1]
        centres = unit(membership(labels) @ vectors)
    return labels


def merge_tree(vectors: np.ndarray, labels: np.ndarray, levels: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    centres = unit(membership(labels) @ vectors)
    cuts = np.zeros((len(levels), 1), int)
    if len(centres) > 1:
        merges = hierarchy.ward(centres)
        cuts = np.array([hierarchy.fcluster(merges, k, "maxclust") - 1 for k in levels])
    parents: list[int] = []
    above = np.full(len(centres), -1)
    for cut in cuts:
        first = len(parents)
        parents += above[np.unique(cut, return_index=True)[1]].tolist()
        above = cut + first
    return np.array(parents), above[labels]
