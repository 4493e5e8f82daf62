import numpy as np

from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.stack import stacked


def test_a_stack_reads_as_the_matrix_of_all_its_rows():
    whole = np.random.default_rng(0).poisson(0.7, (9, 6)).astype(np.float32)
    whole[:4, 4:] = 0
    stack = stacked([ShardedMatrix.of(whole[:4, :4]), ShardedMatrix.of(whole[4:5]), ShardedMatrix.of(whole[5:])])
    assert stack.shape == whole.shape
    np.testing.assert_array_equal(stack.csr().toarray(), whole)
    np.testing.assert_array_equal(stack.take(np.array([7, 0, 4, 8, 0])).toarray(), whole[[7, 0, 4, 8, 0]])
    np.testing.assert_array_equal(stack.column_totals, whole.sum(axis=0))
    np.testing.assert_array_equal(stack.data, whole[whole > 0])
    for shard in (*stack.shards, stack.shard(3, 6), stack.shard(6, 8)):
        np.testing.assert_array_equal(shard.csr().toarray(), whole[shard.rows])
