"""How often given pairs of terms occur together in documents.

Only the pairs asked for are counted, a shard at a time, so memory follows the topics and not the collection.
"""

from typing import Any

import numpy as np

from topicgrove.errors import InputError
from topicgrove.jit import kernel
from topicgrove.quality.pairs import Pairs, Together
from topicgrove.quality.windows import Windows, in_windows
from topicgrove.shards.matrix import Shard, ShardedMatrix
from topicgrove.shards.workers import Workers

_BYTES, _ODD_BITS, _LOW_PAIRS, _LOW_HALVES = (np.uint64(0x0101010101010101 * byte) for byte in (0x01, 0x55, 0x33, 0x0F))


def together(first: np.ndarray, second: np.ndarray, reference: Any, workers: Workers) -> Together:
    """Count the pairs of columns that `first` and `second` broadcast to, in a count matrix or in `Windows`."""
    pairs = Pairs.of(first, second)
    if isinstance(reference, Windows):
        return in_windows(pairs, reference, workers)
    counts = counts_of(reference)
    places = pairs.places(counts.n_columns)

    def count(shard: Shard) -> np.ndarray:
        # A bit for each term and document. The last row, at place -1, takes the terms that are not asked about.
        bits = np.zeros((len(pairs.columns) + 1, -(-shard.n_rows // 64)), np.uint64)
        both = np.zeros(len(pairs.low))
        _count_shared(shard.indptr, shard.indices, places, pairs.low, pairs.high, bits, both)
        return np.append(np.bitwise_count(bits[:-1]).sum(axis=1), both)

    alone, both = np.split(sum(workers.map(count, counts.shards), np.zeros(1)), [len(pairs.columns)])
    return pairs.shares(alone, both, counts.n_rows)


def together_by_tfidf(first: np.ndarray, second: np.ndarray, counts: Any, workers: Workers) -> Together:
    """As `together`, but a term counts (½ + ½·count / the document's largest count) · ln(D / D(term))."""
    pairs, counts = Pairs.of(first, second), counts_of(counts)
    places, idf = pairs.places(counts.n_columns), np.log(counts.n_rows / np.maximum(counts.document_frequency, 1))
    starts, partners, moved = pairs.listed_under(pairs.high, pairs.low)

    def count(shard: Shard) -> np.ndarray:
        lengths = np.diff(shard.indptr)
        largest = np.repeat(np.maximum.reduceat(shard.data, shard.indptr[:-1][lengths > 0]), lengths[lengths > 0])
        weights = (0.5 + 0.5 * shard.data / largest) * idf[shard.indices]
        sums, present = np.zeros(len(pairs.columns) + len(partners)), np.zeros(len(pairs.columns))
        alone, both = np.split(sums, [len(present)])
        _add_products(shard.indptr, places[shard.indices], weights, starts, partners, present, alone, both)
        return sums

    alone, both = np.split(sum(workers.map(count, counts.shards), np.zeros(1)), [len(pairs.columns)])
    return pairs.shares(alone, both[moved], counts.n_rows)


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


@kernel
def _count_shared(
    indptr: np.ndarray,
    indices: np.ndarray,
    places: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    bits: np.ndarray,
    both: np.ndarray,
) -> None:
    for row in range(len(indptr) - 1):
        for entry in range(indptr[row], indptr[row + 1]):
            bits[places[indices[entry]], row >> 6] |= np.uint64(1) << np.uint64(row & 63)
    for pair in range(len(both)):
        total = np.uint64(0)
        for word in range(bits.shape[1]):
            # The bits that are set, added up in twos, fours and bytes: Numba has no bitwise_count.
            shared = bits[low[pair], word] & bits[high[pair], word]
            shared -= (shared >> np.uint64(1)) & _ODD_BITS
            shared = (shared & _LOW_PAIRS) + ((shared >> np.uint64(2)) & _LOW_PAIRS)
            total += (((shared + (shared >> np.uint64(4))) & _LOW_HALVES) * _BYTES) >> np.uint64(56)
        both[pair] = total


@kernel
def _add_products(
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
