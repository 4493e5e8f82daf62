import numpy as np
import pytest
from scipy import sparse

from tests.models.hdp.behaviour import Behaviour
from topicgrove.errors import InputError
from topicgrove.models.hdp import sample
from topicgrove.models.hdp.estimator import HDP
from topicgrove.models.start import tree

RNG = np.random.default_rng(0)
TOPICS = RNG.dirichlet(np.full(400, 0.05), 10)
SHARES = RNG.dirichlet(np.full(10, 0.1), 600)
COUNTS = sparse.csr_array(RNG.multinomial(70, SHARES @ TOPICS))
TRAIN, TEST = COUNTS[:500], COUNTS[500:]


def distances(model):
    """(planted, found) total variation."""
    return abs(TOPICS[:, None] - model.components_).sum(axis=2) / 2


@pytest.fixture(scope="module")
def fitted():
    return HDP().fit(TRAIN)


class TestBehaviour(Behaviour):
    quick_start = "graph"

    @pytest.fixture
    def model(self):
        return HDP

    @pytest.fixture
    def counts(self):
        return TRAIN


@pytest.mark.parametrize(("initial_topics", "start"), [(1, "random"), (30, "random"), (2, "graph"), (40, "graph")])
def test_the_planted_number_of_topics_is_found_from_too_few_and_from_too_many(initial_topics, start):
    model = HDP(initial_topics=initial_topics, start=start).fit(TRAIN)
    assert model.n_components_ == 10
    assert distances(model).min(axis=1).max() < 0.1


def test_new_documents_get_their_planted_shares(fitted):
    shares = fitted.transform(TEST)[:, distances(fitted).argmin(axis=1)]
    assert abs(shares - SHARES[500:]).sum(axis=1).mean() / 2 < 0.1


def test_the_planted_concentration_is_found_and_training_stops_by_itself(fitted):
    assert fitted.alpha_ == pytest.approx(1, rel=0.2)
    assert fitted.n_iter_ < fitted.max_iter
    assert fitted.trace_[0].n_topics > fitted.trace_[-1].n_topics == fitted.n_components_


def test_sparse_draws_fit_within_a_hundredth_of_exact_ones():
    def perplexity(sampler):
        model = HDP(initial_topics=10, sampler=sampler, max_iter=100).fit(TRAIN)
        return np.exp(-(TEST * np.log(model.transform(TEST) @ model.components_)).sum() / TEST.sum())

    assert perplexity("poisson") == pytest.approx(perplexity("exact"), rel=0.01)


def test_the_cap_holds():
    assert HDP(4, max_iter=50).fit(TRAIN).n_components_ == 4


def test_a_collection_over_the_limits_is_learnt_from_samples(monkeypatch):
    monkeypatch.setattr(sample, "MOST_TOKENS", 28_000)
    monkeypatch.setattr(tree, "MOST_DOCUMENTS", 200)
    assert distances(HDP(initial_topics=12, max_iter=80).fit(COUNTS)).min(axis=1).max() < 0.15


@pytest.mark.parametrize("wrong", [{"n_components": 70_000}, {"initial_topics": 1001}, {"sampler": "fast"}])
def test_an_impossible_setting_is_named(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        HDP(**wrong).fit(TRAIN)
