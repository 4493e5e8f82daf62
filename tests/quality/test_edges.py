from math import log

import numpy as np
import pytest
from scipy.stats import entropy

from topicgrove.errors import InputError
from topicgrove.quality import edges as module
from topicgrove.quality.edges import cooc_sim, edge_scores, embed_sim, hellinger_sim, kl_sim
from topicgrove.quality.vectors import learn_vectors


def test_embed_sim_is_the_mean_cosine_across_the_edge():
    vectors = np.array([[2, 0], [0, 1], [3, 4], [0, 0]])
    assert embed_sim([[0, 1], [0, 2, 3]], [[0, 1]], vectors) == pytest.approx([(1 + 0.6 + 0 + 0.8) / 4])


def test_cooc_sim_divides_by_the_documents_of_the_childs_term(monkeypatch):
    monkeypatch.setattr(module, "_PAIRS_AT_ONCE", 4)
    counts = np.array([[1, 1, 1], [1, 1, 0], [1, 0, 0], [0, 0, 1]])
    found = cooc_sim([[0], [1, 2]], [[0, 1], [1, 0]], counts)
    assert found == pytest.approx([(log(2 / 2) + log(1 / 2)) / 2, (log(2 / 3) + log(1 / 3)) / 2])


def test_the_measures_on_distributions_match_their_definitions():
    rng = np.random.default_rng(0)
    topics, edges = rng.dirichlet(np.ones(30), 150), rng.integers(150, size=(400, 2))
    parents, children = topics[edges.T]
    distances = np.linalg.norm(np.sqrt(parents) - np.sqrt(children), axis=1) / np.sqrt(2)
    assert hellinger_sim(7 * topics, edges) == pytest.approx(1 - distances, abs=5e-4)
    assert kl_sim(7 * topics, edges) == pytest.approx(-entropy(parents, children, axis=1), abs=1e-5)


def test_a_child_that_lacks_its_parents_terms_has_a_finite_kl_sim():
    assert kl_sim([[1, 0], [0, 1]], [[0, 1]]) == pytest.approx([log(1e-12)])


def test_every_measure_puts_all_true_edges_above_all_false_ones(planted):
    edges = np.array([(parent, child) for parent in range(3) for child in range(3, 9)])
    true = planted.parents[edges[:, 1]] == edges[:, 0]
    scores = edge_scores(planted.topic_term, edges, planted.counts, learn_vectors(planted.counts))
    assert [values[true].min() > values[~true].max() for values in scores.values()] == [True] * 4


@pytest.mark.parametrize("edges", [[[0, 2]], [[-1, 0]], [0, 1], [[0.0, 1.0]]])
def test_edges_must_be_pairs_of_topics(edges):
    with pytest.raises(InputError, match="from 0 to 1"):
        hellinger_sim(np.eye(2), edges)
