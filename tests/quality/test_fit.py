import numpy as np
import pytest

from topicgrove.errors import InputError
from topicgrove.quality.fit import held_out_fit


def test_a_uniform_topic_is_as_perplexed_as_there_are_terms(planted):
    assert held_out_fit(np.ones((1, 90)), planted.counts).perplexity == pytest.approx(90, rel=1e-5)


def test_perplexity_matches_a_slow_twin(planted):
    topics, counts = planted.topic_term[3:], planted.counts
    mixed = 0.98 * topics + 0.02 * topics.mean(axis=0)
    seen = counts.copy()
    seen.data = np.random.default_rng([0, 0]).binomial(counts.data, 0.5)
    seen, hidden = seen.toarray(), (counts - seen).toarray()
    shares = np.full((600, 6), 1 / 6)
    for _ in range(30):
        shares = shares * ((seen / (shares @ mixed)) @ mixed.T) + 2 / 6
        shares /= shares.sum(axis=1, keepdims=True)
    fit = held_out_fit(topics, counts)
    assert fit.hidden_tokens == pytest.approx(hidden.sum())
    assert fit.log_likelihood == pytest.approx(np.sum(hidden * np.log(shares @ mixed)), rel=1e-5)


def test_the_planted_leaves_predict_better_than_their_parents_but_no_better_than_the_truth(planted):
    leaves, parents = (held_out_fit(planted.topic_term[rows], planted.counts) for rows in (slice(3, 9), slice(3)))
    assert 19.5 < leaves.perplexity < parents.perplexity


def test_hidden_tokens_never_reach_the_shares():
    # With a topic for every term, documents of one token would be predicted almost perfectly if they did.
    assert held_out_fit(np.eye(50), np.tile(np.eye(50), (4, 1))).perplexity == pytest.approx(50, rel=1e-4)


def test_a_document_is_predicted_among_the_terms_of_its_own_language():
    counts = np.tile([[5, 5, 0, 0], [0, 0, 5, 5]], (10, 1))
    assert held_out_fit(np.ones((1, 4)), counts, languages=["en", "en", "fr", "fr"]).perplexity == pytest.approx(2)


def test_unknown_terms_are_left_out_and_reported():
    fit = held_out_fit([[1, 1, 0]], np.tile([3, 3, 2], (20, 1)))
    assert (fit.perplexity, fit.unknown_share) == pytest.approx((2, 0.25))


def test_a_term_of_the_training_documents_counts_though_no_topic_has_it():
    fit = held_out_fit([[1, 0]], np.tile([0, 4], (20, 1)), frequencies=[1, 1])
    assert (fit.perplexity, fit.unknown_share) == pytest.approx((100, 0))


@pytest.mark.parametrize(
    ("counts", "message"), [([[1, 1, 1]], "2 terms, but the counts have 3"), ([[0, 9]], "too few")]
)
def test_a_mistake_is_named(counts, message):
    with pytest.raises(InputError, match=message):
        held_out_fit([[1, 0]], np.array(counts))
