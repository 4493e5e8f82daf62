from itertools import combinations
from math import log

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from scipy import sparse

from topicgrove.errors import InputError
from topicgrove.quality.coherence import MEASURES, coherence
from topicgrove.quality.lists import columns_of
from topicgrove.quality.windows import Sequences, Windows

# Term 0 is in three documents of four, term 1 in two of those, term 2 in the other one, and term 3 in none.
COUNTS = np.array([[2, 1, 0, 0], [1, 4, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0]])


@pytest.mark.parametrize(
    ("measure", "expected"),
    [("u_mass", log(2 / 3)), ("pmi", log(0.5 / (0.75 * 0.5))), ("npmi", log(4 / 3) / log(2))],
)
def test_a_pair_scores_as_worked_by_hand(measure, expected):
    assert coherence([[0, 1]], COUNTS, measure) == pytest.approx([expected])


def test_u_mass_divides_by_the_higher_ranked_term():
    assert coherence([[1, 0], [0, 1]], COUNTS, "u_mass") == pytest.approx([0, log(2 / 3)], abs=1e-9)


def test_tfidf_coherence_is_as_worked_by_hand():
    first = np.array([1, 0.625, 1]) * log(4 / 3)
    second = np.array([0.75, 1, 0]) * log(2)
    assert coherence([[0, 1]], COUNTS, "tfidf") == pytest.approx([log(first @ second / first.sum())], rel=1e-6)


def test_terms_that_are_in_every_document_have_an_npmi_of_one():
    assert coherence([[0, 1]], np.ones((3, 2))) == [1]


@pytest.mark.parametrize("measure", MEASURES)
def test_terms_that_no_document_holds_score_finitely_and_lowest(measure):
    good, *bad = coherence([[0, 1], [3, 0], [0, 3], [3, 9], [0], []], COUNTS, measure)
    assert np.isfinite(bad).all()
    assert max(bad) < good
    assert max(bad) == pytest.approx({"npmi": -1, "c_v": 0}.get(measure, log(1e-12)))


@pytest.mark.parametrize("measure", MEASURES)
def test_a_list_scores_the_same_alone_as_among_longer_ones(measure):
    assert coherence([[2, 1, 0], [0, 1]], COUNTS, measure)[1] == pytest.approx(coherence([[0, 1]], COUNTS, measure)[0])


def test_no_lists_give_no_scores():
    assert coherence([], COUNTS).shape == (0,)


@pytest.fixture(scope="module")
def texts():
    rng = np.random.default_rng(0)
    return [[f"w{n % 40}" for n in rng.zipf(1.3, length)] for length in [0, 1, 10, 110, *rng.integers(2, 160, 40)]]


TOPICS = [["w1", "w2", "w7", "w30", "w5"], ["w9", "w1", "w22", "w13", "w39"]]


@pytest.mark.parametrize(
    ("theirs", "ours", "window"),
    [("u_mass", "u_mass", None), ("c_npmi", "npmi", 10), ("c_uci", "pmi", 10), ("c_v", "c_v", 110), ("c_v", "c_v", 3)],
)
def test_values_agree_with_gensim(texts, theirs, ours, window):
    dictionary = Dictionary(texts)
    vocabulary = [dictionary[column] for column in range(len(dictionary))]
    peer = CoherenceModel(
        topics=TOPICS, texts=texts, dictionary=dictionary, coherence=theirs, window_size=window, processes=1
    )
    counts = np.array([[text.count(word) for word in vocabulary] for text in texts])
    reference = Windows(Sequences.of(texts, vocabulary), window) if window else counts
    expected = peer.get_coherence_per_topic()
    assert coherence(columns_of(TOPICS, vocabulary), reference, ours) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("size", [2, 10, 110])
def test_exact_windows_match_writing_every_window_out(texts, size):
    windows = [set(text[i : i + size]) for text in texts for i in range(max(len(text) - size + 1, 1))]

    def share(*words):
        return np.mean([window.issuperset(words) for window in windows])

    expected = [np.mean([log((share(a, b) + 1e-12) / share(a)) for a, b in combinations(t, 2)]) for t in TOPICS]
    vocabulary = sorted({word for topic in TOPICS for word in topic})
    stream = (Sequences.of(part, vocabulary) for part in (texts[:7], [], texts[7:]))
    found = coherence(columns_of(TOPICS, vocabulary), Windows(stream, size, exact=True), "u_mass")
    assert found == pytest.approx(expected)


def test_many_shards_and_threads_give_what_a_dense_product_gives():
    counts = sparse.random_array((4000, 200), density=0.2, rng=0, format="csr")
    present = counts.toarray()[:, [7, 3]] > 0
    one, two = (coherence([[7, 3]], counts, "u_mass", threads=threads) for threads in (1, 2))
    assert one == two == pytest.approx([log(present.all(axis=1).sum() / present[:, 0].sum())])


def test_a_long_collection_is_cut_between_documents():
    texts = Sequences(np.tile(np.array([0, 1, 2, 2], np.int32), 300_000), np.arange(0, 1_200_001, 4))
    assert len(texts.shards()) > 1
    # Each text has the windows 01, 12 and 22.
    assert coherence([[1, 0]], Windows(texts, 2), "u_mass") == pytest.approx([log(1 / 2)])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: coherence([[0, 1]], COUNTS, "cv"), "Choose from npmi"),
        (lambda: coherence([["a", "b"]], COUNTS), "columns_of"),
        (lambda: coherence(np.full((2, 4), 0.25), COUNTS), "top_terms"),
        (lambda: coherence(np.zeros((2, 4000)), COUNTS), "top_terms"),
        (lambda: coherence([[0, 1]], -COUNTS), "negative"),
        (lambda: coherence([[0, 1]], 0 * COUNTS), "none of the topics' terms"),
        (lambda: coherence([[0, 1]], Windows([], 10), "tfidf"), "matrix of counts"),
        (lambda: coherence([[0, 1]], Windows([], 10)), "no texts"),
        (lambda: Windows([], 1), "holds no pair"),
        (lambda: Sequences.of(["one string"], ["one"]), "list of words"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
