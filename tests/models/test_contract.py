"""What every model promises the rest of the product."""

import json
import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import adjusted_mutual_info_score, homogeneity_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import topicgrove as tg
from tests.articles import articles
from tests.models.planted import planted
from topicgrove.models import footprint, training
from topicgrove.models.registry import describe, fitted, revive
from topicgrove.shards import matrix
from topicgrove.tree.branches import Branches

MODELS = {
    "plsa": tg.PLSA(9),
    "lda": tg.LDA(9),
    "artm": tg.ARTM(9, n_background=1, regularisers=[tg.regularisers.SparseShares(0.1, after=2)]),
    "online": tg.LDA(9, batch_size=150, max_iter=6),
    "hartm": tg.HierarchicalARTM((3, 9)),
    "hdp": tg.HDP(max_iter=30),
    "nhdp": tg.NestedHDP(branching=(3, 3), max_iter=12),
    "hartm of points": tg.HierarchicalARTM((3, 9), points=tg.Points("hyperbolic", dimensions=6)),
    "nhdp of points": tg.NestedHDP(branching=(3, 3), max_iter=12, points=tg.Points("euclidean", dimensions=6)),
}
DATA = planted()


@pytest.fixture(params=MODELS)
def model(request):
    return clone(MODELS[request.param])


@pytest.fixture(autouse=True)
def several_shards(monkeypatch):
    monkeypatch.setattr(matrix, "FEWEST_ENTRIES", 2000)


def test_topics_are_distributions_and_parents_come_first(model):
    model.fit(DATA.counts)
    np.testing.assert_allclose(model.components_.sum(axis=1), 1, atol=1e-4)
    assert (model.parents_ < np.arange(len(model.components_))).all()
    assert model.trace_[-1].fit > -np.log(DATA.counts.shape[1])


def test_shares_add_up_along_the_tree(model):
    shares = model.fit_transform(sparse.vstack([DATA.counts, DATA.counts[:1] * 0]))
    np.testing.assert_allclose(shares[:-1, model.parents_ < 0].sum(axis=1), 1, atol=1e-5)
    assert not shares[-1].any()
    for parent, children in Branches(model.parents_).families[1:]:
        assert (shares[:, children].sum(axis=1) <= shares[:, parent] + 1e-5).all()


def test_homes_keep_planted_branches_apart(model):
    shares = model.fit_transform(DATA.counts)
    assert homogeneity_score(DATA.branch, Branches(model.parents_).homes(shares)) > 0.9


def test_one_and_two_threads_give_the_same_bits(model):
    one, two = (clone(model).set_params(n_jobs=threads).fit(DATA.counts) for threads in (1, 2))
    np.testing.assert_array_equal(one.components_, two.components_)
    np.testing.assert_array_equal(one.transform(DATA.counts), two.transform(DATA.counts))


@pytest.mark.parametrize("weights", ["one", "idf", "pmi"])
def test_a_revived_model_places_a_document_alike_alone_and_in_a_batch(model, weights):
    together = model.set_params(weights=weights).fit_transform(DATA.counts)
    state = {name: np.broadcast_to(array, array.shape) for name, array in model.state().items()}
    description = json.loads(json.dumps(describe(model)))
    revived, bare = revive(description, state), fitted(description, state)
    np.testing.assert_array_equal(bare.shares(matrix.ShardedMatrix.of(DATA.counts).shard(5, 7)), together[5:7])
    for row in (0, 211, 449):
        np.testing.assert_array_equal(revived.transform(DATA.counts[[row]])[0], together[row])


def test_long_training_with_pmi_weights_does_not_collapse(model):
    shares = model.set_params(weights="pmi", max_iter=60, tol=0).fit_transform(planted(common=0.5).counts)
    assert np.isfinite(model.components_).all()
    assert adjusted_mutual_info_score(DATA.branch, Branches(model.parents_).homes(shares)) > 0.5


class Interrupting:
    """A checkpoint in memory that stops the fit at its third save."""

    def __init__(self):
        self.states, self.saves = {}, 0

    def load(self, name):
        return dict(self.states[name]) if name in self.states else None

    def save(self, name, state):
        self.states[name] = {key: np.array(value) for key, value in state.items()}
        self.saves += 1
        if self.saves == 3:
            raise KeyboardInterrupt


def test_a_resumed_fit_equals_an_unbroken_one(model, monkeypatch):
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    unbroken, checkpoint = clone(model).fit(DATA.counts), Interrupting()
    with pytest.raises(KeyboardInterrupt):
        model.fit(DATA.counts, checkpoint=checkpoint)
    model.fit(DATA.counts, checkpoint=checkpoint)
    np.testing.assert_array_equal(model.components_, unbroken.components_)
    assert [step.fit for step in model.trace_] == [step.fit for step in unbroken.trace_]
    assert checkpoint.saves <= unbroken.n_iter_ + len(checkpoint.states)


def test_works_in_a_pipeline_after_count_vectorizer(model):
    rows = articles(120)
    shares = make_pipeline(CountVectorizer(stop_words="english"), model).fit_transform([row["text"] for row in rows])
    assert homogeneity_score([row["desk"] for row in rows], Branches(model.parents_).homes(shares)) > 0.7


@pytest.mark.parametrize("estimator", [tg.PLSA(3), tg.LDA(3), tg.ARTM(3), tg.HierarchicalARTM((2, 4))], ids=str)
def test_passes_the_checks_of_scikit_learn(estimator):
    results = check_estimator(estimator, on_fail=None, on_skip=None)
    assert [(result["check_name"], result["exception"]) for result in results if result["status"] == "failed"] == []


@pytest.mark.parametrize("name", ["lda", "hdp", "nhdp"])
def test_a_parameter_that_needs_a_number_refuses_none(name):
    with pytest.raises(tg.InputError, match="max_iter must be a whole number"):
        clone(MODELS[name]).set_params(max_iter=None).fit(DATA.counts)


@pytest.mark.parametrize("name", ["hartm", "hdp", "nhdp"])
def test_a_fit_that_cannot_fit_in_memory_is_refused(name, monkeypatch):
    monkeypatch.setattr(footprint, "_SURELY", 0)
    monkeypatch.setattr(footprint, "memory_limit", lambda: 1000)
    with pytest.raises(tg.InputError, match="--max-terms"):
        clone(MODELS[name]).fit(DATA.counts)


def test_no_saved_model_needs_scikit_learn():
    names = ", ".join(f"topicgrove.models.{package}.fitted" for package in ("artm", "hdp", "nhdp"))
    code = f"import sys, topicgrove.models.registry, {names}; print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
