import numpy as np
import pytest

from topicgrove.tree.ranking import top_terms


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("n", [1, 5, 60])
def test_top_terms_match_a_stable_sort(n, order):
    weights = np.array(np.random.default_rng(0).integers(0, 9, (7, 40)), order=order)
    np.testing.assert_array_equal(top_terms(weights, n), np.argsort(-weights, axis=1, kind="stable")[:, :n])
