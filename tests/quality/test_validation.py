import pytest

from topicgrove.errors import InputError
from topicgrove.quality.validation import edges_to_judge, judged_good, roc_auc


@pytest.mark.parametrize(("asked", "given", "of_the_tree"), [(8, 8, 4), (16, 16, 6), (100, 18, 6)])
def test_half_of_the_pairs_to_judge_are_edges_of_the_tree(planted, asked, given, of_the_tree):
    pairs = {tuple(pair) for pair in edges_to_judge(planted.parents, asked)}
    assert len(pairs) == given
    assert sum(planted.parents[child] == parent for parent, child in pairs) == of_the_tree


def test_a_flat_model_has_nothing_to_judge():
    with pytest.raises(InputError, match="one level"):
        edges_to_judge([-1, -1], 10)


def test_an_edge_is_good_when_four_judges_of_five_agree():
    assert judged_good([4, 3, 1, 2, 12], [5, 5, 1, 3, 15]).tolist() == [True, False, True, False, True]


def test_roc_auc_is_the_share_of_good_and_bad_pairs_in_the_right_order():
    assert roc_auc({"m": [0.9, 0.3, 0.4, 0.1]}, [True, True, False, False]) == {"m": 0.75}


def test_votes_of_one_kind_are_refused():
    with pytest.raises(InputError, match="both good and bad"):
        roc_auc({"m": [1, 2]}, [True, True])
