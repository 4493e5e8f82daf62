"""Is-a pairs as a numbered graph."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse


def numbered(pairs: pl.DataFrame) -> tuple[pl.Series, np.ndarray, np.ndarray]:
    """The terms in order, and the places among them of each pair's `narrower` and `broader` term."""
    both = pl.concat([pairs["narrower"], pairs["broader"]]).alias("term")
    narrower, broader = np.split(both.rank("dense").to_numpy() - 1, 2)
    return both.unique().sort(), narrower, broader


@dataclass(frozen=True)
class Graph:
    """Distinct pairs of node numbers, sorted by the narrower node."""

    n_nodes: int
    narrower: np.ndarray
    broader: np.ndarray

    @classmethod
    def of(cls, n_nodes: int, narrower: Iterable[int], broader: Iterable[int]) -> Self:
        codes = np.unique(np.asarray(narrower, np.int64) * n_nodes + np.asarray(broader, np.int64))
        return cls(n_nodes, (codes // n_nodes).astype(np.int32), (codes % n_nodes).astype(np.int32))

    def __len__(self) -> int:
        return len(self.narrower)

    @cached_property
    def up(self) -> sparse.csr_array:
        """A row for each node, holding its hypernyms."""
        entries = np.ones(len(self), bool), (self.narrower, self.broader)
        return sparse.csr_array(entries, shape=(self.n_nodes, self.n_nodes))

    @cached_property
    def down(self) -> sparse.csr_array:
        """A row for each node, holding its hyponyms."""
        return self.up.T.tocsr()

    def hypernyms(self, node: int) -> np.ndarray:
        return self.up.indices[self.up.indptr[node] : self.up.indptr[node + 1]]

    def only(self, kept: np.ndarray) -> "Graph":
        return Graph(self.n_nodes, self.narrower[kept], self.broader[kept])

    def closure(self) -> "Graph":
        """With a pair for every chain of pairs."""
        reached = fresh = self.up
        while fresh.nnz:
            fresh = (fresh @ self.up) > reached
            reached = reached + fresh
        narrower, broader = reached.nonzero()
        return Graph.of(self.n_nodes, narrower[narrower != broader], broader[narrower != broader])
