import numpy as np
import pytest
from scipy import sparse

from topicgrove.models.joining.space import start_vectors
from topicgrove.shards.workers import Workers


@pytest.mark.parametrize(("n_terms", "winner"), [(3, "points"), (40, "words")])
def test_points_decide_the_likeness_of_titles_and_words_that_of_long_texts(n_terms, winner):
    rng, rows = np.random.default_rng(0), np.arange(200)
    sides = {"points": rows % 2, "words": rows // 100}
    points = (np.eye(8)[sides["points"]] + 0.01 * rng.standard_normal((200, 8))).astype(np.float32)
    counts = np.zeros((200, 2, n_terms), np.float32)
    counts[rows, sides["words"]] = rng.integers(4, 6, (200, n_terms))
    vectors = start_vectors(
        points, sparse.csr_array(counts.reshape(200, -1)), np.ones(2 * n_terms, bool), rng, Workers(1)
    )
    gaps = {name: np.linalg.norm(vectors[side == 0].mean(axis=0)) for name, side in sides.items()}
    assert max(gaps, key=gaps.get) == winner
