import numpy as np
import pytest
from sklearn.base import clone

import topicgrove as tg
from topicgrove.shards.workers import Workers
from topicgrove.taxonomy.hyperbolic import training
from topicgrove.taxonomy.hyperbolic.clusters import cluster_tree
from topicgrove.taxonomy.hyperbolic.graph import Graph, numbered
from topicgrove.taxonomy.hyperbolic.space import Space
from topicgrove.taxonomy.pair_lists import pairs_of


def tree(depth=4, branching=3):
    """Direct pairs; a node's name is its path."""
    level, pairs = ["r"], []
    for _ in range(depth):
        level = [f"{parent}{n}" for parent in level for n in range(branching)]
        pairs += [(node, node[:-1]) for node in level]
    return pairs


@pytest.fixture(scope="module", params=["poincare", "lorentz"])
def fitted(request):
    return tg.PoincareEmbedding(5, max_iter=150, manifold=request.param, closure=True).fit(tree())


def test_a_planted_tree_is_reconstructed_with_general_terms_inside(fitted):
    found, space = fitted.reconstruction(), fitted.space_
    assert found.pairs == 3 + 9 * 2 + 27 * 3 + 81 * 4
    assert found.map > 0.95 and found.mean_rank < 1.2
    assert fitted.embedding_.shape == (121, 5) and space.norms.max() < 1
    assert all(space.isa_score(node, parent) > space.isa_score(parent, node) for node, parent in tree())
    assert set(space.nearest("r0120", 4)["term"]) == {"r", "r0", "r01", "r012"}
    assert fitted.loss_curve_[-1] < fitted.loss_curve_[0] / 5


def test_the_space_read_as_a_tree_gives_the_planted_branches(fitted):
    terms = fitted.space_.terms
    top = [[terms[row] for row in cluster.rows if terms[row] != "r"] for cluster in cluster_tree(fitted.space_, [3])]
    assert sorted(own[0] for own in top) == ["r0", "r1", "r2"]
    assert all(term.startswith(own[0]) for own in top for term in own)


def test_a_term_without_a_point_finds_its_place_and_the_given_points_stay(fitted):
    terms, *sides = numbered(pairs_of(tree()))
    given, new = fitted.embedding_.copy(), terms.index_of("r0120")
    given[new] = np.nan
    how = training.Training(5, 100, 20, 50, fitted.manifold, 0, 0.5)
    points, _ = training.train(Graph.of(len(terms), *sides).closure(), how, Workers(1), given)
    assert np.array_equal(np.delete(points, new, 0), np.delete(given, new, 0))
    assert set(Space(terms.to_list(), points).nearest("r0120", 4)["term"]) == {"r", "r0", "r01", "r012"}


def test_hidden_pairs_rank_far_better_than_chance():
    model = tg.PoincareEmbedding(5, max_iter=100, closure=True)
    assert model.link_prediction(tree(), 0.2).mean_rank < 15  # 60 by chance
    assert not hasattr(model, "embedding_")


def test_threads_and_the_order_of_pairs_do_not_change_the_points_but_the_seed_does(monkeypatch):
    monkeypatch.setattr(training, "_FEWEST_PAIRS", 10)
    model = tg.PoincareEmbedding(max_iter=10, burn_in=2, closure=True, n_jobs=1)
    points = clone(model).fit(tree()).embedding_
    assert np.array_equal(points, clone(model).set_params(n_jobs=3).fit(tree()[::-1]).embedding_)
    assert not np.array_equal(points, clone(model).set_params(random_state=1).fit(tree()).embedding_)


@pytest.mark.parametrize("manifold", ["poincare", "lorentz"])
@pytest.mark.parametrize("pairs", [[("a", "b")], [(1, 2), (2, 1), (3, 1)], tree(2)])
def test_tiny_graphs_cycles_and_wild_rates_stay_inside_the_ball(manifold, pairs):
    points = tg.PoincareEmbedding(2, max_iter=60, manifold=manifold, learning_rate=100).fit(pairs).embedding_
    assert (np.linalg.norm(points, axis=1) < 1).all()


def test_word2vec_keeps_every_digit_and_every_term(tmp_path):
    model = tg.PoincareEmbedding(2, max_iter=5).fit([("sea lion", "seal"), ("sea_lion", "seal")])
    model.space_.save_word2vec(tmp_path / "points.vec")
    header, *lines = (line.split(" ") for line in (tmp_path / "points.vec").read_text().splitlines())
    assert header == ["3", "2"] and [line[0] for line in lines] == ["sea_lion", "sea_lion_", "seal"]
    assert np.array_equal(np.array([line[1:] for line in lines], float), model.embedding_)


@pytest.mark.parametrize("wrong", [{"n_components": 1}, {"max_iter": 0.5}, {"manifold": "flat"}, {"learning_rate": 0}])
def test_a_wrong_parameter_is_named(wrong):
    with pytest.raises(tg.InputError, match=next(iter(wrong))):
        tg.PoincareEmbedding(**wrong).fit(tree(1))
