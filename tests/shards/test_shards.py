import os
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from topicgrove.shards import matrix
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.workers import Workers


@given(st.lists(st.integers(0, 9), min_size=1, max_size=40))
@settings(derandomize=True, deadline=None, max_examples=60)
def test_shards_cover_every_row_once(lengths):
    dense = (np.arange(9) < np.array(lengths)[:, None]) * 2.0
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matrix, "FEWEST_ENTRIES", 5)
        patch.setattr(matrix, "MOST_ROWS", 7)
        shards = ShardedMatrix.of(dense).shards
    np.testing.assert_array_equal(np.vstack([shard.csr().toarray() for shard in shards]), dense)
    assert all(1 <= shard.n_rows <= 7 for shard in shards)


def test_a_written_matrix_is_as_wide_as_its_widest_block_and_outlives_its_files(tmp_path):
    stored = ShardedMatrix.write(tmp_path / "m", [sparse.csr_array([[1, 0]]), sparse.csr_array([[0, 2, 3], [0, 0, 0]])])
    shutil.rmtree(tmp_path / "m", ignore_errors=True)
    assert stored.csr().toarray().tolist() == [[1, 0, 0], [0, 2, 3], [0, 0, 0]]
    assert stored.column_totals.tolist() == [1, 2, 3]


@pytest.mark.parametrize("method", ["map", "map_processes"])
def test_results_come_in_order_and_the_input_is_not_read_far_ahead(method):
    items = iter(range(1000))
    results = getattr(Workers(2), method)(abs, items)
    assert [next(results) for _ in range(20)] == list(range(20))
    assert next(items) < 30


def test_processes_are_other_processes():
    assert os.getpid() not in set(Workers(2).map_processes(lambda _: os.getpid(), range(4)))


@pytest.mark.parametrize("few", [0, 50])
def test_a_matrix_that_is_mapped_by_shards_gives_the_same_rows(tmp_path, monkeypatch, few):
    for name, value in (("MOST_ROWS", 7), ("MAPPED_WHOLE", 0), ("_FEW_ROWS", few)):
        monkeypatch.setattr(matrix, name, value)
    rng = np.random.default_rng(0)
    dense = rng.integers(3, size=(40, 9)) * (np.arange(40) // 7 != 2)[:, None]  # one shard is empty
    stored, rows = ShardedMatrix.write(tmp_path, [ShardedMatrix.of(dense).csr()]), rng.integers(30, size=50)
    np.testing.assert_array_equal(stored.take(rows).toarray(), dense[rows])
    assert stored.take(rows[:0]).shape == (0, 9)
    np.testing.assert_array_equal(np.vstack([shard.csr().toarray() for shard in stored.shards]), dense)
