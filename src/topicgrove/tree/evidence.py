"""What the documents that live in each topic say about it: which terms mark it, and which documents tell it best."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from topicgrove.shards.matrix import Shard, ShardedMatrix
from topicgrove.shards.workers import Workers

TELLING = 10
# In a larger collection, a home is spoken for by some of its documents: its part of so many, and at least FEWEST_HEARD.
MOST_HEARD = 100_000
FEWEST_HEARD = 50
# A term's weight in a document is its count and its idf, raised to these powers. Chosen by reading names.
COUNT_POWER = 0.9
RARITY_POWER = 0.35


@dataclass(frozen=True)
class Evidence:
    members: sparse.csc_array  # (topics, documents): 1 where the document lives in or under the topic
    counts: ShardedMatrix
    workers: Workers

    def prominence(self) -> sparse.csr_array:
        """(topics, terms): the term's prominence, summed over the topic's documents.

        In a document, the term of highest weight has prominence 1 and the others have less in proportion. Mere presence
        would favour the fixed wording of templates, which stands once in every document of a kind.
        """
        rarity = np.log((self.counts.n_rows + 1) / np.maximum(self.counts.document_frequency, 1)) ** RARITY_POWER
        members, counts = self._heard()

        def summed(shard: Shard) -> sparse.csr_array:
            weights = replace(shard, data=shard.data**COUNT_POWER * rarity.astype(np.float32)[shard.indices]).csr()
            highest = np.maximum(weights.max(axis=1).toarray(), np.float32(1e-30))
            return (members[:, shard.rows] * (1 / highest)).tocsr() @ weights

        nothing = sparse.csr_array((self.members.shape[0], self.counts.n_columns), dtype=np.float32)
        return sum(self.workers.map(summed, counts.shards), nothing)

    def _heard(self) -> tuple[sparse.csc_array, ShardedMatrix]:
        """The members and their counts. In a sample, a member weighs as many documents as it speaks for."""
        rows = np.flatnonzero(np.diff(self.members.indptr))
        if len(rows) <= MOST_HEARD:
            return self.members, self.counts
        homes = np.maximum.reduceat(self.members.indices, self.members.indptr[rows])  # parents come first
        sizes = np.bincount(homes)
        heard = np.minimum(sizes, max(MOST_HEARD // int(np.count_nonzero(sizes)), FEWEST_HEARD))
        chosen, weights = drawn(homes, heard)
        members = sparse.csc_array(self.members[:, rows[chosen]] * weights)
        return members, ShardedMatrix.of(self.counts.take(rows[chosen]))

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


def drawn(homes: np.ndarray, heard: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places, ascending, of `heard` random documents from each home; and how many each one speaks for."""
    sizes, order = np.bincount(homes), np.lexsort((np.random.default_rng(0).random(len(homes)), homes))
    ranks = np.arange(len(homes)) - (np.cumsum(sizes) - sizes)[homes[order]]
    chosen = np.sort(order[ranks < heard[homes[order]]])
    return chosen, (sizes[homes[chosen]] / heard[homes[chosen]]).astype(np.float32)


def _present(shard: Shard) -> sparse.csr_array:
    return shard.csr().sign()
