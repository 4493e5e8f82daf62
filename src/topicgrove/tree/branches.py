"""Arithmetic on shares that follows a tree. Every result depends on its own document's row alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Branches:
    parents: np.ndarray  # (topics,): -1 at the top; parents come before their children

    @cached_property
    def families(self) -> list[tuple[int, np.ndarray]]:
        """Each parent, from -1 for the top, with its children."""
        return [(parent, np.flatnonzero(self.parents == parent)) for parent in np.unique(self.parents).tolist()]

    @cached_property
    def lineage(self) -> sparse.csr_array:
        """(topics, topics): 1 where the column's topic is the row's topic or lies under it."""
        n = len(self.parents)
        children = np.flatnonzero(self.parents >= 0)
        step = sparse.csr_array((np.ones(len(children), np.float32), (self.parents[children], children)), shape=(n, n))
        result = power = sparse.eye_array(n, dtype=np.float32, format="csr")
        while (power := power @ step).nnz:
            result = result + power
        return result

    @cached_property
    def levels(self) -> np.ndarray:
        """(topics,): from 1."""
        return self.lineage.sum(axis=0).astype(int)

    def homes(self, shares: np.ndarray) -> np.ndarray:
        """The topic at which each document's home ends, taking the largest share at each step down; -1 for none."""
        homes = np.full(len(shares), -1, np.int32)
        for parent, children in self.families:
            rows = np.flatnonzero(homes == parent)
            among = shares[np.ix_(rows, children)]
            homes[rows] = np.where(among.any(axis=1), children[among.argmax(axis=1)], parent)
        return homes

    def members(self, homes: np.ndarray) -> sparse.csr_array:
        """(topics, documents): 1 where the document's home is the topic or lies under it."""
        rows = np.flatnonzero(homes >= 0)
        shape = len(self.parents), len(homes)
        return self.lineage @ sparse.csr_array((np.ones(len(rows), np.float32), (homes[rows], rows)), shape=shape)

    def without(self, shares: np.ndarray, dropped: np.ndarray) -> np.ndarray:
        """The shares with those marked `dropped` handed to their siblings in proportion, which moves no other home."""
        by_topic = np.ascontiguousarray(shares.T)
        result = np.where(np.broadcast_to(dropped, shares.shape).T, np.float32(0), by_topic)
        tiny = np.float32(1e-30)
        for parent, children in self.families:
            # Row by row, since NumPy adds in another order when there is only one document.
            factor = sum(by_topic[children]) / np.maximum(sum(result[children]), tiny)
            if parent >= 0:
                factor *= result[parent] / np.maximum(by_topic[parent], tiny)
            result[children] *= factor
        return result.T
