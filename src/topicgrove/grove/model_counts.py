"""The counts that a model sees: the corpus under the pruning mask, with no document heavy enough to take over."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse

from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.workers import Workers

# In training, a document counts for at most this many times the median one's tokens, though never under LEAST_CAP.
LONGEST = 20
LEAST_CAP = 200


def masked(counts: ShardedMatrix, terms: np.ndarray, workers: Workers, folder: Path | None = None) -> ShardedMatrix:
    """The columns `terms` of the counts, in `folder` or else in memory."""
    blocks = workers.map(lambda shard: shard.csr()[:, terms], counts.shards)
    return ShardedMatrix.gather(blocks, folder)


def lengths(counts: ShardedMatrix) -> np.ndarray:
    return np.concatenate([shard.csr().sum(axis=1) for shard in counts.shards])


def capped(counts: ShardedMatrix, folder: Path | None = None) -> ShardedMatrix:
    """The counts with every overlong row thinned evenly to the cap."""
    tokens = lengths(counts)
    cap = max(LONGEST * float(np.median(tokens[tokens > 0])), LEAST_CAP)
    if tokens.max() <= cap:
        return counts

    def blocks() -> Iterator[sparse.csr_array]:
        for shard in counts.shards:
            block = shard.csr().copy()
            for row in np.flatnonzero(tokens[shard.rows] > cap):
                entries = block.data[block.indptr[row] : block.indptr[row + 1]]
                # Rounding the running total keeps whole counts, which samplers need, and the row's sum.
                running = np.cumsum(entries, dtype=np.float64)
                entries[:] = np.diff(np.rint(running * (cap / running[-1])), prepend=0)
            block.eliminate_zeros()
            yield block

    return ShardedMatrix.gather(blocks(), folder)
