"""What both nonparametric models must do. A test class derives from `Behaviour` and gives the fixtures."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.utils.estimator_checks import check_estimator

from topicgrove.errors import InputError
from topicgrove.models import training


class Interrupted(Exception):
    pass


class FailingCheckpoint:
    """Keeps every state that it is given, and ends the run at the fourth."""

    saves, kept = 0, None

    def save(self, name, state):
        self.saves, self.kept = self.saves + 1, {key: np.array(value) for key, value in state.items()}
        if self.saves == 4:
            raise Interrupted

    def load(self, name):
        return self.kept


def assert_sound(model, counts):
    shares = model.transform(counts)
    assert model.components_.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert np.isfinite([step.fit for step in model.trace_]).all()
    assert shares[:, model.parents_ < 0].sum(axis=1) == pytest.approx(1.0 * (counts.sum(axis=1) > 0), abs=1e-4)


class Behaviour:
    def test_one_and_two_threads_give_the_same_model(self, model, counts):
        one, two = (model(max_iter=5, n_jobs=n).fit(sparse.vstack([counts] * 3)) for n in (1, 2))
        assert np.array_equal(one.components_, two.components_)
        assert np.array_equal(one.transform(counts), two.transform(counts))

    def test_a_resumed_run_equals_an_unbroken_one(self, model, counts, monkeypatch):
        monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
        checkpoint = FailingCheckpoint()
        with pytest.raises(Interrupted):
            model(max_iter=9).fit(counts, checkpoint=checkpoint)
        resumed, unbroken = model(max_iter=9).fit(counts, checkpoint=checkpoint), model(max_iter=9).fit(counts)
        assert checkpoint.saves == 9
        assert np.array_equal(resumed.components_, unbroken.components_)
        assert [step.fit for step in resumed.trace_] == [step.fit for step in unbroken.trace_]

    def test_a_restored_model_gives_a_lone_document_the_shares_that_it_had_in_a_batch(self, model, counts):
        fitted = model(max_iter=5, weights="pmi", start=self.quick_start).fit(counts)
        state = {name: np.array(value, order="C") for name, value in fitted.state().items()}
        for array in state.values():
            array.flags.writeable = False
        restored = model(weights="pmi").restore(state)
        alone = np.vstack([restored.transform(counts[[row]]) for row in range(40)])
        assert np.array_equal(alone, fitted.transform(counts)[:40])

    @pytest.mark.parametrize("n_documents", [1, 3, 15])
    def test_a_few_documents_among_empty_ones_get_no_more_topics_than_documents(self, model, counts, n_documents):
        few = sparse.vstack([counts[:1] * 0, counts[:n_documents], counts[:2] * 0], format="csr")
        fitted = model(max_iter=20).fit(few)
        assert_sound(fitted, few)
        assert (fitted.parents_ < 0).sum() <= n_documents

    def test_counts_may_be_fractions(self, model, counts):
        assert_sound(model(max_iter=5).fit(counts * 0.37), counts * 0.37)

    def test_a_book_among_notes_is_placed_and_does_not_take_over(self, model, counts):
        n_terms, zipf = counts.shape[1], 1 / np.arange(1, 2001)
        book = np.random.default_rng(0).multinomial(3_000_000, zipf / zipf.sum())
        both = sparse.block_diag([counts, book[None]], format="csr")
        fitted = model(max_iter=20).fit(both)
        assert_sound(fitted, both)
        top = fitted.components_[fitted.parents_ < 0]
        assert (top[:, n_terms:].sum(axis=1) > 0.5).mean() <= 1 / 3

    @pytest.mark.parametrize("weights", ["idf", "pmi"])
    def test_a_term_of_no_weight_stays_out_of_the_topics_and_nothing_collapses(self, model, counts, weights):
        everywhere = sparse.hstack([counts, counts.sum(axis=1)[:, None]], format="csr")
        fitted = model(max_iter=60, tol=0, weights=weights).fit(everywhere)
        assert_sound(fitted, everywhere)
        assert len(fitted.components_) >= 8
        assert fitted.components_[:, -1].max() < 0.01

    @pytest.mark.parametrize("weights", ["idf", "pmi"])
    def test_weights_that_are_all_zero_are_refused(self, model, counts, weights):
        with pytest.raises(InputError, match="no term has any weight"):
            model(weights=weights).fit(counts[:1])

    @pytest.mark.parametrize("wrong", [{"max_iter": 0}, {"tol": -1}, {"eta": 0}, {"start": "best"}])
    def test_a_wrong_parameter_is_named(self, model, counts, wrong):
        with pytest.raises(InputError, match=next(iter(wrong))):
            model(**wrong).fit(counts)

    @pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
    def test_it_is_a_scikit_learn_estimator(self, model):
        check_estimator(model(max_iter=2, n_jobs=1, start=self.quick_start))
