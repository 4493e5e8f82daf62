import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_mutual_info_score

from tests.models.planted import planted
from topicgrove.models.start.clusters import settled
from topicgrove.models.start.cutting import cut_levels, subjects
from topicgrove.models.start.neighbours import heaviest, nearest
from topicgrove.models.start.shape import suited_levels
from topicgrove.models.start.tree import graph_start
from topicgrove.models.start.vectors import lsa, passed_on, unit
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.workers import Workers

ONE = Workers(1)


def random_rows(seed, shape=(80, 40)):
    rng = np.random.default_rng(seed)
    return unit(rng.random(shape) * (rng.random(shape) < 0.3)).astype(np.float32)


def only_largest(matrix, n):
    return np.where(matrix >= np.sort(matrix, axis=1)[:, [-n]], matrix, 0)


def test_heaviest_keeps_the_largest_of_each_row():
    rows = random_rows(0)
    np.testing.assert_array_equal(heaviest(ShardedMatrix.of(rows), 11).csr().toarray(), only_largest(rows, 11))


def test_neighbours_match_an_exact_search_where_nothing_is_cut():
    rows = random_rows(1)
    cosine = rows @ rows.T * (1 - np.eye(len(rows)))
    np.testing.assert_allclose(nearest(ShardedMatrix.of(rows), 5, ONE).toarray(), only_largest(cosine, 5), atol=1e-6)


def test_lsa_keeps_the_inner_products_of_a_low_rank_matrix():
    rng = np.random.default_rng(2)
    matrix = rng.random((50, 4)) @ rng.random((4, 30))
    vectors = lsa(ShardedMatrix.of(matrix), 16, rng, ONE)
    np.testing.assert_allclose(vectors @ vectors.T, matrix @ matrix.T, rtol=1e-3)


def test_a_stray_joins_a_cluster_instead_of_becoming_one():
    angles = np.array([0, 0.01, 0.02, 0.5, 0.51, 0.52, 1.5])
    points = np.c_[np.cos(angles), np.sin(angles)].astype(np.float32)
    [labels] = cut_levels(points, np.ones(7), np.abs(angles[:, None] - angles), [2], [0.5])
    assert labels.tolist() in ([0, 0, 0, 1, 1, 1, 1], [1, 1, 1, 0, 0, 0, 0])


def test_no_parent_has_an_only_child_and_copies_stay_together():
    data = planted(branches=4)
    counts = ShardedMatrix.of(sparse.vstack([data.counts, data.counts[[0] * 200]]))
    start = graph_start(counts, (4, 12, 24), 0, ONE, even=False)
    assert np.bincount(start.parents[4:]).min() >= 2
    assert len(set(start.leaves[450:])) == 1
    assert adjusted_mutual_info_score(data.leaf, start.parents[start.leaves[:450]]) > 0.95


@pytest.mark.parametrize("n", [1, 3, 15, 200, 5_000, 10**6])
def test_the_default_shape_grows_and_its_top_fits_a_screen(n):
    levels = suited_levels(None, n, flat=False)
    assert levels == sorted(set(levels))
    assert 1 <= levels[0] <= 20
    assert levels[-1] <= max(1, n / 2)


def test_settling_heeds_the_parent_and_empties_no_leaf():
    # The point at 0.55 is nearer to the leaf at 1.0 than to any other, but that leaf's parent lies far off.
    angles = np.array([0, 0, 0, 0.55, 1, 1, 1, 2.6, 2.6, 2.6, 0, 0.01])
    points, weights = np.c_[np.cos(angles), np.sin(angles)], np.where(angles == 0.55, 1e-6, 1)
    leaves, lineage = np.array([0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 3]), np.array([[0, 1, 1, 0], [0, 1, 2, 3]])
    assert settled(points, weights, leaves, lineage[1:], 1, ONE)[3] == 1
    found = settled(points, weights, leaves, lineage, 3, ONE)
    assert lineage[0, found[3]] == 0
    assert set(found) == {0, 1, 2, 3}


def test_a_canned_reply_has_a_branch_to_itself_and_a_common_answer_stays_with_its_like():
    answers = planted(documents=180).counts
    one_offs, canned = sparse.eye_array(30), sparse.csr_array(np.ones((100, 3)))
    counts = sparse.block_diag([sparse.vstack([answers, answers[[0] * 100]]), one_offs, canned], "csr")
    for clusters, _ in graph_start(ShardedMatrix.of(counts), (5, 12), 0, ONE).levels(counts.shape[0]):
        assert np.flatnonzero(clusters == clusters[-1]).tolist() == list(range(310, 410))
        assert np.count_nonzero(clusters[1:180] == clusters[0]) >= 5


def test_a_free_top_level_has_as_many_topics_as_there_are_separate_subjects():
    data = planted(branches=5)
    counts = ShardedMatrix.of(data.counts)
    fixed, free = (graph_start(counts, (9, 30), 0, ONE, even=False, free_top=own) for own in (False, True))
    assert np.count_nonzero(fixed.parents < 0) == 9
    assert adjusted_mutual_info_score(data.leaf // 3, free.parents[free.leaves]) > 0.98


def test_subjects_that_shade_into_each_other_stay_apart():
    angles = np.linspace(0, 1.5, 9)
    assert subjects(np.c_[np.cos(angles), np.sin(angles)]).tolist() == list(range(9))


def test_titles_find_their_subject_through_rare_words_although_common_ones_link_them_to_all_others():
    rng, subject = np.random.default_rng(0), np.arange(3000) % 5
    common, own = rng.integers(40, size=(3000, 3)), 40 + 300 * subject[:, None] + rng.integers(300, size=(3000, 2))
    counts = sparse.csr_array((np.ones(15_000), (np.repeat(np.arange(3000), 5), np.c_[common, own].ravel())))
    top, _ = graph_start(ShardedMatrix.of(counts), (5, 25), 0, ONE).levels(3000)[0]
    assert adjusted_mutual_info_score(subject, top) > 0.985


def test_a_title_that_shares_no_term_keeps_its_own_direction_when_vectors_are_passed_on():
    counts = sparse.csr_array(np.array([[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 1, 0], [0, 0, 1]], np.float32))
    passed = passed_on(np.eye(5, dtype=np.float32), counts, np.ones(3))
    assert passed[4].argmax() == 4
    assert (passed[4] @ passed[:4].T).max() < 0.3
