import numpy as np
import pytest

from topicgrove.taxonomy.hyperbolic.geometry import distance, to_ball, to_hyperboloid
from topicgrove.taxonomy.hyperbolic.graph import Graph
from topicgrove.taxonomy.hyperbolic.kernels import descend
from topicgrove.taxonomy.hyperbolic.ranking import hold_out, rank


def loss(ball):
    """Of the pair (0, 1), with 3 and 4 as negatives: 2 is a hypernym too."""
    far = 3 * distance(ball[0], ball[[1, 3, 4]])
    return far[0] + np.log(np.exp(-far).sum())


@pytest.mark.parametrize("lorentz", [False, True])
def test_a_step_follows_the_numerical_riemannian_gradient(lorentz):
    ball = np.array([[0.3, 0.1], [-0.3, 0.2], [0.31, 0.1], [0.1, -0.3], [0.5, 0.4]])
    graph, rate = Graph.of(5, [0, 0], [1, 2]), 1e-3
    points = to_hyperboloid(ball) if lorentz else np.c_[1 - (ball**2).sum(axis=1), ball]
    links = tuple(array.astype(np.int32) for rows in (graph.up, graph.down) for array in (rows.indptr, rows.indices))
    where = np.array([[0, 1]], np.int32), links, np.arange(5, dtype=np.int32), np.ones(5, bool)
    found = descend(points, lorentz, *where, np.ones(5), rate, 50, 2, np.ones(1, np.uint64))
    nudges = np.eye(10).reshape(10, 5, 2) * 1e-6
    gradient = np.array([(loss(ball + nudge) - loss(ball - nudge)) / 2e-6 for nudge in nudges]).reshape(5, 2)
    expected = -gradient * (1 - (ball**2).sum(axis=1, keepdims=True)) ** 2 / 4 / 3
    moved = (to_ball(points) if lorentz else points[:, 1:]) - ball
    assert found == pytest.approx(loss(ball))
    np.testing.assert_allclose(moved / rate, expected, atol=0.02)  # pushes are rounded to fiftieths


def test_distance_from_the_origin_is_twice_the_artanh_of_the_norm():
    assert distance(np.zeros(2), np.array([0.3, 0.4])) == pytest.approx(2 * np.arctanh(0.5))


def test_ranks_and_precision_are_as_worked_by_hand():
    ball = np.c_[[0, 0.1, 0.2, 0.3, 0.4, 0.5], np.zeros(6)]
    graph = Graph.of(6, [0, 0], [1, 4])
    found = rank(ball, graph, graph)
    assert (found.mean_rank, found.map) == pytest.approx(((1 + 3) / 2, (1 + 2 / 4) / 2))
    assert rank(ball, Graph.of(6, [0], [4]), Graph.of(6, [0, 0], [1, 2])).mean_rank == 2


def test_points_that_all_coincide_rank_last():
    graph = Graph.of(4, [0], [1])
    assert rank(np.zeros((4, 2)), graph, graph).mean_rank == 3


def test_no_hidden_pair_touches_the_root_or_the_leaf():
    chain = Graph.of(8, range(7), range(1, 8)).closure()
    hidden = chain.only(hold_out(chain, 0.9, 0))
    assert len(chain) == 28 and len(hidden) > 5
    assert 0 not in hidden.narrower and 7 not in hidden.broader
