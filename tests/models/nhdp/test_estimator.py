from functools import partial

import numpy as np
import pytest
from scipy import sparse

from tests.models.hdp.behaviour import Behaviour
from topicgrove.errors import InputError
from topicgrove.models.nhdp.estimator import NestedHDP

PARENTS = np.array([-1] * 3 + [0] * 3 + [1] * 3 + [2] * 3)
RNG = np.random.default_rng(0)
TOPICS = RNG.dirichlet(np.full(600, 0.03), 12)
PATHS = (TOPICS[3:] + TOPICS[PARENTS[3:]]) / 2
COUNTS = sparse.csr_array(
    RNG.multinomial(100, 0.8 * PATHS[np.arange(450) % 9] + 0.2 * PATHS[RNG.integers(9, size=450)])
)


def matches(model):
    """The found topic that is nearest to each planted one, and its total variation from it."""
    distances = abs(TOPICS[:, None] - model.components_).sum(axis=2) / 2
    return distances.argmin(axis=1), distances.min(axis=1)


@pytest.fixture(scope="module")
def fitted():
    return NestedHDP((3, 3)).fit(COUNTS)


class TestBehaviour(Behaviour):
    quick_start = "kmeans"

    @pytest.fixture
    def model(self):
        return partial(NestedHDP, (4, 3))

    @pytest.fixture
    def counts(self):
        return COUNTS


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_tree_is_recovered(fitted, seed):
    assert_planted(NestedHDP((3, 3), random_state=seed).fit(COUNTS) if seed else fitted)


def test_the_best_fitting_of_several_kmeans_starts_recovers_the_planted_tree():
    models = [NestedHDP((3, 3), start="kmeans", max_iter=21, random_state=seed).fit(COUNTS) for seed in range(6)]
    assert_planted(max(models, key=lambda model: model.trace_[-1].fit))


def test_a_random_start_knows_nothing_of_the_planted_tree_and_training_finds_its_paths():
    first, last = (NestedHDP((3, 3), start="random", max_iter=steps, tol=0).fit(COUNTS) for steps in (1, 40))
    assert first.parents_.tolist() == PARENTS.tolist()
    before, after = (abs(PATHS[:, None] - m.components_).sum(axis=2).min(axis=1) / 2 for m in (first, last))
    assert np.median(before) > 0.3
    assert np.median(after) < 0.15


def assert_planted(model):
    found, distances = matches(model)
    assert distances.max() < 0.2
    assert model.parents_[found].tolist() == [-1] * 3 + found[PARENTS[3:]].tolist()


def test_nodes_that_the_planted_tree_has_no_use_for_are_pruned():
    model = NestedHDP((3, 6, 2), scale=1, eta=0.1).fit(COUNTS)
    assert model.trace_[-1].n_topics == len(model.components_) < 0.6 * model.trace_[0].n_topics
    assert matches(model)[1].max() < 0.25
    assert (model.parents_ < np.arange(len(model.parents_))).all()


def test_a_new_document_spans_two_branches_and_parents_include_their_children(fitted):
    document = np.random.default_rng(1).multinomial(2000, 0.6 * PATHS[0] + 0.4 * PATHS[7])
    shares = fitted.transform(document[None])[0, matches(fitted)[0]]
    assert shares[:3] == pytest.approx([0.6, 0, 0.4], abs=0.05)
    assert shares[3:] == pytest.approx([0.3, 0, 0, 0, 0, 0, 0, 0.2, 0], abs=0.08)


def test_links_share_each_parent_out_among_its_children(fitted):
    assert fitted.links().toarray()[fitted.parents_[3:], np.arange(3, 12)] == pytest.approx(1 / 3, abs=0.08)


def test_training_stops_by_itself(fitted):
    assert fitted.n_iter_ < fitted.max_iter


@pytest.mark.parametrize(("branching", "start"), [((5,), "graph"), ((2, 2, 2, 2, 2), "kmeans"), ((3, 1, 2), "graph")])
def test_any_depth_and_branching_is_kept_to(branching, start):
    parents = NestedHDP(branching, start=start, max_iter=2).fit(COUNTS).parents_
    depth = [0]
    for parent in parents:
        depth.append(depth[parent + 1] + 1)
    assert max(depth) == len(branching)
    assert all(n <= branching[depth[node]] for node, n in enumerate(np.bincount(parents + 1)) if n)


@pytest.mark.parametrize("wrong", [{"branching": 5}, {"branching": (3, 0)}, {"batch_size": 0}, {"subtree_size": 2}])
def test_an_impossible_setting_is_named(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        NestedHDP(**wrong).fit(COUNTS)
