"""The EM engine against a slow twin that is written as the formulas are."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_mutual_info_score

import topicgrove as tg
from tests.models.planted import planted
from topicgrove.models.artm import first_guess
from topicgrove.models.artm.placing import expect
from topicgrove.models.lanes import padded
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.tree.branches import Branches


def norm(values, axis):
    values = np.maximum(values, 0)
    return values / np.maximum(values.sum(axis=axis, keepdims=True), 1e-300)


def posterior(term_topic, doc_topic):
    return norm(doc_topic[:, None, :] * term_topic[None], axis=2)


def slow_shares(counts, term_topic, rounds, scale=1, offset=0):
    doc_topic = np.full((len(counts), term_topic.shape[1]), 1 / term_topic.shape[1])
    for _ in range(rounds):
        doc_topic = norm(scale * (counts[:, :, None] * posterior(term_topic, doc_topic)).sum(axis=1) + offset, axis=1)
    return doc_topic


@pytest.mark.parametrize("n_topics", [1, 5, 16, 35])
def test_the_e_step_matches_its_twin(n_topics):
    rng = np.random.default_rng(n_topics)
    counts = rng.poisson(0.4, (20, 30)) + np.eye(20, 30) * 9
    term_topic = norm(rng.random((30, n_topics)), axis=0)
    scale, offset = rng.uniform(0.8, 1, (1, n_topics)), rng.uniform(-0.1, 0.3, (20, n_topics))
    found = expect(ShardedMatrix.of(counts).shards[0], padded(term_topic), padded(scale)[0], padded(offset), 6)
    np.testing.assert_allclose(
        found.doc_topic[:, :n_topics], slow_shares(counts, term_topic, 6, scale, offset), atol=1e-5
    )
    before = slow_shares(counts, term_topic, 5, scale, offset)
    np.testing.assert_allclose(found.probability, (before @ term_topic.T)[counts > 0], rtol=1e-4)


def test_whole_passes_with_regularisers_and_modalities_match_the_twin(monkeypatch):
    rng = np.random.default_rng(1)
    counts, guess = rng.poisson(0.8, (40, 24)), rng.random((24, 4)).astype(np.float32)
    is_tag = np.arange(24) % 4 == 0
    monkeypatch.setattr(first_guess, "at_random", lambda *_: guess)
    r = tg.regularisers
    regularisers = [r.SmoothShares(0.3), r.Decorrelate(20, modality="word"), r.SparseTerms(0.2, topics=[0, 2], after=1)]
    model = tg.ARTM(4, regularisers=regularisers, modality_weights={"tag": 3}, start="random", document_passes=7)
    model.set_params(max_iter=3, tol=0).fit(counts, modalities=np.where(is_tag, "tag", "word"))

    def by_modality(values):
        return norm(values * is_tag[:, None], axis=0) + norm(values * ~is_tag[:, None], axis=0)

    weighted, term_topic = counts * np.where(is_tag, 3, 1), by_modality(guess)
    for iteration in range(3):
        shares = slow_shares(weighted, term_topic, 7, offset=0.3)
        term_counts = (weighted[:, :, None] * posterior(term_topic, shares)).sum(axis=0)
        term_counts -= 20 * ~is_tag[:, None] * term_topic * (term_topic.sum(axis=1, keepdims=True) - term_topic)
        term_counts[:, [0, 2]] -= 0.2 * (iteration >= 1)
        term_topic = by_modality(term_counts)
    np.testing.assert_allclose(model.components_, term_topic.T, atol=1e-5)


def test_plain_em_never_lowers_the_likelihood():
    fits = [step.fit for step in tg.PLSA(5, start="random", max_iter=30, tol=0).fit(planted().counts).trace_]
    assert (np.diff(fits) > -1e-6).all()
    assert fits[-1] > fits[0] + 0.5


def test_training_stops_when_the_fit_levels_off():
    assert tg.LDA(9, max_iter=500).fit(planted().counts).n_iter_ < 100


@pytest.mark.parametrize("batch_size", [None, 90])
def test_planted_topics_are_recovered_offline_and_online(batch_size):
    data = planted(documents=900)
    found = tg.LDA(9, batch_size=batch_size, max_iter=10).fit(data.counts).components_
    distance = np.abs(data.leaf_term[:, None] - found[None]).sum(axis=2) / 2
    assert distance.min(axis=1).max() < 0.15


@pytest.mark.parametrize(("start", "least"), [("graph", 0.98), ("random", 0.5)])
def test_a_planted_tree_is_recovered(start, least):
    data = planted(branches=4, documents=600)
    model = tg.HierarchicalARTM((4, 12), start=start).fit(data.counts)
    homes = Branches(model.parents_).homes(model.transform(data.counts))
    assert adjusted_mutual_info_score(data.leaf, homes) > least
    assert adjusted_mutual_info_score(data.branch, model.parents_[homes]) > least


def test_links_give_each_parent_a_distribution_that_favours_its_own_children():
    model = tg.HierarchicalARTM((3, 9)).fit(planted().counts)
    links = model.links().toarray()
    np.testing.assert_allclose(links[:3].sum(axis=1), 1, atol=1e-3)
    np.testing.assert_array_equal(links[:3, 3:].argmax(axis=0), model.parents_[3:])


def test_link_sparsity_leaves_fewer_second_parents():
    counts = planted(branches=1, leaves=9).counts

    def off_tree(sparsity):
        model = tg.HierarchicalARTM((4, 6), start="random", link_sparsity=sparsity, max_iter=20, tol=0).fit(counts)
        return (model.links() > 0.01).sum() - (model.parents_ >= 0).sum()

    assert off_tree(2.0) < off_tree(0.0)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (tg.LDA(0), "n_components must be a whole number"),
        (tg.LDA(3, doc_topic_prior=-1), "doc_topic_prior"),
        (tg.PLSA(3, start="warm"), "Unknown start"),
        (tg.PLSA(3, weights="bm25"), "Unknown term weights"),
        (tg.HierarchicalARTM((10, 5)), "do not grow"),
        (tg.ARTM(3, modality_weights={"tag": 2}), "No term has the modality 'tag'"),
        (tg.ARTM(3, regularisers=[tg.regularisers.SparseTerms(1e9)]), "emptied every topic"),
    ],
)
def test_a_wrong_parameter_is_named(model, message):
    with pytest.raises(tg.InputError, match=message):
        model.fit(planted().counts)
