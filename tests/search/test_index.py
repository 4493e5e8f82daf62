import math

import numpy as np
import polars as pl
import pytest
from scipy import sparse

from topicgrove.corpus.count import count
from topicgrove.search import postings
from topicgrove.search.index import Field, Index, write_index, write_index_without
from topicgrove.search.postings import Postings, inverted, write_postings
from topicgrove.shards.folder import Folder
from topicgrove.shards.workers import Workers
from topicgrove.sources.document import Document
from topicgrove.text.settings import TextSettings

TERMS, WEIGHTS = np.array([0, 7, 38]), np.array([1.0, 2.5, 0.5])


@pytest.fixture
def counts():
    counts = np.random.default_rng(0).poisson(0.3, (90, 40)).astype(np.float32)
    counts[11] = 0
    counts[:50, 30:] = 0
    return counts


def segment(folder, counts):
    pieces = [sparse.csr_array(counts[start : start + 10]) for start in range(0, len(counts), 10)]
    write_postings(folder / "own", inverted(pieces), counts.shape[1])
    return Postings.open(Folder(folder), "own")


def scored(field):
    scores = np.zeros(len(field.lengths), np.float32)
    field.score(TERMS, WEIGHTS, scores)
    return scores


def textbook_bm25(counts):
    usual = counts.sum() / counts.any(axis=1).sum()
    return [
        sum(
            weight * row[term] * 2.2 / (row[term] + 1.2 * (0.25 + 0.75 * row.sum() / usual))
            for term, weight in zip(TERMS, WEIGHTS, strict=True)
        )
        for row in counts
    ]


@pytest.mark.parametrize(("rows", "entries", "blocks"), [(2**16, 2**23, 1), (20, 2**23, 5), (2**16, 1, 9)])
def test_scores_are_bm25_however_rows_fall_into_blocks(counts, tmp_path, monkeypatch, rows, entries, blocks):
    monkeypatch.setattr(postings, "BLOCK_ROWS", rows)
    monkeypatch.setattr(postings, "BLOCK_ENTRIES", entries)
    own = segment(tmp_path, counts)
    assert len(own.first_rows) == blocks
    assert scored(Field([own])) == pytest.approx(textbook_bm25(counts), rel=1e-5)


def test_a_later_segment_with_new_terms_scores_as_if_built_with_the_first(counts, tmp_path):
    field = Field([segment(tmp_path / "old", counts[:50, :30]), segment(tmp_path / "new", counts[50:])])
    assert scored(field) == pytest.approx(textbook_bm25(counts), rel=1e-5)
    assert field.frequency.tolist() == (counts > 0).sum(axis=0).tolist()


def test_rows_beyond_two_bytes_keep_their_numbers(tmp_path):
    column = np.zeros((2**16 + 2**14, 1), np.float32)
    column[[3, 2**16 - 1, 2**16 + 5]] = [[1], [100_000], [0.2]]
    write_postings(tmp_path / "own", inverted(map(sparse.csr_array, np.split(column, 5))), 1)
    scores = np.zeros(len(column), np.float32)
    Field([Postings.open(Folder(tmp_path), "own")]).score(np.array([0]), np.array([1.0]), scores)
    assert np.flatnonzero(scores).tolist() == [3, 2**16 - 1, 2**16 + 5]


def test_an_index_without_some_rows_scores_as_if_they_had_never_been_there(counts, tmp_path, monkeypatch):
    monkeypatch.setattr(postings, "BLOCK_ROWS", 20)
    kept = np.arange(90) % 7 > 0
    kept[20:40], kept[counts[:, 35] > 0] = False, False  # a whole block, and a whole term
    for name, rows, width in (("old", slice(0, 50), 30), ("new", slice(50, 90), 40)):
        for field, own in (("texts", counts[rows, :width]), ("titles", 0 * counts[rows, :width])):
            write_postings(tmp_path / name / field, inverted(map(sparse.csr_array, np.split(own, 10))), width)
        np.save(tmp_path / name / "title_digests.npy", np.arange(90, dtype=np.uint64)[rows])
    write_index_without(tmp_path / "less", [Folder(tmp_path / "old"), Folder(tmp_path / "new")], kept, 40)
    less = Folder(tmp_path / "less")
    assert scored(Index([less]).texts) == pytest.approx(textbook_bm25(counts[kept]), rel=1e-5)
    assert Index([less]).texts.frequency.tolist() == (counts[kept] > 0).sum(axis=0).tolist()
    assert 35 not in less.array("texts/keys.npy") % 2**32
    assert less.array("title_digests.npy").tolist() == np.flatnonzero(kept).tolist()


@pytest.fixture
def indexed(tmp_path):
    titles, texts = ["Zanzibar: a history", "", ""], ["A giant black hole.", "The black hole.", "A black cat."]
    documents = [Document("", "", text, title) for title, text in zip(titles, texts, strict=True)]
    settings = TextSettings(language="en", keep=("black hole", "giant black hole"))
    corpus = count(documents, tmp_path / "corpus", settings, Workers(1))
    write_index(tmp_path / "index", corpus, pl.Series(titles), pl.Series([0, 1, 2]), Workers(1))
    return corpus, Index([Folder(tmp_path / "index")])


def test_a_phrase_is_indexed_with_its_words_and_the_phrases_inside_it(indexed):
    corpus, index = indexed
    terms = corpus.vocabulary.find(["giant black hole", "black hole", "hole", "black"], "en").to_numpy()
    assert corpus.counts.document_frequency[terms].tolist() == [1, 1, 0, 1]
    assert index.texts.frequency[terms].tolist() == [1, 2, 2, 3]
    assert index.idf(terms)[1] == pytest.approx(math.log(1 + (3 - 2 + 0.5) / (2 + 0.5)))


def test_a_title_is_known_again_though_the_index_holds_no_text(indexed, tmp_path):
    assert indexed[1].titled("ZANZIBAR - a History").tolist() == [0]
    assert indexed[1].titled("?").tolist() == []
    stored = b"".join(file.read_bytes() for file in (tmp_path / "index").rglob("*.npy")).lower()
    assert b"zanzibar" not in stored
    assert b"hole" not in stored
