"""The local and global steps against a slow twin that follows the paper's formulas."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import digamma, logsumexp, softmax

from topicgrove.models.nhdp import updates
from topicgrove.models.nhdp.kernels import SELECTION_TOLERANCE
from topicgrove.models.nhdp.local import local_step
from topicgrove.models.nhdp.shape import Shape
from topicgrove.models.nhdp.updates import Updates
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.workers import Workers

PARENTS = np.array([-1, -1, -1, 0, 0, 0, 1, 1, 2, 3, 3, 4, 6, 6, 6, 9, 9])
ETA = 0.1


def sticks(siblings, sizes, concentration):
    """E ln of each sibling's weight, taken in the order given."""
    result, passed = {}, 0
    for place, node in enumerate(siblings):
        a, b = 1 + sizes[node], concentration + sum(sizes[later] for later in siblings[place + 1 :])
        result[node] = passed + digamma(a) - digamma(a + b)
        passed += digamma(b) - digamma(a + b)
    return result


def all_sticks(nodes, sizes, concentration):
    by_size = sorted(nodes, key=lambda node: -sizes[node])
    families = [[node for node in by_size if PARENTS[node] == parent] for parent in set(PARENTS[nodes])]
    return {node: x for family in families for node, x in sticks(family, sizes, concentration).items()}


def ancestors(node):
    return [] if PARENTS[node] < 0 else [PARENTS[node], *ancestors(PARENTS[node])]


def log_weights(nodes, counts):
    own = dict(zip(nodes, counts, strict=True))
    below = {node: sum(own[other] for other in nodes if node in ancestors(other)) for node in nodes}
    stick = all_sticks(nodes, {node: own[node] + below[node] for node in nodes}, 1)
    stop = {node: digamma(2 / 3 + own[node]) - digamma(2 + own[node] + below[node]) for node in nodes}
    go_on = {node: digamma(4 / 3 + below[node]) - digamma(2 + own[node] + below[node]) for node in nodes}
    return np.array([stick[i] + stop[i] + sum(stick[j] + go_on[j] for j in ancestors(i)) for i in nodes])


def slow_local_step(counts, log_topics, usage, most):
    popularity = all_sticks(list(range(len(PARENTS))), usage, 5)

    def fit(nodes):
        return logsumexp(log_topics[nodes] + log_weights(nodes, [0] * len(nodes))[:, None], axis=0) @ counts

    chosen = []
    while len(chosen) < most:
        candidates = [node for node, parent in enumerate(PARENTS) if node not in chosen and parent in [-1, *chosen]]
        chosen.append(max(candidates, key=lambda node: fit([*chosen, node]) + popularity[node]))
        if len(chosen) > 1 and abs(fit(chosen) / fit(chosen[:-1]) - 1) < SELECTION_TOLERANCE:
            break
    weights, held = np.zeros(len(chosen)), 0
    for _ in range(50):
        shared = softmax(log_topics[chosen] + weights[:, None], axis=0) * counts
        change, held = abs(shared.sum(axis=1) - held).sum(), shared.sum(axis=1)
        if change < 1e-3 * counts.sum():
            break
        weights = log_weights(chosen, held)
    return chosen, shared


@pytest.fixture
def problem():
    rng = np.random.default_rng(0)
    topics = rng.dirichlet(np.full(70, 0.2), len(PARENTS))
    counts = rng.multinomial(rng.integers(3, 400, 8), rng.dirichlet(np.full(len(PARENTS), 0.2), 8) @ topics)
    node_term = 300 * topics
    term_node = np.ascontiguousarray(2 * node_term.T, np.float32)
    usage = rng.uniform(1, 30, len(PARENTS))
    state = {"term_node": term_node, "decay": np.array(0.5), "totals": node_term.sum(axis=1), "usage": usage}
    return counts, ShardedMatrix.of(sparse.csr_array(counts)).shards[0], node_term, state


@pytest.mark.parametrize(("scale", "most"), [(1, 17), (100, 7)])
def test_the_local_step_matches_its_slow_twin(problem, scale, most):
    counts, shard, node_term, state = problem
    log_topics = digamma(scale * (node_term + ETA)) - digamma(scale * (node_term + ETA).sum(axis=1, keepdims=True))
    fast = local_step(shard, Updates(Shape(PARENTS), 8, ETA, scale, most, Workers(1)).topics(state), most)
    for row, document in enumerate(counts):
        chosen, shared = slow_local_step(document, log_topics, state["usage"], most)
        assert fast.doc_nodes[row].tolist() == chosen + [-1] * (most - len(chosen))
        entries = fast.entry_counts[shard.indptr[row] : shard.indptr[row + 1], : len(chosen)]
        assert entries == pytest.approx(shared.T[document > 0], rel=1e-3, abs=1e-4)
        assert fast.doc_counts[row, : len(chosen)] == pytest.approx(shared.sum(axis=1), rel=1e-3, abs=1e-4)


@pytest.mark.parametrize("smallest_decay", [1e-12, 1])
def test_the_global_step_blends_the_scaled_batch_into_the_tree(problem, monkeypatch, smallest_decay):
    monkeypatch.setattr(updates, "SMALLEST_DECAY", smallest_decay)
    counts, shard, node_term, state = problem
    log_topics = digamma(node_term + ETA) - digamma((node_term + ETA).sum(axis=1, keepdims=True))
    rho = 5**-updates.FORGETTING
    blended, usage = (1 - rho) * node_term, (1 - rho) * state["usage"]
    for document in counts:
        chosen, shared = slow_local_step(document, log_topics, state["usage"], 6)
        blended[chosen] += rho * 80 / 8 * shared
        usage[chosen] += rho * 80 / 8

    stepper = Updates(Shape(PARENTS), 80, ETA, 1, 6, Workers(1))
    stepper.step(state, [shard], 3)
    assert state["usage"] == pytest.approx(usage)
    assert state["totals"] == pytest.approx(blended.sum(axis=1), rel=1e-3)
    kept, means = np.array([0, 1, 3, 6, 14]), (blended + ETA) / (blended + ETA).sum(axis=1, keepdims=True)
    assert pytest.approx(means[kept], rel=2e-3) == stepper.posterior_means(state, kept).T
