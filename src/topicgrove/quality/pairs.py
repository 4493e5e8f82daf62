"""The pairs of terms that a measure asks about, and what follows from how often they occur together."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from topicgrove.quality.lists import NO_TERM

EPSILON = 1e-12
LOWEST_LOG = float(np.log(EPSILON))


@dataclass(frozen=True)
class Together:
    """For each pair, the shares of documents that hold its first term, its second, and both.

    A pair with a term that no document holds gets the lowest score of each measure.
    """

    first: np.ndarray
    second: np.ndarray
    both: np.ndarray

    def log_conditional(self) -> np.ndarray:
        """ln p(second | first)."""
        return np.log((self.both + EPSILON) / np.where(self.held, self.first, 1))

    def pmi(self) -> np.ndarray:
        return np.log((self.both + EPSILON) / np.where(self.held, self.first * self.second, 1))

    def npmi(self) -> np.ndarray:
        """From -1 to 1, which is the score of terms that are never apart."""
        return np.where(self.both < 1, self.pmi() / -np.log(self.both + EPSILON), 1.0)

    @property
    def held(self) -> np.ndarray:
        return (self.first > 0) & (self.second > 0)


@dataclass(frozen=True)
class Pairs:
    """Distinct pairs of distinct terms, with terms numbered by their place in `columns`."""

    columns: np.ndarray
    low: np.ndarray
    high: np.ndarray
    first: np.ndarray  # the pairs as they were asked for
    second: np.ndarray
    position: np.ndarray  # of each asked pair among the distinct ones; -1 if it is one term twice

    @classmethod
    def of(cls, first: np.ndarray, second: np.ndarray) -> Self:
        columns = np.union1d(first, second)
        first, second = np.broadcast_arrays(np.searchsorted(columns, first), np.searchsorted(columns, second))
        apart = first != second
        keys = np.minimum(first, second)[apart] * len(columns) + np.maximum(first, second)[apart]
        position = np.full(first.shape, -1)
        keys, position[apart] = np.unique(keys, return_inverse=True)
        low, high = np.divmod(keys, max(len(columns), 1))
        return cls(columns, low, high, first, second, position)

    def places(self, n_columns: int) -> np.ndarray:
        """Each column's place, or -1. One more entry, the last, answers for `NO_TERM`."""
        places = np.full(n_columns + 1, -1, np.int32)
        real = (self.columns != NO_TERM) & (self.columns < n_columns)
        places[self.columns[real]] = np.flatnonzero(real)
        return places

    def listed_under(self, owners: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each term's partners in CSR form, and where each of the given pairs went."""
        order = np.argsort(owners, kind="stable")
        starts = np.searchsorted(owners[order], np.arange(len(self.columns) + 1))
        return starts, others[order].astype(np.int32), np.argsort(order)

    def shares(self, alone: np.ndarray, both: np.ndarray, n_documents: float) -> Together:
        first, second = alone[self.first], alone[self.second]
        both = np.where(self.position < 0, first, np.append(both, 0)[self.position])
        return Together(first / n_documents, second / n_documents, both / n_documents)
