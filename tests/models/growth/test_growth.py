import numpy as np
import pytest
from scipy import sparse

from topicgrove.models.growth.admission import round_sizes
from topicgrove.models.growth.kinship import Kinship
from topicgrove.models.growth.merging import merged
from topicgrove.models.growth.nodes import Clusterer, Node
from topicgrove.models.growth.shaping import thin
from topicgrove.models.growth.sharing import shared_out, small_sources
from topicgrove.models.start.shape import suited_levels
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.workers import Workers


def test_a_round_admits_a_tenth_unless_that_takes_over_a_dozen():
    assert round_sizes(1000, 400) == [100, 110, 121, 69]
    sizes = round_sizes(750, 18_846)
    assert (len(sizes), sum(sizes)) == (12, 18_846)
    shares = sizes / (750 + np.cumsum(sizes) - sizes)
    np.testing.assert_allclose(shares, (19_596 / 750) ** (1 / 12) - 1, atol=0.01)


def test_kinship_is_one_for_a_subject_whatever_the_lengths_and_zero_without_a_common_term():
    rng, one, other = np.random.default_rng(0), np.repeat([1 / 300, 0], 300), np.repeat([0, 1 / 300], 300)
    draws = [rng.multinomial(length, terms, n) for length, terms, n in ((12, one, 60), (90, one, 30), (12, other, 60))]
    kinship = Kinship(ShardedMatrix.of(sparse.csr_array(np.vstack(draws))), np.arange(150))
    short, long, unlike = (kinship.direction(np.arange(*span)) for span in ((0, 60), (60, 90), (90, 150)))
    assert short @ long == pytest.approx(1, abs=0.1)
    assert short @ unlike == 0


@pytest.mark.parametrize(
    ("sizes", "small"),
    [
        ([750, 18_846], [True, False]),
        ([5000, 300, 200, 6000], [False, True, True, False]),
        ([1000, 3000], [False, False]),
        ([12, 1_000_000], [False, False]),
        ([400, 1_000_000], [False, False]),
        ([1] * 150 + [400], [False] * 151),
    ],
)
def test_only_a_real_collection_beside_a_far_larger_one_is_protected(sizes, small):
    assert small_sources(np.array(sizes)).tolist() == small


def test_levels_are_shared_out_whole_and_in_the_small_groups_favour():
    parts = shared_out([10, 50], np.array([100, 3200]))  # 32 times the documents, 8 times the topics
    assert [level.tolist() for level in parts] == [[1, 9], [6, 44]]


def test_a_start_repeats_a_high_leaf_and_a_limit_lifts_deep_ones():
    tree = Node.of(np.array([-1, -1, 1, 1, 1]), np.array([5, 6, 7, 8]), np.array([3, 0, 2, 3]))
    start = tree.start()
    assert start.parents.tolist() == [-1, -1, 0, 1, 1]
    assert (start.rows.tolist(), start.leaves.tolist()) == ([5, 6, 7, 8], [4, 2, 3, 4])
    tree.limit(1)
    assert [leaf.own.tolist() for leaf in tree.children] == [[6], [7], [5, 8]]


def planted(*subjects):
    """24 documents on each subject, which is a path: its words are those of each topic on the way, in equal parts."""
    rng, places = np.random.default_rng(0), {}
    counts = np.zeros((24 * len(subjects), 4000), np.float32)
    for number, subject in enumerate(subjects):
        for depth in range(len(subject)):
            first = 20 * places.setdefault(subject[: depth + 1], len(places))
            counts[24 * number : 24 * number + 24, first : first + 20] = rng.multinomial(20, np.full(20, 0.05), 24)
    return ShardedMatrix.of(sparse.csr_array(counts))


