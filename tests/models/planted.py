"""Counts drawn from a known tree of topics."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

BLOCK = 12


@dataclass
class Planted:
    counts: sparse.csr_array
    branch: np.ndarray
    leaf: np.ndarray
    leaf_term: np.ndarray


def planted(branches=3, leaves=3, documents=450, length=60, common=0.1, seed=0):
    """Each leaf and each branch owns a block of terms; the last block is common to all."""
    rng = np.random.default_rng(seed)
    n_leaves = branches * leaves
    weights = np.zeros((n_leaves, n_leaves + branches + 1))
    weights[np.arange(n_leaves), np.arange(n_leaves)] = 0.6 * (1 - common)
    weights[np.arange(n_leaves), n_leaves + np.arange(n_leaves) // leaves] = 0.4 * (1 - common)
    weights[:, -1] = common
    leaf_term = np.repeat(weights, BLOCK, axis=1) / BLOCK
    leaf = rng.permutation(documents) % n_leaves
    counts = np.array([rng.multinomial(length, leaf_term[own]) for own in leaf])
    return Planted(sparse.csr_array(counts), leaf // leaves, leaf, leaf_term)
