"""The counts n_wt from which EM sets out."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from topicgrove.models.artm.modalities import Modalities
from topicgrove.models.base import Job
from topicgrove.models.start.clusters import membership

# Every term begins with this count in every topic, because EM never leaves a zero.
SMOOTHING = 0.05
# The part of a seeded topic's first counts that goes to its seed words.
SEEDED_SHARE = 0.5


def from_clusters(job: Job, modalities: Modalities, clusters: np.ndarray) -> np.ndarray:
    """(terms, clusters): the counts of each cluster's documents. Documents of cluster -1 are left out."""
    result = np.full((job.counts.n_columns, clusters.max() + 1), SMOOTHING, np.float32)
    for shard in job.counts.shards:
        members = membership(clusters[shard.rows] + 1)[1:]
        sums = (members @ modalities.apply(job.weights.apply(shard)).csr()).tocoo()
        result[sums.col, sums.row] += sums.data
    return result


def at_random(job: Job, n_topics: int) -> np.ndarray:
    guess = 1 - np.random.default_rng([job.seed, n_topics]).random((job.counts.n_columns, n_topics), np.float32)
    return guess * (job.counts.column_totals.sum() / guess.sum()).astype(np.float32)


def with_background(job: Job, term_counts: np.ndarray, n_background: int) -> np.ndarray:
    """Append topics that begin as the collection's word frequencies, each a little different."""
    if not n_background:
        return term_counts
    noise = np.random.default_rng(job.seed).uniform(0.9, 1.1, (len(term_counts), n_background))
    return np.hstack([term_counts, job.counts.column_totals[:, None] * noise / term_counts.shape[1]], dtype=np.float32)


def seed_order(term_counts: np.ndarray, seeds: Mapping[int, Sequence[int]]) -> np.ndarray:
    """An order of the topics that puts in each seeded position the topic that holds most of its seed words."""
    share = term_counts / term_counts.sum(axis=1, keepdims=True)
    affinity = np.zeros((term_counts.shape[1],) * 2)
    for topic, columns in seeds.items():
        affinity[topic] = share[list(columns)].sum(axis=0)
    return linear_sum_assignment(affinity, maximize=True)[1]


def plant_seeds(term_counts: np.ndarray, seeds: Mapping[int, Sequence[int]]) -> None:
    for topic, columns in seeds.items():
        term_counts[list(columns), topic] += term_counts[:, topic].sum() * SEEDED_SHARE / max(len(columns), 1)
