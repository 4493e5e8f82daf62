import numpy as np
import polars as pl
import pytest
from scipy import sparse

from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.taxonomy.combined import Combined, Distribution
from topicgrove.taxonomy.counts import PairCounts
from topicgrove.taxonomy.scorers import Smoothed, count_scorer, ppmi_scorer

ROWS = [("dog", "pet", 4), ("dog", "animal", 2), ("cat", "pet", 1), ("Oak_tree", "plant", 2), ("pet", "dog", 1)]


def counts(rows=ROWS, filter="none"):
    return PairCounts.of(pl.DataFrame(rows, ["narrower", "broader", "count"], orient="row"), filter)


def score(scorer, narrower, broader):
    return scorer(pl.Series([narrower]), pl.Series([broader]))[0]


def test_count_and_ppmi_are_as_worked_by_hand():
    assert score(count_scorer(counts()), "oak tree", "plant") == pytest.approx(2 / 10)
    assert score(ppmi_scorer(counts()), "dog", "pet") == pytest.approx(np.log(4 * 10 / (6 * 5)))
    assert score(ppmi_scorer(counts()), "cat", "animal") == score(ppmi_scorer(counts()), "yak", "pet") == 0


@pytest.mark.parametrize(("name", "left"), [("none", 5), ("inverse", 4), ("2", 3), ("3", 1)])
def test_each_filter_keeps_fewer_pairs(name, left):
    assert len(counts(filter=name).pairs) == left


def test_svd_ppmi_is_the_truncation_that_numpy_gives():
    random = np.random.default_rng(0)
    table = counts([(f"x{x}", f"y{y}", 1) for x, y in random.integers(12, size=(90, 2))])
    ppmi = ppmi_scorer(table)
    left, values, right = np.linalg.svd(ppmi.matrix.toarray()[:-1, :-1])
    rows, columns = np.indices((len(table.terms),) * 2).reshape(2, -1)
    found = Smoothed.of(ppmi, 5).truncated(3)(table.terms[rows], table.terms[columns])
    np.testing.assert_allclose(found, ((left[:, :3] * values[:3]) @ right[:3]).ravel(), atol=1e-4)


def test_the_combined_score_infers_from_chains_siblings_and_shared_documents():
    rows = [("dog", "mammal", 3), ("mammal", "animal", 3), ("dog", "pet", 3), ("cat", "pet", 3), ("oak", "tree", 3)]
    words = pl.Series(["dog", "wolf", "oak", "elm"])
    doc_term = sparse.csr_array(np.array([[2, 1, 0, 0], [0, 0, 2, 1]], np.float32))
    scorer = Combined(counts(rows), Distribution(words, ShardedMatrix.of(doc_term)))
    assert score(scorer, "dog", "animal") > score(scorer, "oak", "animal")
    assert score(scorer, "cat", "mammal") > score(scorer, "cat", "tree")
    assert score(scorer, "wolf", "mammal") > score(scorer, "elm", "mammal")
    assert score(scorer, "dog", "mammal") > 0.5 > score(scorer, "mammal", "dog")
