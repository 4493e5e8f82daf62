from math import log

import numpy as np
import pytest

from topicgrove.errors import InputError
from topicgrove.quality.structure import branches_of, cross_level_npmi, diversity, pair_diversity, sibling_diversity

TOP = [[0, 1, 2], [0, 3, 4], [0, 3, 5]]


def test_the_diversities_are_as_worked_by_hand():
    assert diversity(TOP) == 6 / 9
    assert sibling_diversity(TOP) == 4 / 9
    assert pair_diversity(TOP, [[0, 1], [1, 2]]) == pytest.approx([4 / 6, 2 / 6])


def test_a_short_list_counts_only_the_terms_that_it_has():
    top = [[0, 1, 2], [3], [4]]
    assert diversity(top) == sibling_diversity(top) == pair_diversity(top, [[1, 2]])[0] == 1


def test_cross_level_npmi_leaves_out_shared_terms():
    counts = np.array([[1, 1, 1], [0, 1, 1], [1, 1, 0], [1, 0, 0]])
    found = cross_level_npmi([[0, 1], [0, 2], [1, 0]], [[0, 1], [0, 2]], counts)
    assert found == pytest.approx([log(0.5 / (0.75 * 0.5)) / log(2), -1])


@pytest.mark.parametrize(("parents", "message"), [([-1], "each of the 2"), ([1, 0], "before"), ([-1, 1], "before")])
def test_parents_must_make_a_tree(parents, message):
    with pytest.raises(InputError, match=message):
        branches_of(parents, 2)
