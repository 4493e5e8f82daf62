"""What the documents that live in each topic say about it: which terms mark it, and which documents tell it best."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topicgrove.shards.matrix import Shard, ShardedMatrix
from topicgrove.shards.workers import Workers

TELLING = 10


@dataclass(frozen=True)
class Evidence:
    members: sparse.csc_array  # (topics, documents): 1 where the document lives in or under the topic
    counts: ShardedMatrix
    workers: Workers

    def holding(self) -> sparse.csr_array:
        """(topics, terms): how many of the topic's documents hold the term."""
        blocks = self.workers.map(
            lambda shard: self.members[:, shard.rows].tocsr() @ _present(shard), self.counts.shards
        )
        return sum(blocks, sparse.csr_array((self.members.shape[0], self.counts.n_columns), dtype=np.float32))

    def telling(self, marks: sparse.csr_array, shares: ShardedMatrix) -> list[list[int]]:
        """Each topic's documents that hold most of it and of its `marks`, (topics, terms), for their length."""

        def scores(shard: Shard) -> sparse.csr_array:
            own = shares.shard(shard.rows.start, shard.rows.stop).csr() * self.members[:, shard.rows].T
            # Neither a two-word stub nor a list of everything is a good example.
            brevity = (1 / np.sqrt(np.diff(shard.indptr) + 20.0))[:, None]
            return sparse.csr_array(((_present(shard) @ marks.T) * own + own * 1e-6) * brevity)

        table = sparse.vstack(list(self.workers.map(scores, self.counts.shards))).tocsc()
        best = []
        for start, stop in zip(table.indptr, table.indptr[1:], strict=False):
            # Copies of one text score alike, so only the first of each score is shown.
            firsts = np.unique(-table.data[start:stop], return_index=True)[1]
            best.append(table.indices[start:stop][firsts[:TELLING]].tolist())
        return best


def _present(shard: Shard) -> sparse.csr_array:
    return shard.csr().sign()
