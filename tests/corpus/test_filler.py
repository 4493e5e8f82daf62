import numpy as np
import pytest
from scipy import sparse

from topicgrove.corpus.filler import _tf_idf, _topicality


@pytest.mark.parametrize("n_documents", [60, 600])
def test_words_strewn_at_random_have_no_topicality_whatever_the_number_and_length_of_documents(n_documents):
    rng = np.random.default_rng(0)
    lengths = rng.integers(20, 200, (n_documents, 1))
    doc_term = sparse.csr_array(rng.poisson(lengths / 400, (n_documents, 400)).astype(np.float32))
    topicality, error = _topicality(_tf_idf(doc_term, np.ones(400)), np.arange(400))
    assert abs(topicality.mean()) < error.mean() / 2
    assert np.mean(abs(topicality) < 3 * error) > 0.95
