"""Which passages answer best. Words find them, and topics then settle the order of the leading ones."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from topicgrove.search.index import Index
from topicgrove.search.query import Query
from topicgrove.shards.matrix import ShardedMatrix

# So many documents are ranked again. The number is fixed, so that pages of results never overlap.
POOL = 200
# The topics of a query are those of so many of its best matches.
FEEDBACK = 30
# The part of a query's score that depends on topical similarity.
TOPICAL = 0.3
# A document is searched for by its heaviest terms, until their postings come to so many.
LIKE_TERMS = 60
LIKE_POSTINGS = 3_000_000
# The power of topical similarity in likeness, beside a power of 1 for the words' cosine. Related documents were
# on the same subject about equally often from 1 to 5, in articles and posts alike, and less often below 1.
LIKE_TOPICAL = 2
# Shares are rougher across languages, and with that power they hid translations.
FOREIGN_TOPICAL = 0.5
# The power of nearness in likeness, where there are points. Above CERTAIN, it marks a known translation.
LIKE_NEAR, CERTAIN = 4, 1.5
# What nearness alone is worth beside the best match of words, and what the weaker of the two adds to the stronger.
NEAR, BOTH = 0.7, 0.5
# In browsing, a passage of so many words counts for half of a long one.
STUB = 30


@dataclass(frozen=True)
class Ranking:
    """The leading documents, each by its best passage, best first."""

    rows: np.ndarray
    scores: np.ndarray
    total: int  # of documents, these and the rest

    @classmethod
    def of(cls, rows: np.ndarray, scores: np.ndarray, document_of: np.ndarray, n: int) -> Self:
        """The `n` best documents among the ascending `rows`. Of equals, the earlier comes first."""
        if len(rows) and len(document_of) > document_of[-1] + 1:
            is_first = np.diff(document_of[rows], prepend=-1) > 0
            group = np.cumsum(is_first) - 1
            best = np.flatnonzero(scores == np.maximum.reduceat(scores, np.flatnonzero(is_first))[group])
            best = best[np.diff(group[best], prepend=-1) > 0]
            rows, scores = rows[best], scores[best]
        leading = np.flatnonzero(scores >= (np.partition(scores, -n)[-n] if len(rows) > n else 0))
        leading = leading[np.argsort(-scores[leading], kind="stable")[:n]]
        return cls(rows[leading], scores[leading], len(rows))

    def rescored(self, scores: np.ndarray) -> "Ranking":
        order = np.argsort(-scores, kind="stable")
        return Ranking(self.rows[order], scores[order], self.total)


@dataclass(frozen=True)
class Nearness:
    """What a grove with points knows of a document beyond its own terms."""

    cosines: np.ndarray  # (passages,)
    is_foreign: np.ndarray  # (passages,): in another language than the document
    twins: sparse.csr_array  # (terms, terms): from each of its terms to those of any language that are spelt alike


@dataclass(frozen=True)
class Ranker:
    index: Index
    counts: ShardedMatrix  # (passages, terms)
    shares: ShardedMatrix  # (passages, topics)
    document_of: np.ndarray

    def word_scores(self, query: Query) -> np.ndarray:
        """(passages,): BM25 of text and title."""
        scores = np.zeros(self.index.n_rows, np.float32)
        for field in (self.index.texts, self.index.titles):
            field.score(query.terms, query.weights, scores)
        if len(titled := self.index.titled(query.text)):
            scores[titled] += scores.max() or 1
        return scores

    def with_nearness(self, scores: np.ndarray, nearness: np.ndarray, allowed: np.ndarray | None) -> np.ndarray:
        """Words or nearness can each make a passage an answer; nearness, only among the nearest."""
        words, nearest = scores / (scores.max() or 1), self._leading(nearness, allowed, POOL)
        near = np.zeros_like(words)
        near[nearest.rows] = NEAR * nearest.scores
        return np.maximum(words, near) + BOTH * np.minimum(words, near)

    def by_scores(self, scores: np.ndarray, allowed: np.ndarray | None, n: int) -> Ranking:
        """The scores as a part of the best one, lowered for passages that are off the leading ones' topics."""
        found = self._leading(scores, allowed, max(n, POOL))
        if not found.total:
            return found
        relative = found.scores / found.scores[0]
        shares, similarity = self.shares.take(found.rows[:POOL]), np.zeros(len(relative), np.float32)
        similarity[:POOL] = _topical(shares, relative[:FEEDBACK] ** 4 @ shares[:FEEDBACK])
        return found.rescored(relative * (1 - TOPICAL + TOPICAL * similarity))

    def by_likeness(
        self, counts: sparse.csr_array, topics: np.ndarray, nearness: Nearness | None, allowed: np.ndarray | None
    ) -> Ranking:
        """The documents most like one row of `counts` with these shares: by tf-idf cosine and topical similarity.

        Where there are points, each passage's `nearness` counts like the cosine; it alone reaches other languages.
        """
        terms, weights = self.key_terms(counts)
        scores = np.zeros(self.index.n_rows, np.float32)
        self.index.texts.score(terms, weights * self.index.idf(terms), scores)
        rows = self._leading(scores, allowed, POOL).rows
        vector = self._unit(counts)
        if nearness is not None:
            rows, vector = (
                np.union1d(rows, self._leading(nearness.cosines, allowed, POOL).rows),
                vector @ nearness.twins,
            )
        cosine = (self._unit(self.counts.take(rows)) @ vector.T).toarray().ravel()
        # The floors keep a match of words alone, or of topics alone, above nothing.
        topical = 0.05 + 0.95 * _topical(self.shares.take(rows), topics)
        if nearness is None:
            likeness = (0.01 + 0.99 * cosine) * topical**LIKE_TOPICAL
            return Ranking(rows, likeness, len(rows)).rescored(likeness.clip(max=1))
        near, power = nearness.cosines[rows], np.where(nearness.is_foreign[rows], FOREIGN_TOPICAL, LIKE_TOPICAL)
        likeness = ((cosine + near.clip(0.1, 1) ** LIKE_NEAR) / 2 * topical**power).clip(max=1)
        likeness[near > CERTAIN] = 1
        found = Ranking.of(rows, likeness, self.document_of, POOL)
        return Ranking(found.rows, found.scores, len(found.rows))

    def key_terms(self, counts: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """The terms that best find a document's like, heaviest first, with their weights."""
        vector = self._unit(counts)
        frequency = self.index.texts.frequency[vector.indices]
        # A term of one document alone is most often this document's own, and finds nothing.
        order = np.lexsort((-vector.data, frequency < 2))[:LIKE_TERMS]
        order = order[np.cumsum(frequency[order]) - frequency[order] < LIKE_POSTINGS]
        return vector.indices[order], vector.data[order]

    def tellingness(self, rows: np.ndarray, topic: int) -> np.ndarray:
        """How well each of the ascending `rows` shows what the topic is about: from 0 to 1."""
        only, lengths = np.eye(1, self.shares.n_columns, topic, np.float32)[0], self.index.texts.lengths[rows]
        similarity = np.empty(len(rows), np.float32)
        for shard in self.shares.shards:
            own = slice(*np.searchsorted(rows, [shard.rows.start, shard.rows.stop]))
            similarity[own] = _topical(shard.csr()[rows[own] - shard.first_row], only)
        return similarity * lengths / (lengths + STUB)

    def _leading(self, scores: np.ndarray, allowed: np.ndarray | None, n: int) -> Ranking:
        rows = np.flatnonzero(scores > 0 if allowed is None else (scores > 0) & allowed)
        return Ranking.of(rows, scores[rows], self.document_of, n)

    def _unit(self, counts: sparse.csr_array) -> sparse.csr_array:
        """Sublinear tf-idf, each row of length 1."""
        weights = np.log1p(counts.data) * self.index.idf(counts.indices)
        sizes = np.diff(counts.indptr)
        lengths = np.sqrt(np.bincount(np.repeat(np.arange(len(sizes)), sizes), weights**2, len(sizes)))
        return sparse.csr_array((weights / np.repeat(lengths, sizes), counts.indices, counts.indptr), counts.shape)


def _topical(shares: sparse.csr_array, topics: np.ndarray) -> np.ndarray:
    """Bhattacharyya's coefficient between each row of `shares` and `topics`, over all levels: from 0 to 1."""
    return shares.sqrt() @ np.sqrt(topics) / np.sqrt(shares.sum(axis=1) * topics.sum()).clip(1e-15)
