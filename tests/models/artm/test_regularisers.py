"""Each regulariser has the effect that it states."""

from dataclasses import dataclass

import numpy as np
import pytest
from scipy.stats import entropy

import topicgrove as tg
from tests.models.planted import BLOCK, planted
from topicgrove.models.artm import regularisers as r

DATA = planted(common=0.3)
NAMES = [f"w{column}" for column in range(DATA.counts.shape[1])]


def fitted(*regularisers, n=9, **parameters):
    model = tg.ARTM(n, regularisers=regularisers, max_iter=15, tol=0, **parameters)
    return model.fit(DATA.counts, terms=NAMES)


def overlap(model):
    products = model.components_ @ model.components_.T
    return products.sum() - np.trace(products)


@pytest.fixture(scope="module")
def plain():
    return fitted()


def test_smoothing_terms_spreads_topics(plain):
    assert (entropy(fitted(r.SmoothTerms(20)).components_, axis=1) > entropy(plain.components_, axis=1).max()).all()


def test_smoothing_follows_its_prior():
    assert (fitted(r.SmoothTerms(1e4, prior=np.eye(len(NAMES))[5])).components_.argmax(axis=1) == 5).all()


def test_sparsing_terms_makes_zeros(plain):
    assert (fitted(r.SparseTerms(90, after=2)).components_ == 0).mean() > (plain.components_ == 0).mean() + 0.03


def test_smoothing_and_sparsing_shares(plain):
    smooth, usual, sparse = (
        m.transform(DATA.counts) for m in (fitted(r.SmoothShares(5)), plain, fitted(r.SparseShares(2)))
    )
    assert smooth.min() > 0.04
    assert (sparse > 0).sum(axis=1).mean() < 1.5 < (usual > 0).sum(axis=1).mean()


def test_sparsing_never_empties_a_document():
    np.testing.assert_allclose(fitted(r.SparseShares(1e4)).transform(DATA.counts).sum(axis=1), 1, atol=1e-5)


@pytest.mark.parametrize("regulariser", [r.Decorrelate(0.2, relative=True), r.DampShared(1, halfway=1)])
def test_decorrelation_makes_topics_overlap_less(regulariser, plain):
    assert overlap(fitted(regulariser)) < 0.8 * overlap(plain)


def test_topic_selection_drops_surplus_topics():
    model = tg.ARTM(30, regularisers=[r.SelectTopics(0.5, after=3)], max_iter=40, tol=0).fit(DATA.counts)
    assert 9 <= len(model.components_) <= 15
    assert model.transform(DATA.counts).shape[1] == len(model.components_)


def test_a_background_topic_absorbs_common_terms(plain):
    model = fitted(n_background=1)
    assert model.background_[0, -BLOCK:].sum() > 0.6
    assert model.components_[:, -BLOCK:].sum(axis=1).mean() < 0.7 * plain.components_[:, -BLOCK:].sum(axis=1).mean()


@pytest.mark.parametrize("start", ["graph", "random"])
def test_seed_words_put_their_subject_in_their_topic(start):
    seeds = r.SeedWords(0.1, relative=True, words={0: [f"W{7 * BLOCK}"], 4: [2 * BLOCK, 2 * BLOCK + 1]})
    homes = fitted(seeds, start=start).transform(DATA.counts).argmax(axis=1)
    assert (homes[DATA.leaf == 7] == 0).mean() > 0.9
    assert (homes[DATA.leaf == 2] == 4).mean() > 0.9


def test_an_unknown_seed_word_is_named():
    with pytest.raises(tg.InputError, match="'zebra' is not among"):
        fitted(r.SeedWords(1, words={0: ["zebra"]}))


@pytest.mark.parametrize(("per_topic", "expected"), [(1, [3, 1]), (0, [2, 2]), (0.5, [2.5, 1.5])])
def test_a_relative_strength_is_a_fraction_of_the_mass(per_topic, expected):
    topics = r.Topics(np.full((4, 2), 0.25), np.tile([7.5, 2.5], (4, 1)), np.arange(2), np.arange(4), None)
    added = r.SmoothTerms(0.1, relative=True, per_topic=per_topic).scaled(topics)
    np.testing.assert_allclose(np.broadcast_to(added, (4, 2)).sum(axis=0), expected)


def test_a_heavy_modality_decides_the_topics():
    tags = np.eye(2)[np.arange(DATA.counts.shape[0]) % 2]
    counts, modalities = np.hstack([DATA.counts.toarray(), tags]), ["word"] * len(NAMES) + ["tag"] * 2

    def agreement(weight):
        model = tg.ARTM(2, modality_weights={"tag": weight}, start="random").fit(counts, modalities=modalities)
        np.testing.assert_allclose(model.components_[:, -2:].sum(axis=1), 1, atol=1e-5)
        return abs(np.corrcoef(model.transform(counts)[:, 0], tags[:, 0])[0, 1])

    assert agreement(0.1) < 0.3
    assert agreement(500) > 0.9


def test_a_users_own_regulariser_applies():
    @dataclass(frozen=True)
    class Forbid(r.TermRegulariser):
        def adjustment(self, topics):
            return -topics.term_counts * (topics.columns < BLOCK)[:, None]

    assert not fitted(Forbid(1.0)).components_[:, :BLOCK].any()
