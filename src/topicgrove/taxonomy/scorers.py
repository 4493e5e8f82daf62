"""Scores of "x is a y" from counted pairs alone (Roller, Kiela and Nickel 2018), or from their embedding."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from topicgrove.taxonomy.counts import PairCounts, plain, positions
from topicgrove.taxonomy.hyperbolic.geometry import isa_score
from topicgrove.taxonomy.hyperbolic.space import Space

RANKS = (5, 10, 15, 20, 25, 50, 100, 150, 200, 250, 300, 500, 1000)


class Scorer(Protocol):
    """Terms are given in plain spelling."""

    @property
    def terms(self) -> pl.Series:
        """The vocabulary."""

    def __call__(self, narrower: pl.Series, broader: pl.Series) -> np.ndarray: ...


@dataclass(frozen=True)
class Lookup:
    terms: pl.Series
    matrix: sparse.csr_array

    def __call__(self, narrower: pl.Series, broader: pl.Series) -> np.ndarray:
        if narrower.is_empty():
            return np.zeros(0)
        return self.matrix[positions(narrower, self.terms), positions(broader, self.terms)]


def count_scorer(counts: PairCounts) -> Lookup:
    """c(x, y) / W."""
    matrix = counts.matrix()
    return Lookup(counts.terms, matrix / (matrix.sum() or 1))


def ppmi_scorer(counts: PairCounts) -> Lookup:
    """max(0, ln(c(x, y)·W / (c(x, ·)·c(·, y))))."""
    matrix = counts.matrix().tocoo()
    expected = matrix.sum(axis=1)[matrix.row] * matrix.sum(axis=0)[matrix.col]
    matrix.data = np.log(matrix.data * matrix.sum() / expected).clip(0)
    return Lookup(counts.terms, matrix.tocsr())


@dataclass(frozen=True)
class Smoothed:
    """A matrix's truncated SVD, which also scores pairs that were never seen."""

    terms: pl.Series
    matrix: sparse.csr_array
    axes: np.ndarray  # broader terms by right singular vectors, V: the truncation is M·V·Vᵀ

    @classmethod
    def of(cls, scorer: Lookup, rank: int) -> Self:
        matrix = scorer.matrix.astype(np.float32)
        used = np.flatnonzero(matrix.sum(axis=0))
        axes = np.zeros((matrix.shape[1], min(rank, len(used))), np.float32)
        if len(used):
            with threadpool_limits(1):
                found = randomized_svd(matrix[:, used], axes.shape[1], n_iter=5, transpose=True, random_state=0)
            axes[used] = found[2].T
        return cls(scorer.terms, matrix, axes)

    def truncated(self, rank: int) -> "Smoothed":
        return Smoothed(self.terms, self.matrix, np.ascontiguousarray(self.axes[:, :rank]))

    def __call__(self, narrower: pl.Series, broader: pl.Series) -> np.ndarray:
        rows, columns = positions(narrower, self.terms), positions(broader, self.terms)
        return np.einsum("ij,ij->i", self.matrix[rows] @ self.axes, self.axes[columns]).astype(np.float64)


@dataclass(frozen=True)
class Embedded:
    """The hyperbolic is-a score; 0 for a term without a point. Of terms spelt alike, the most general is taken."""

    space: Space

    @cached_property
    def _rows(self) -> pl.DataFrame:
        terms = pl.DataFrame({"term": self.space.terms, "norm": self.space.norms}).with_row_index()
        return terms.with_columns(plain(pl.col("term"))).sort("norm").unique("term", keep="first", maintain_order=True)

    @property
    def terms(self) -> pl.Series:
        return self._rows["term"]

    def __call__(self, narrower: pl.Series, broader: pl.Series) -> np.ndarray:
        rows = np.append(self._rows["index"].to_numpy().astype(np.int64), -1)
        x, y = rows[positions(narrower, self.terms)], rows[positions(broader, self.terms)]
        return np.where((x >= 0) & (y >= 0), isa_score(self.space.points[x], self.space.points[y]), 0.0)
