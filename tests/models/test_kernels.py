"""Kernels against NumPy."""

import numpy as np
import pytest
from scipy import sparse

from topicgrove.models.lanes import padded
from topicgrove.models.products import times, transposed_times
from topicgrove.models.weights import TermWeights
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.workers import Workers


@pytest.mark.parametrize("width", [1, 16, 37])
def test_sparse_products_match_dense_ones(width):
    rng = np.random.default_rng(width)
    dense = rng.poisson(0.1, (30, 25)) * rng.random((30, 25))
    right, left = rng.random((25, width)), rng.random((30, width))
    matrix = ShardedMatrix.of(dense)
    np.testing.assert_allclose(times(matrix, padded(right), Workers(1))[:, :width], dense @ right, rtol=1e-5)
    columns, rows = transposed_times(matrix.shards[0], padded(left))
    np.testing.assert_array_equal(columns, np.flatnonzero(dense.any(axis=0)))
    np.testing.assert_allclose(rows[:, :width], (dense.T @ left)[columns], rtol=1e-5)


@pytest.mark.parametrize(
    ("scheme", "expected"),
    [("one", [1, 1, 1]), ("idf", [np.log(2), 0, 0]), ("pmi", [np.log((3 / 4) / (3 / 8)), 0, np.log(1 / (5 / 8))])],
)
def test_term_weights_worked_by_hand(scheme, expected):
    counts = ShardedMatrix.of(sparse.csr_array([[3, 1], [0, 4]]))
    np.testing.assert_allclose(TermWeights.fit(scheme, counts).per_token(counts.shards[0]), expected, atol=1e-6)
