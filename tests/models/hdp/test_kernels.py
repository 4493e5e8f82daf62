"""Each kernel against a slow, obvious twin."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy import sparse, special

from topicgrove.models.hdp.expectation import expected_counts
from topicgrove.models.hdp.proposals import Members, by_document, by_token
from topicgrove.models.hdp.sweep import sweep
from topicgrove.models.hdp.tokens import Tokens
from topicgrove.models.hdp.topics import TermTopic, count_topics, draw_topics
from topicgrove.shards.workers import Workers


def spelled_out(counts):
    counts = sparse.csr_array(counts, dtype=np.float32)
    return Tokens.of(counts, np.ones(counts.nnz, np.float32))


@pytest.fixture
def state():
    """Weighted tokens in five topics, and their n_wk."""
    rng = np.random.default_rng(0)
    counts = sparse.csr_array(rng.poisson(0.8, (12, 30)), dtype=np.float32)
    tokens = Tokens.of(counts, rng.uniform(0.5, 2, counts.nnz).astype(np.float32))
    assigned, term_topic = rng.integers(5, size=len(tokens), dtype=np.uint16), np.zeros((30, 5))
    np.add.at(term_topic, (tokens.by_document.labels, assigned), tokens.by_document.weights)
    return tokens, assigned, term_topic


def test_a_fractional_count_is_shared_among_whole_tokens_and_weightless_entries_have_none():
    counts = sparse.csr_array(np.array([[2.5, 0, 4], [0, 0, 0], [0, 0.5, 0]], np.float32))
    tokens = Tokens.of(counts, np.array([1, 0, 3], np.float32))
    assert tokens.by_document.starts.tolist() == [0, 3, 3, 4]
    assert tokens.by_document.labels.tolist() == [0, 0, 0, 1]
    assert tokens.by_document.weights * tokens.unit == pytest.approx([2.5 / 3] * 3 + [1.5])
    assert tokens.lengths * tokens.unit == pytest.approx([2.5, 1.5])


def test_topics_are_counted_by_weight(state):
    tokens, assigned, term_topic = state
    assert count_topics(tokens.by_term, assigned, 5).csr(5).toarray() == pytest.approx(term_topic)


@pytest.mark.parametrize("exact", [True, False])
def test_drawn_cells_have_the_mean_and_variance_of_their_gamma_and_closed_slots_stay_empty(state, exact):
    (tokens, assigned, term_topic), rng = state, np.random.default_rng(0)
    is_open = np.array([True] * 5 + [False, True])
    rows = [draw_topics(tokens.by_term, assigned, is_open, 0.3, exact, rng).csr(7).toarray() for _ in range(1500)]
    shapes = np.hstack([term_topic + 0.3, np.zeros((30, 1)), np.full((30, 1), 0.3)])
    assert np.all(abs(np.mean(rows, axis=0) - shapes) <= 4.5 * np.sqrt(shapes / 1500))
    assert np.var(rows, axis=0).sum(axis=0) == pytest.approx(shapes.sum(axis=0), rel=0.13)


def test_sweeps_draw_a_document_from_its_conditional_distribution_and_count_its_tables():
    phi, prior, terms = np.array([[0.7, 0.2], [0.3, 0.8]]), np.array([0.4, 1.1]), [0, 0, 0, 1]
    rows = TermTopic(np.array([0, 2, 4]), np.array([0, 1, 1, 0], np.uint16), np.array([0.7, 0.2, 0.8, 0.3], np.float32))
    documents, rng = spelled_out([[3, 1]] * 20_000).by_document, np.random.default_rng(0)
    assigned = np.zeros(80_000, np.uint16)
    for _ in range(20):
        assigned, tables, _ = sweep(documents, assigned, rows, prior, rng)

    states = list(product(range(2), repeat=4))
    sizes = np.array([np.bincount(z, minlength=2) for z in states])
    exact = np.array([phi[terms, z].prod() for z in states]) * special.poch(prior, sizes).prod(axis=1)
    exact /= exact.sum()
    seen = Counter(map(tuple, assigned.reshape(-1, 4).tolist()))
    assert [seen[z] / 20_000 for z in states] == pytest.approx(exact, abs=0.01)
    expected_tables = exact @ (prior * (special.digamma(prior + sizes) - special.digamma(prior)))
    assert tables / 20_000 == pytest.approx(expected_tables, rel=0.02)


def test_expected_counts_spread_each_token_by_its_collapsed_conditional(state):
    (tokens, assigned, term_topic), prior, eta = state, np.array([0.5, 0.2, 0.1, 0.3]), 0.1
    documents, counts, slow = tokens.by_document, term_topic[:, :4], np.zeros((30, 4))
    owner = np.repeat(np.arange(12), np.diff(documents.starts))
    held = np.eye(5)[assigned][:, :4] * documents.weights[:, None]
    for token, term in enumerate(documents.labels):
        in_document = held[owner == owner[token]].sum(axis=0) - held[token]
        odds = (in_document + prior) * (counts[term] - held[token] + eta) / (counts.sum(axis=0) + 30 * eta)
        slow[term] += documents.weights[token] * odds / odds.sum()
    fast = expected_counts(tokens, assigned, sparse.csr_array(counts, dtype=np.float32), prior, eta, Workers(1))
    assert fast == pytest.approx(slow, rel=1e-3)


@pytest.mark.parametrize("proposal", [by_token, by_document])
def test_a_proposal_reports_the_joint_probability_over_its_own_chance(proposal):
    """Undoing the reported ratio by the joint leaves q, which sums to 1 over all deals and is how deals are drawn."""
    terms, owner, prior, eta = np.array([0, 0, 1, 1, 2], np.int32), [0, 0, 0, 1, 2], np.array([0.3, 0.9]), 0.2
    members = Members(np.array([0, 3, 4, 5]), terms, np.ones(5, np.float32), 3, eta, 7 * eta)

    def joint(sides, prior):
        by_term, by_owner = np.zeros((2, 3, len(prior)))
        np.add.at(by_term, (terms, sides), 1)
        np.add.at(by_owner, (owner, sides), 1)
        words = special.poch(eta, by_term).prod() / special.poch(7 * eta, by_term.sum(axis=0)).prod()
        return words * special.poch(prior, by_owner).prod()

    def ratio(sides, deal):
        return proposal(members, sides, prior, deal, np.random.default_rng(3))

    deals = np.array(list(product(range(2), repeat=5)), np.uint8)
    chances = [joint(s, prior) / joint([0] * 5, [prior.sum()]) / np.exp(ratio(s, False)) for s in deals]
    assert sum(chances) == pytest.approx(1, rel=1e-5)
    dealt = np.zeros(5, np.uint8)
    assert ratio(dealt, True) == pytest.approx(ratio(dealt, False))
