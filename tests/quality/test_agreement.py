import numpy as np
import pytest
from sklearn.metrics import adjusted_mutual_info_score

from topicgrove.errors import InputError
from topicgrove.quality.agreement import home_agreement, label_agreement, matched_overlap

PARENTS = [-1, -1, 0, 0]  # topic 1 has no children


def test_homes_that_follow_the_labels_agree_fully():
    found = label_agreement([2, 2, 3, 3, 1, 1], PARENTS, ["a/x", "a / x", "a/y", "a/y", "b", " b"])
    assert [found.ami_top, found.ami[1], found.purity[1], found.tree_f1] == pytest.approx([1] * 4)
    assert found.main_labels == ["a/x", "b", "a/x", "a/y"]
    assert found.main_label_shares == [0.5, 1, 1, 1]


def test_mixed_homes_agree_as_worked_by_hand():
    found = label_agreement([2, 2, 3, 1, 1, -1, 2, 2], PARENTS, [*"aaaabb", None, float("nan")])
    assert (found.documents, found.labels) == (6, 2)
    assert found.purity == pytest.approx([4 / 6, 4 / 6])
    assert found.ami[0] == pytest.approx(adjusted_mutual_info_score(list("aaaabb"), [0, 0, 0, 1, 1, -1]))
    assert found.tree_f1 == pytest.approx((2 * 3 / (4 + 3) + 2 * 1 / (2 + 2)) / 2)


def test_small_labels_stay_out_of_tree_f1_beside_large_ones():
    assert label_agreement([2] * 20 + [3] * 20 + [1, -1], PARENTS, [*"a" * 20, *"b" * 20, *"cc"]).tree_f1 == 1


@pytest.mark.parametrize("labels", ["aaa", "abc", [None] * 3])
def test_labels_that_form_no_groups_are_refused(labels):
    with pytest.raises(InputError, match="into groups"):
        label_agreement([1, 2, 3], PARENTS, list(labels))


def test_a_run_that_only_numbers_its_topics_differently_agrees_fully():
    ami, recurs = home_agreement([2, 2, 3, 3, 1, 1, -1], PARENTS, [3, 3, 2, 2, 0, 0, -1], [-1, -1, 1, 1])
    assert [*ami, *recurs] == pytest.approx([1] * 6)


def test_topics_that_another_run_joins_recur_in_part():
    ami, recurs = home_agreement([2, 2, 3, 3, 1, 1], PARENTS, [0, 0, 0, 0, 1, 1], [-1, -1])
    assert ami[0] == 1 > ami[1]
    assert recurs == pytest.approx([1, 1, 2 / 3, 2 / 3])


def test_each_topic_of_another_run_is_matched_once():
    assert matched_overlap([[0, 1], [0, 9], [5, 6]], np.array([[6, 7, 8], [1, 0, 2]])).tolist() == [1, 0, 0.5]
