"""How often given pairs of terms occur together: in documents, or in windows that slide over them.

Only the pairs asked for are counted, a shard at a time, so memory follows the topics and not the collection.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from topicgrove.errors import InputError
from topicgrove.jit import kernel
from topicgrove.quality.lists import NO_TERM
from topicgrove.quality.sequences import Sequences
from topicgrove.shards.matrix import Shard, ShardedMatrix
from topicgrove.shards.workers import Workers

EPSILON = 1e-12
LOWEST_LOG = float(np.log(EPSILON))


@dataclass(frozen=True)
class Windows:
    """Every run of `size` terms in `texts` counts as a document; a shorter text is one window.

    `texts` may be a stream of `Sequences`, which is read once a measurement. gensim drops a term from the window as
    soon as one copy of it leaves, even if another is still inside. So does this, so that published values can be
    compared, unless it is `exact`.
    """

    texts: Sequences | Iterable[Sequences]
    size: int
    exact: bool = False

    def __post_init__(self) -> None:
        if self.size < 2:
            raise InputError(f"A window of {self.size} terms holds no pair. Give 2 or more: 10 and 110 are usual.")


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


def together(first: np.ndarray, second: np.ndarray, reference: Any, workers: Workers) -> Together:
    """Count the pairs of columns that `first` and `second` broadcast to, in a count matrix or in `Windows`."""
    if isinstance(reference, Windows):
        return _in_windows(_Pairs.of(first, second), reference, workers)
    return _in_documents(_Pairs.of(first, second), counts_of(reference), lambda s: np.ones_like(s.data), workers)


def together_by_tfidf(first: np.ndarray, second: np.ndarray, counts: Any, workers: Workers) -> Together:
    """As `together`, but a term counts (½ + ½·count / the document's largest count) · ln(D / D(term))."""
    counts = counts_of(counts)
    idf = np.log(counts.n_rows / np.maximum(counts.document_frequency, 1))

    def tfidf(shard: Shard) -> np.ndarray:
        lengths = np.diff(shard.indptr)
        largest = np.repeat(np.maximum.reduceat(shard.data, shard.indptr[:-1][lengths > 0]), lengths[lengths > 0])
        return ((0.5 + 0.5 * shard.data / largest) * idf[shard.indices]).astype(np.float32)

    return _in_documents(_Pairs.of(first, second), counts, tfidf, workers)


def counts_of(counts: Any) -> ShardedMatrix:
    """A user's matrix of documents by terms, checked."""
    if not isinstance(counts, ShardedMatrix):
        if len(getattr(counts, "shape", ())) != 2:
            raise InputError("This measure needs a matrix of counts, with a row per document and a column per term.")
        counts = ShardedMatrix.of(counts)
        if not (np.isfinite(counts.data) & (counts.data > 0)).all():
            raise InputError("The counts hold negative or missing values. Give how often each document has each term.")
    if not len(counts.data):
        raise InputError("The documents hold none of the topics' terms. Check their language and their text column.")
    return counts


@dataclass(frozen=True)
class _Pairs:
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


def _in_documents(
    pairs: _Pairs, counts: ShardedMatrix, weigh: Callable[[Shard], np.ndarray], workers: Workers
) -> Together:
    places = pairs.places(counts.n_columns)
    # A pair is looked up from its rarer term, which is many times less work than from either.
    frequency = np.append(counts.document_frequency, 0)[np.minimum(pairs.columns, counts.n_columns)]
    low_owns = frequency[pairs.low] <= frequency[pairs.high]
    owners, others = np.where(low_owns, pairs.low, pairs.high), np.where(low_owns, pairs.high, pairs.low)
    starts, partners, moved = pairs.listed_under(owners, others)

    def count(shard: Shard) -> np.ndarray:
        sums, present = np.zeros(len(pairs.columns) + len(partners)), np.zeros(len(pairs.columns))
        alone, both = np.split(sums, [len(present)])
        _add_documents(shard.indptr, places[shard.indices], weigh(shard), starts, partners, present, alone, both)
        return sums

    alone, both = np.split(sum(workers.map(count, counts.shards), np.zeros(1)), [len(pairs.columns)])
    return pairs.shares(alone, both[moved], counts.n_rows)


@kernel
def _add_documents(
    indptr: np.ndarray,
    terms: np.ndarray,
    weights: np.ndarray,
    starts: np.ndarray,
    partners: np.ndarray,
    present: np.ndarray,
    alone: np.ndarray,
    both: np.ndarray,
) -> None:
    for row in range(len(indptr) - 1):
        for entry in range(indptr[row], indptr[row + 1]):
            if terms[entry] >= 0:
                present[terms[entry]] = weights[entry]
        for entry in range(indptr[row], indptr[row + 1]):
            term = terms[entry]
            if term >= 0:
                weight = present[term]
                alone[term] += weight
                for pair in range(np.uint64(starts[term]), np.uint64(starts[term + 1])):
                    both[pair] += weight * present[np.uint32(partners[pair])]
        for entry in range(indptr[row], indptr[row + 1]):
            if terms[entry] >= 0:
                present[terms[entry]] = 0


def _in_windows(pairs: _Pairs, windows: Windows, workers: Workers) -> Together:
    # A pair is listed under both terms, and counted by whichever leaves the window first.
    starts, partners, moved = pairs.listed_under(np.append(pairs.low, pairs.high), np.append(pairs.high, pairs.low))
    n_terms, beyond = len(pairs.columns), int(pairs.columns.max(initial=0)) + 1
    places = pairs.places(beyond)

    def count(texts: Sequences) -> np.ndarray:
        sums = np.zeros(1 + n_terms + len(partners), np.int64)
        sums[0] = np.maximum(np.diff(texts.bounds) - windows.size + 1, 1).sum()
        terms, (alone, both) = places[np.minimum(texts.terms, beyond)], np.split(sums[1:], [n_terms])
        since, copies = np.full(n_terms, _ABSENT), np.zeros(n_terms, np.int64)
        _add_windows(texts.bounds, terms, windows.size, windows.exact, starts, partners, since, copies, alone, both)
        return sums

    blocks = [windows.texts] if isinstance(windows.texts, Sequences) else windows.texts
    sums = sum(workers.map(count, (shard for block in blocks for shard in block.shards())), np.zeros(1, np.int64))
    if not sums[0]:
        raise InputError("There are no texts to slide a window over. A generator of texts can be read only once.")
    alone, both = np.split(sums[1:], [n_terms])
    return pairs.shares(alone, both[moved].reshape(2, -1).sum(axis=0), sums[0])


_ABSENT = np.int64(2**62)


@kernel
def _add_windows(
    bounds: np.ndarray,
    terms: np.ndarray,
    size: int,
    exact: bool,
    starts: np.ndarray,
    partners: np.ndarray,
    since: np.ndarray,
    copies: np.ndarray,
    alone: np.ndarray,
    both: np.ndarray,
) -> None:
    """Note the window `since` which each term has been present, and count its whole stay when it leaves."""
    for text in range(len(bounds) - 1):
        first, length = bounds[text], bounds[text + 1] - bounds[text]
        width = min(size, length)
        n_windows = length - width + 1
        for step in range(length + width):
            window = min(max(step - width + 1, 0), n_windows)
            leaving = terms[first + step - width] if step >= width else -1
            if leaving >= 0:
                copies[leaving] -= 1
                began = since[leaving]
                if began != _ABSENT and (copies[leaving] == 0 or not exact):
                    since[leaving] = _ABSENT
                    alone[leaving] += window - began
                    for pair in range(np.uint64(starts[leaving]), np.uint64(starts[leaving + 1])):
                        both[pair] += max(window - max(began, since[np.uint32(partners[pair])]), 0)
            entering = terms[first + step] if step < length else -1
            if entering >= 0:
                copies[entering] += 1
                since[entering] = min(since[entering], window)
