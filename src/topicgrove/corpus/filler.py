"""A collection's filler: frequent words that say nothing about what else a document holds."""

import numpy as np

from topicgrove.shards.matrix import ShardedMatrix


def find_filler(counts: ShardedMatrix, rows: np.ndarray, ids: np.ndarray) -> np.ndarray:
    return np.zeros(len(ids), bool)
