"""The index: postings of every passage and of every title, and BM25 over them. It holds no text.

A segment of the index covers one segment of counts and depends on no other, since whatever concerns the whole
collection is summed when the index is opened.
"""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from topicgrove.corpus.corpus import Corpus
from topicgrove.search.postings import Postings, inverted, write_postings
from topicgrove.shards.folder import Folder
from topicgrove.shards.workers import Workers
from topicgrove.sources.document import Document
from topicgrove.text.words import fold

# BM25's usual constants (Robertson and Zaragoza 2009): how soon repeats stop counting, and how much length does.
K1, B = 1.2, 0.75


def write_index(folder: Path, corpus: Corpus, titles: pl.Series, document_of: pl.Series, workers: Workers) -> None:
    """`titles` are the documents', and `document_of` has the document of each row of counts."""
    # As in the counts, a title goes with the first passage alone.
    titles = pl.select(pl.when(document_of.is_first_distinct()).then(titles.gather(document_of))).to_series()
    titles = titles.fill_null("")
    counts, within = corpus.counts, corpus.vocabulary.within

    def title_counts(rows: slice) -> sparse.csr_array:
        if not titles[rows].str.len_bytes().sum():
            return sparse.csr_array((rows.stop - rows.start, counts.n_columns), dtype=np.float32)
        return _title_counts(corpus, titles[rows], corpus.row_languages[rows]) @ within

    spans = [slice(*span) for span in pairwise([*range(0, counts.n_rows, 2**15), counts.n_rows])]
    pieces = {
        "texts": workers.map(lambda shard: shard.csr() @ within, counts.shards),
        "titles": map(title_counts, spans),
    }
    list(workers.map(lambda name: write_postings(folder / name, inverted(pieces[name]), counts.n_columns), pieces))
    np.save(folder / "title_digests.npy", np.concatenate([_digests(titles[rows]) for rows in spans]))


def write_index_without(folder: Path, segments: Sequence[Folder], kept: np.ndarray, n_terms: int) -> None:
    """One segment with those rows of all the `segments` that are marked `kept`."""
    digests = [segment.array("title_digests.npy") for segment in segments]
    marks = np.split(kept, np.cumsum([len(own) for own in digests[:-1]], dtype=int))
    for name in ("texts", "titles"):
        each = (Postings.open(segment, name).blocks(own, n_terms) for segment, own in zip(segments, marks, strict=True))
        write_postings(folder / name, chain.from_iterable(each), n_terms)
    np.save(folder / "title_digests.npy", np.concatenate(digests)[kept])


def _title_counts(corpus: Corpus, titles: pl.Series, languages: np.ndarray) -> sparse.csr_array:
    """Each title is read in its document's language, which a few words alone would not tell."""
    blocks = [
        corpus.recount((Document("", "", "", title) for title in titles.filter(languages == place)), Workers(1), code)
        for place, code in enumerate(corpus.language_codes)
    ]
    return sparse.vstack(blocks, format="csr")[np.argsort(np.argsort(languages, kind="stable"))]


def _digests(titles: pl.Series) -> np.ndarray:
    """The same for titles that differ only in case and punctuation; 0 for none."""
    plain = fold(pl.first().str.normalize("NFKC")).str.replace_all(r"[^\w+#]+|_", " ").str.strip_chars()
    words = titles.to_frame().select(plain).to_series()
    given, digests = (words != "").to_numpy(), np.zeros(len(titles), "<u8")
    hashes = (hashlib.blake2b(title.encode(), digest_size=8).digest() for title in words.filter(given).to_list())
    digests[given] = np.frombuffer(b"".join(hashes), "<u8")
    return digests


class Field:
    """Texts or titles, over all segments."""

    def __init__(self, segments: Sequence[Postings]) -> None:
        self._segments = segments
        self.lengths = np.concatenate([segment.lengths for segment in segments])
        self._bounds = np.cumsum([0, *(len(segment.lengths) for segment in segments)])
        usual = float(self.lengths.sum(dtype=np.float64)) / max(int(np.count_nonzero(self.lengths)), 1) or 1.0
        self._damping = K1 * (1 - B + B * self.lengths / usual)

    @cached_property
    def frequency(self) -> np.ndarray:
        """(terms,): how many rows hold each. An older segment knows fewer terms."""
        total = np.zeros(max(len(segment.frequency) for segment in self._segments), np.int32)
        for segment in self._segments:
            total[: len(segment.frequency)] += segment.frequency
        return total

    def score(self, terms: np.ndarray, weights: np.ndarray, scores: np.ndarray) -> None:
        """Add each row's BM25 to `scores`, with `weights` in the place of idf."""
        for segment, (start, stop) in zip(self._segments, pairwise(self._bounds), strict=True):
            segment.score(terms, weights * (K1 + 1), self._damping[start:stop], scores[start:stop])


class Index:
    """The rows of its segments follow one another, as the passages do."""

    def __init__(self, segments: Sequence[Folder]) -> None:
        self.texts = Field([Postings.open(segment, "texts") for segment in segments])
        self.titles = Field([Postings.open(segment, "titles") for segment in segments])
        self._digests = np.concatenate([segment.array("title_digests.npy") for segment in segments])

    @property
    def n_rows(self) -> int:
        return len(self._digests)

    def idf(self, terms: np.ndarray) -> np.ndarray:
        return self.rarity(self.texts.frequency[terms])

    def rarity(self, holding: np.ndarray) -> np.ndarray:
        """BM25's idf of what so many rows hold."""
        return np.log((self.n_rows + 1) / (holding.clip(max=self.n_rows).astype(np.float32) + 0.5))

    def titled(self, title: str) -> np.ndarray:
        """The rows that have this very title."""
        digest = _digests(pl.Series([title]))[0]
        return np.flatnonzero(self._digests == digest) if digest else np.zeros(0, np.int64)
