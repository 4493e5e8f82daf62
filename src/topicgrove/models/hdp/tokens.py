"""Counts spelled out as the single tokens that a Gibbs sampler assigns to topics."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import sparse

from topicgrove.jit import kernel

# A part is the unit of parallel work. Its bounds follow the data alone, so any number of threads gives one result.
MOST_IN_PART = 2**20
FEWEST_IN_PART = 2**15
USUAL_PARTS = 8


@dataclass(frozen=True)
class Groups:
    """Tokens that lie group after group: by document, or by term."""

    starts: np.ndarray  # (groups + 1,) int64
    labels: np.ndarray  # (tokens,) int32: by document, a token's term; by term, its place in the order by document
    weights: np.ndarray  # (tokens,) float32

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def parts(self) -> list[tuple[slice, "Groups"]]:
        """Runs of whole groups with about as many tokens each, and where their tokens lie."""
        n_tokens = len(self.labels)
        n_parts = max(-(-n_tokens // MOST_IN_PART), min(USUAL_PARTS, n_tokens // FEWEST_IN_PART), 1)
        bounds = np.unique([*np.searchsorted(self.starts, np.arange(n_parts) * n_tokens // n_parts), len(self)])
        parts = []
        for first, last in pairwise(bounds):
            span = slice(self.starts[first], self.starts[last])
            starts = self.starts[first : last + 1] - span.start
            parts.append((span, Groups(starts, self.labels[span], self.weights[span])))
        return parts


@dataclass(frozen=True)
class Tokens:
    """The same tokens in two orders. Their weights are positive, and 1 on average."""

    by_document: Groups
    by_term: Groups
    lengths: np.ndarray  # the total weight of each document that has tokens
    unit: float  # the mean weight of a token before scaling

    @classmethod
    def of(cls, counts: sparse.csr_array, weights: np.ndarray) -> Self:
        """`weights` has one number for each entry. A count of 2.5 becomes three tokens that share its weight."""
        repeats = np.where(weights > 0, np.ceil(counts.data), 0).astype(np.int32)
        starts = np.append(0, np.cumsum(repeats, dtype=np.int64))[counts.indptr]
        terms = np.repeat(counts.indices.astype(np.int32, copy=False), repeats)
        weights = np.repeat((weights * counts.data / np.maximum(repeats, 1)).astype(np.float32), repeats)
        unit = float(weights.mean(dtype=np.float64))
        weights /= unit

        term_starts = np.append(0, np.cumsum(np.bincount(counts.indices, repeats, counts.shape[1]))).astype(np.int64)
        places = np.empty(len(terms), np.int32)
        _sort_by_term(terms, term_starts.copy(), places)
        lengths = np.add.reduceat(weights, np.unique(starts)[:-1]).astype(np.float64)
        return cls(Groups(starts, terms, weights), Groups(term_starts, places, weights[places]), lengths, unit)

    def __len__(self) -> int:
        return len(self.by_document.labels)

    @property
    def n_terms(self) -> int:
        return len(self.by_term)


@kernel
def _sort_by_term(terms: np.ndarray, next_free: np.ndarray, places: np.ndarray) -> None:
    for token in range(len(terms)):
        places[next_free[terms[token]]] = token
        next_free[terms[token]] += 1
