import numpy as np
import pytest
from sklearn.metrics import ndcg_score

from topicgrove.errors import InputError
from topicgrove.quality.links import averaging_quality, ranking_quality


def test_averaging_quality_is_the_mean_score_of_the_links_at_or_above_each_threshold():
    thresholds, means = averaging_quality([0.5, 0.1, 0, 0.5, 0.9], [4, 1, 99, 2, 9])
    assert thresholds.tolist() == [0.1, 0.5, 0.9]
    assert means.tolist() == [4, 5, 9]


def test_ranking_quality_is_as_worked_by_hand():
    strengths, scores = [0.9, 0.7, 0.5, 0.1], [0.6, 0.1, 0.8, 0.4]
    assert ranking_quality(strengths, scores, 3) == pytest.approx(
        {
            "average_precision": (1 / 1 + 2 / 3) / 3,
            "ndcg": ndcg_score([scores], [strengths], k=3),
            "inverse_misordered": 1 / (1 + 2),
        }
    )


def test_the_true_order_is_perfect_and_no_order_gains_nothing():
    scores = np.array([0.9, 0.8, 0.2, 0.1])
    assert set(ranking_quality(scores, scores, 2).values()) == {1}
    assert ranking_quality(np.ones(4), scores, 2)["average_precision"] == 0


@pytest.mark.parametrize(("scores", "k", "message"), [([1], 1, "2 strengths but 1"), ([1, 2], 3, "from 1 to 2")])
def test_a_mistake_is_named(scores, k, message):
    with pytest.raises(InputError, match=message):
        ranking_quality([1, 2], scores, k)
