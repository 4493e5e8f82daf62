"""The E step on a shard, for training and for new documents alike."""

from dataclasses import dataclass

import numpy as np

from topicgrove.models.artm.kernels import update_documents
from topicgrove.models.lanes import padded_zeros
from topicgrove.shards.matrix import Shard


@dataclass(frozen=True)
class SharePrior:
    """n_td + r_td = scale_t n_td + fixed_t + per_token_t n_d. Each array is (topics,), padded to lanes."""

    scale: np.ndarray
    fixed: np.ndarray
    per_token: np.ndarray

    def offsets(self, shard: Shard) -> np.ndarray:
        """The part that does not depend on n_td: one row for all documents, or one for each."""
        if not self.per_token.any():
            return np.array(self.fixed[None])
        return self.fixed + shard.csr().sum(axis=1)[:, None] * self.per_token


@dataclass(frozen=True)
class Expectation:
    doc_topic: np.ndarray  # θ after the last round
    before: np.ndarray  # θ before the last round
    probability: np.ndarray  # p(w|d) of each entry, under `before`


def expect(
    shard: Shard,
    term_topic: np.ndarray,
    scale: np.ndarray,
    offsets: np.ndarray,
    rounds: int,
    start: np.ndarray | None = None,
) -> Expectation:
    """Iterate each document's shares with the topics fixed, from `start` or else from equal shares."""
    before, updated = (padded_zeros(shard.n_rows, term_topic.shape[1]) for _ in range(2))
    before[:] = 1 / term_topic.shape[1] if start is None else start
    probability = np.empty(len(shard.data), np.float32)
    entries = shard.indptr, shard.indices, shard.data
    update_documents(*entries, term_topic, np.array(scale), offsets, rounds, before, updated, probability)
    return Expectation(updated, before, probability)
