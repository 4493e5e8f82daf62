"""The state that the chain starts from."""

import numpy as np
from scipy import sparse

from topicgrove.models.hdp import sticks
from topicgrove.models.hdp.chain import Chain
from topicgrove.models.start.clusters import membership
from topicgrove.models.start.tree import Start, graph_start
from topicgrove.models.training import State
from topicgrove.shards.matrix import ShardedMatrix

# A start in which each document has one topic would draw α near 0, and the chain would be slow to leave it. So the
# first sweeps hold α high, with equal weights β.
WARM_SWEEPS = 5
WARM_ALPHA = 20.0


def clustered(counts: ShardedMatrix, n_topics: int, chain: Chain) -> np.ndarray:
    """Every token in its document's cluster. A document outside the clustered sample joins its likeliest."""
    start = graph_start(counts, [n_topics], chain.seed, chain.workers)
    homes = np.zeros(counts.n_rows, np.uint16)
    if len(start.rows) < counts.n_rows:
        homes[:] = _likeliest(membership(start.leaves) @ counts.take(start.rows), counts, chain)
    homes[start.rows] = start.leaves
    return np.repeat(homes, np.diff(chain.tokens.by_document.starts))


def carried_over(
    start: Start, started_on: ShardedMatrix, counts: ShardedMatrix, n_slots: int, chain: Chain
) -> np.ndarray:
    """Every token in its document's likeliest of the given clusters, or of the largest if they are too many."""
    largest = np.argsort(-np.bincount(start.leaves), kind="stable")[:n_slots]
    cluster_term = (membership(start.leaves) @ started_on.take(start.rows)).tocsr()[largest]
    homes = _likeliest(cluster_term, counts, chain).astype(np.uint16)
    return np.repeat(homes, np.diff(chain.tokens.by_document.starts))


def _likeliest(cluster_term: sparse.sparray, counts: ShardedMatrix, chain: Chain) -> np.ndarray:
    term_topic = cluster_term.T.toarray(order="C") + chain.eta
    term_topic = np.log(term_topic / term_topic.sum(axis=0))
    return np.concatenate(list(chain.workers.map(lambda s: (s.csr() @ term_topic).argmax(1), counts.shards)))


def warmed(assigned: np.ndarray, n_slots: int, chain: Chain, rng: np.random.Generator) -> State:
    """A whole state, from the tokens' first topics."""
    used = np.bincount(assigned, minlength=n_slots) > 0
    for _ in range(WARM_SWEEPS):
        assigned, tables, _ = chain.reassign(assigned, WARM_ALPHA * used / used.sum(), rng)
    gamma = used.sum() / np.log1p(tables.sum())
    weights = sticks.draw_weights(tables, gamma, rng)
    return {"assigned": assigned, "weights": weights, "concentrations": np.array([WARM_ALPHA, gamma])}