def test_the_top_level_still_fits_a_screen_after_many_new_subjects_and_each_has_a_leaf():
    counts = planted(*((subject,) for subject in range(44)))
    clusterer, tree = Clusterer(counts, False, 0, Workers(1)), Node(leaves_for(range(12)))
    for known in range(12, 44, 4):
        tree = merged(tree, 24 * known, np.arange(24 * known, 24 * (known + 4)), clusterer)
    assert len(tree.children) == 20 < tree.n_leaves
    main_subjects = [np.bincount(leaf.own // 24).argmax() for leaf in tree.leaves()]
    assert sorted(main_subjects) == list(range(44))
    assert len(tree.rows) == 24 * 44


def leaves_for(numbers):
    return [Node(own=np.arange(24 * number, 24 * number + 24)) for number in numbers]


def grown(old, new):
    """The tree of the old subjects, grouped by their first letters, with the new ones merged into it."""
    counts, tops = planted(*old, *new), sorted({subject[0] for subject in old})
    tree = Node([Node(leaves_for(n for n, subject in enumerate(old) if subject[0] == top)) for top in tops])
    return merged(tree, 24 * len(old), np.arange(24 * len(old), counts.n_rows), Clusterer(counts, False, 0, Workers(1)))


OLD = [top + leaf for top in "abcdefgh" for leaf in "wxyz"]


def test_a_flood_gets_only_the_leaves_and_levels_that_a_build_of_the_whole_has_more():
    tree = grown(OLD, ["n" + middle + leaf for middle in "ijkl" for leaf in "stuvwxyz"])
    *upper, leaves = suited_levels(None, 24 * 64, flat=False)
    assert [leaf.own.tolist() for leaf in tree.leaves()][:32] == np.arange(24 * 32).reshape(32, 24).tolist()
    assert tree.n_leaves == pytest.approx(leaves, abs=2)
    assert tree.height == len(upper) + 1


def test_a_new_subject_within_an_old_topic_stays_together():
    tree = grown([top * 6 + leaf for top, leaf in OLD], ["a" * 6 + "n" + leaf for leaf in "stuv"])
    assert len(tree.children) == 8
    assert list(range(24 * 32, 24 * 36)) in [sorted(child.rows) for child in tree.children[0].children]


def test_thinning_joins_related_leaves_but_never_unrelated_ones():
    counts, branch = planted("ax", "ay", "b", "c"), Node(leaves_for(range(4)))
    thin(branch, 1, 1000, Kinship(counts, np.arange(96)))
    assert sorted(sorted(set(leaf.own // 24)) for leaf in branch.children) == [[0, 1], [2], [3]]


@pytest.mark.parametrize(("n_distinct", "is_divided"), [(48, True), (4, False)])
def test_a_leaf_is_crowded_by_different_texts_but_not_by_copies(n_distinct, is_divided):
    """The first leaf holds two subjects, and 48 more documents come on them."""
    counts = planted("ax", "ay", *"bcdefgh", "ax", "ay").csr()
    own = np.tile(np.linspace(0, 47, n_distinct).astype(int), 48 // n_distinct)
    new = own if n_distinct < 48 else 216 + own
    counts = ShardedMatrix.of(counts[np.concatenate([own, np.arange(48, 216), new])])
    tree = Node([Node(own=np.arange(48)), *leaves_for(range(2, 9))])
    tree = merged(tree, 216, np.arange(216, 264), Clusterer(counts, False, 0, Workers(1)))
    assert (len(tree.children), bool(tree.children[0].children)) == (8, is_divided)


def test_thinning_joins_small_leaves_before_it_makes_a_large_one_larger():
    counts = planted(*["abx"] * 8, *["aby"] * 8, "acx", "adx")
    branch = Node([Node(own=own) for own in np.split(np.arange(24 * 18), [24 * 8, 24 * 16, 24 * 17])])
    counts = ShardedMatrix.of(sparse.vstack([counts.csr(), planted(*"pq" * 99).csr()[:, ::-1]], format="csr"))
    thin(branch, 1, 24 * 6, Kinship(counts, np.arange(24 * 18)))
    assert sorted(len(leaf.own) for leaf in branch.children) == [48, 192, 192]
