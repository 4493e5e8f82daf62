"""The sampler against the HDP posterior of a corpus small enough to enumerate."""

from collections import Counter
from functools import cache, partial
from itertools import product
from math import factorial, prod

import numpy as np
import pytest
from scipy import integrate, sparse, special, stats

from topicgrove.models.hdp import sticks
from topicgrove.models.hdp.chain import Chain
from topicgrove.models.hdp.moves import Moves
from topicgrove.models.hdp.tokens import Tokens
from topicgrove.shards.workers import Workers

# Each token's document and term. Moves alone mix slowly, so they get the smaller corpus.
FOUR = np.array([[0, 0, 0, 1], [0, 0, 1, 1]])
THREE = FOUR[:, 1:]
ETA = 0.3
STIRLING = {(1, 1): 1, (2, 1): 1, (2, 2): 1, (3, 1): 2, (3, 2): 3, (3, 3): 1}


def tokens(corpus):
    counts = sparse.csr_array((np.ones(corpus.shape[1], np.float32), corpus))
    return Tokens.of(counts, np.ones(counts.nnz, np.float32))


def partition(topics):
    names = {}
    return tuple(names.setdefault(topic, len(names)) for topic in topics)


def alpha_factor(alpha, n_tables, *lengths):
    return alpha**n_tables / special.poch(alpha, lengths).prod()


def gamma_factor(gamma, n_topics, n_tables):
    return gamma**n_topics / special.poch(gamma, n_tables)


def averaged(factor, prior):
    density = stats.gamma(prior[0], scale=1 / prior[1]).pdf
    return cache(lambda *counts: integrate.quad(lambda x: factor(x, *counts) * density(x), 0, np.inf)[0])


def posterior(corpus, of_alpha, of_gamma):
    """Every partition's probability, summed over the seatings of the Chinese restaurant franchise."""
    (documents, terms), joint = corpus, {}
    for topics in {partition(topics) for topics in product(range(4), repeat=len(terms))}:
        n_topics, cells = max(topics) + 1, Counter(zip(documents, topics, strict=True))
        prior = 0
        for tables in product(*(range(1, n + 1) for n in cells.values())):
            by_topic = np.bincount([topic for _, topic in cells], tables).astype(int)
            ways = prod(STIRLING[pair] for pair in zip(cells.values(), tables, strict=True))
            ways *= prod(factorial(m - 1) for m in by_topic)
            prior += ways * of_alpha(sum(tables), *np.bincount(documents)) * of_gamma(n_topics, sum(tables))
        counts = np.zeros((n_topics, 2))
        np.add.at(counts, (list(topics), terms), 1)
        joint[topics] = prior * special.poch(ETA, counts).prod() / special.poch(2 * ETA, counts.sum(axis=1)).prod()
    return {topics: p / sum(joint.values()) for topics, p in joint.items()}


def distance(visits, exact):
    """Total variation."""
    return sum(abs(visits[topics] / visits.total() - p) for topics, p in exact.items()) / 2


def sweep_distance(n_sweeps, attempts):
    chain = Chain(tokens(FOUR), ETA, True, attempts, burn_in=0, seed=0, workers=Workers(1))
    state = {"assigned": np.zeros(4, np.uint16), "weights": np.eye(200)[0] / 2, "concentrations": np.ones(2)}
    visits = Counter()
    for iteration in range(n_sweeps):
        chain.step(state, iteration)
        visits[partition(state["assigned"])] += 1
    exact = posterior(FOUR, averaged(alpha_factor, sticks.ALPHA_PRIOR), averaged(gamma_factor, sticks.GAMMA_PRIOR))
    return distance(visits, exact)


def move_distance(n_moves, alpha=4.0, gamma=2.0):
    rng, assigned, weights = np.random.default_rng(0), np.zeros(3, np.uint16), np.eye(6)[0] / 2
    moves, visits = Moves(tokens(THREE), assigned, weights, alpha, gamma, ETA, rng), Counter()
    for _ in range(n_moves):
        moves.attempt()
        tables = np.zeros(len(weights))
        for (_, topic), n in Counter(zip(THREE[0], assigned, strict=True)).items():
            tables[topic] += (rng.random(n) < alpha * weights[topic] / (alpha * weights[topic] + np.arange(n))).sum()
        weights[:] = sticks.draw_weights(tables, gamma, rng)
        visits[partition(assigned)] += 1
    return distance(visits, posterior(THREE, partial(alpha_factor, alpha), partial(gamma_factor, gamma)))


def test_the_chain_visits_partitions_as_often_as_the_exact_posterior_says():
    assert sweep_distance(6000, attempts=1) < 0.035


def test_splits_and_merges_alone_keep_the_exact_posterior():
    assert move_distance(8000) < 0.045


def test_a_concentration_is_drawn_from_its_posterior():
    rng, sizes, draws = np.random.default_rng(0), np.array([5.0, 40.0, 12.0]), [1.0]
    for _ in range(5000):
        draws.append(sticks.draw_concentration(draws[-1], sizes, 14, (1.0, 1.0), rng))
    grid = np.linspace(0.01, 20, 2000)
    density = np.exp(-grid) * grid**14 / special.poch(grid[:, None], sizes).prod(axis=1)
    assert np.mean(draws) == pytest.approx(np.average(grid, weights=density), rel=0.02)
