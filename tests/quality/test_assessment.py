import numpy as np
import pytest

from topicgrove.errors import InputError
from topicgrove.quality.assessment import COHERENCES, assess


def test_the_planted_tree_has_the_structure_that_was_planted(planted):
    found = assess(planted.topic_term, planted.counts, planted.parents)
    assert found.levels["topics"].to_list() == [3, 6]
    assert found.edges.select("parent", "child").rows() == [(0, 3), (0, 4), (1, 5), (1, 6), (2, 7), (2, 8)]
    assert found.edges["strength"].to_list() == [0.5] * 6
    for measure in ("diversity", "sibling_diversity", "parent_child_diversity", "parent_non_child_diversity"):
        assert found.overall[measure] == 1
    assert found.ranking.select("k", "average_precision").rows() == [(6, 1)]


def test_a_topic_of_unrelated_terms_is_the_weakest_by_every_coherence(planted):
    jumble = np.zeros(90)
    jumble[::10] = 1
    topics = assess(np.vstack([planted.topic_term, jumble]), planted.counts).topics
    assert [topics[measure].arg_min() for measure in COHERENCES] == [9] * 6


def test_a_child_under_the_wrong_parent_is_the_weakest_edge(planted):
    edges = assess(planted.topic_term, planted.counts, [-1, -1, -1, 0, 0, 1, 1, 2, 0]).edges
    assert edges.sort("embed_sim").select("parent", "child").row(0) == (0, 8)


def test_further_links_are_scored_but_stay_out_of_the_means(planted):
    links = np.zeros((9, 9))
    links[2, 3] = 0.25
    plain, linked = (assess(planted.topic_term, planted.counts, planted.parents, links=psi) for psi in (None, links))
    assert linked.edges.filter(main=False).select("parent", "child", "strength").rows() == [(2, 3, 0.25)]
    assert linked.overall == pytest.approx(plain.overall)


def test_a_flat_model_has_no_edge_measures(planted):
    found = assess(planted.topic_term[3:], planted.counts)
    assert found.edges.is_empty()
    assert found.overall["embed_sim"] is None


def test_an_empty_topic_and_terms_outside_the_reference_leave_every_score_finite(planted):
    topic_term = np.vstack([planted.topic_term, np.zeros(90)])
    found = assess(topic_term, planted.counts[::6], [*planted.parents, 0])
    assert np.isfinite(
        [*found.overall.values(), *found.topics.select(list(COHERENCES)).to_numpy().flat, *found.edges.to_numpy().flat]
    ).all()


def test_a_transposed_matrix_is_refused(planted):
    with pytest.raises(InputError, match="row per topic"):
        assess(planted.topic_term.T, planted.counts)
