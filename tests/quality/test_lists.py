import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

from topicgrove.errors import InputError
from topicgrove.quality.lists import columns_of, top_terms


@pytest.mark.parametrize("form", [list, np.array, sparse.csr_array])
def test_top_terms_are_the_heaviest_and_never_weightless(form):
    assert top_terms(form([[1, 5, 5, 2], [0, 0, 3, 0]]), 3).tolist() == [[1, 2, 3], [2, -1, -1]]


def test_an_unknown_word_gets_one_column_beyond_the_vocabulary():
    assert columns_of([["b", "x", "y"], ["x", "a"]], ["a", "b"]).tolist() == [[1, 2, 3], [2, 0, -1]]


@pytest.mark.parametrize(
    ("topics", "n", "message"),
    [([[-1.0, -2.0]], 2, "logarithms"), ([[np.nan, 1]], 2, "missing"), ([1, 2], 2, "row per"), ([[1, 2]], 1, "2 to")],
)
def test_a_mistake_is_named(topics, n, message):
    with pytest.raises(InputError, match=message):
        top_terms(topics, n)


def test_a_module_is_reached_from_the_package_without_its_own_import():
    code = "import topicgrove as tg; print(tg.quality.lists.top_terms([[1, 3, 2]], 2), hasattr(tg.quality, 'none'))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[[1 2]] False"
