"""Shares from a document's point, blended with those that its words give."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from topicgrove.models.lanes import padded
from topicgrove.models.products import times
from topicgrove.models.start.clusters import membership
from topicgrove.models.start.vectors import unit
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.workers import Workers

# A topic's share follows its size times exp(SHARPNESS × its cosine), and is dropped under this part of the largest.
SHARPNESS = 15.0
NEGLIGIBLE = 0.02
# The words' part in the blend. Within one language they tell the subject better than points do; across languages,
# points agree better between translations. A document of so few tokens gives its words half of that part.
WORDS_ALONE, WORDS_JOINED = 0.75, 0.4
FEW_TOKENS = 5.0


@dataclass(frozen=True)
class Compass:
    topics: np.ndarray  # those of the model in which documents with points live
    centres: np.ndarray  # (dimensions, those topics)
    sizes: np.ndarray
    words: np.ndarray  # (1,): their part

    @classmethod
    def of(cls, points: np.ndarray, homes: np.ndarray, *, is_joined: bool) -> Self:
        rows = np.flatnonzero((homes >= 0) & points.any(axis=1))
        topics, places, sizes = np.unique(homes[rows], return_inverse=True, return_counts=True)
        words = np.array([WORDS_JOINED if is_joined else WORDS_ALONE])
        return cls(topics, unit(membership(places) @ points[rows]).T, sizes.astype(np.float32), words)

    def blended(
        self, shares: np.ndarray, tokens: np.ndarray, points: np.ndarray, lineage: sparse.csr_array
    ) -> np.ndarray:
        """A row without a point keeps its `shares`, and one without shares goes by its point alone."""
        if not len(self.topics):
            return shares
        # The kernel adds in the same order whatever the number of rows; BLAS does not.
        cosines = times(ShardedMatrix.of(points), padded(self.centres), Workers(1))[:, : len(self.topics)]
        pull = self.sizes * np.exp(np.float32(SHARPNESS) * cosines)
        pull[pull < NEGLIGIBLE * pull.max(axis=1, keepdims=True)] = 0
        pull /= np.cumsum(pull, axis=1)[:, -1:]
        words = np.where(points.any(axis=1), self.words * tokens / (tokens + FEW_TOKENS) * shares.any(axis=1), 1)
        words = words.astype(np.float32)[:, None]
        return words * shares + (1 - words) * (lineage[:, self.topics] @ pull.T).T
