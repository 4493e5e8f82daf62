import numpy as np
import pytest
from scipy import sparse

from topicgrove.quality import vectors as module
from topicgrove.quality.coherence import embedding_coherence
from topicgrove.quality.vectors import learn_vectors


def test_embedding_coherence_is_the_mean_cosine_of_the_terms_that_have_vectors():
    vectors = np.array([[3, 0], [1, 1], [0, 2], [0, 0]])
    found = embedding_coherence([[0, 1, 2], [0, 3, 1, 7], [3, 0]], vectors)
    assert found == pytest.approx([2 * 0.5**0.5 / 3, 0.5**0.5, 0])


@pytest.mark.parametrize("sample", [2_000_000, 1000])
def test_terms_are_nearer_the_more_they_share_a_subject(planted, monkeypatch, sample):
    monkeypatch.setattr(module, "SAMPLE_ENTRIES", sample)
    same, with_parent, strangers = embedding_coherence([[30, 31], [30, 0], [30, 50]], learn_vectors(planted.counts))
    assert min(same, with_parent) > strangers + 0.1


def test_a_term_that_never_occurs_has_no_vector():
    assert learn_vectors(np.array([[1, 0, 2], [3, 0, 0], [0, 0, 0]])).any(axis=1).tolist() == [True, False, True]


def test_one_document_gives_finite_vectors():
    assert np.isfinite(learn_vectors(np.array([[1, 2]]))).all()


def test_vectors_are_the_same_at_any_thread_count():
    counts = sparse.random_array((2000, 300), density=0.2, rng=0)
    assert np.array_equal(learn_vectors(counts, threads=1), learn_vectors(counts, threads=2))
