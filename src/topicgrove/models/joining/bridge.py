"""From a document's counts, its encoder's vector or both, to its point in the space that all languages share."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topicgrove.models.joining.matching import LEAST_COSINE, matched, nearest
from topicgrove.models.joining.projection import term_vectors
from topicgrove.models.lanes import padded
from topicgrove.models.products import times
from topicgrove.models.start.vectors import centred, unit
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.workers import Workers

# The translations that one round finds teach the next, until their number grows by less than this part.
MOST_ROUNDS = 4
SETTLED = 0.1
# A language's offset is measured on so many documents, and halved if only so few have a counterpart.
_COMPARED, _FEW = 2000, 5
# Unit vectors that differ by less in every dimension differ by rounding.
SAME = 1e-4


@dataclass(frozen=True)
class Sample:
    """Rows to learn from. None is empty."""

    counts: sparse.csr_array
    vectors: np.ndarray  # (rows, dimensions), of which there may be none
    languages: np.ndarray
    groups: np.ndarray  # the same for rows that are known to translate each other
    term_languages: np.ndarray  # -1 for a term of none
    is_joined: np.ndarray  # (languages,)


@dataclass(frozen=True)
class Bridge:
    """A point is the part that the words give, then the part that the vector gives. Either may have no dimensions."""

    term_vectors: np.ndarray  # (terms, dimensions), padded to lanes
    word_mean: np.ndarray
    vector_means: np.ndarray  # (languages, dimensions)
    term_languages: np.ndarray
    is_joined: np.ndarray  # (languages,): the documents of any other have no points

    @classmethod
    def learn(cls, sample: Sample, by_words: bool, seed: int, workers: Workers) -> tuple["Bridge", np.ndarray]:
        """Also returns the sample's groups, joined with those that have turned out to be their translations."""
        rng, groups = np.random.default_rng(seed), sample.groups
        fixed = _vector_means(sample, rng, workers), sample.term_languages, sample.is_joined

        def fitted(is_last: bool) -> "Bridge":
            if not by_words:
                return cls(np.zeros((sample.counts.shape[1], 0), np.float32), np.zeros(0, np.float32), *fixed)
            terms = padded(term_vectors(sample.counts, groups, sample.languages, rng, workers, with_strangers=is_last))
            return cls(terms, _projected(sample.counts, terms).mean(axis=0), *fixed)

        for _ in range(0 if np.ptp(sample.languages) == 0 else MOST_ROUNDS if by_words else 1):
            points = fitted(False).points(sample.counts, sample.vectors)
            before, groups = groups, matched(points, sample.groups, sample.languages, workers)
            if _links(groups) <= (1 + SETTLED) * _links(before):
                break
        return fitted(True), groups

    def points(self, counts: sparse.csr_array, vectors: np.ndarray) -> np.ndarray:
        """Centred unit vectors, or zeros for a row with nothing to go by. Each depends on its own row alone."""
        languages = row_languages(counts, self.term_languages).clip(0)
        by_words = _projected(counts, self.term_vectors) if self.term_vectors.size else vectors[:, :0]
        parts = _centred(by_words, self.word_mean), _centred(unit(vectors), self.vector_means[languages])
        return unit(np.hstack(parts, dtype=np.float32)) * self.is_joined[languages, None]


def row_languages(counts: sparse.csr_array, term_languages: np.ndarray) -> np.ndarray:
    """A row's words are all of one language, so that has the highest number among its terms'. An empty row gets 0."""
    spoken = sparse.csr_array((term_languages[counts.indices], counts.indices, counts.indptr), counts.shape)
    return spoken.max(axis=1).toarray()


def _projected(counts: sparse.csr_array, terms: np.ndarray) -> np.ndarray:
    # A map of a file is read-only, which the kernel was not compiled for; so it gets a copy of the rows that it needs.
    used, columns = np.unique(counts.indices, return_inverse=True)
    own = ShardedMatrix(counts.indptr.astype(np.int64), columns.astype(np.int32), np.log1p(counts.data), len(used))
    return unit(times(own, padded(terms[used]), Workers(1)))


def _centred(vectors: np.ndarray, means: np.ndarray) -> np.ndarray:
    centred = vectors - means
    return unit(centred) * (vectors.any(axis=1) & (np.abs(centred) > SAME / 2).any(axis=1))[:, None]


def _links(groups: np.ndarray) -> int:
    return len(groups) - len(np.unique(groups))


def _vector_means(sample: Sample, rng: np.random.Generator, workers: Workers) -> np.ndarray:
    """The mean vector, plus what each language adds to a vector, as seen between documents on one subject.

    A language's own mean would not do: where it has subjects of its own, that holds them too.
    """
    has_vector = sample.vectors.any(axis=1)
    vectors, languages = unit(sample.vectors[has_vector]), sample.languages[has_vector]
    offsets = np.zeros((len(sample.is_joined), vectors.shape[1]), np.float32)
    if not vectors.size:
        return offsets
    main, *others = np.argsort(-np.bincount(languages), kind="stable")
    pool = vectors[languages == main]
    directions = centred(pool)
    for language in others:
        own = vectors[rng.permutation(np.flatnonzero(languages == language))[:_COMPARED]]
        if len(own):
            found, cosines = (column.ravel() for column in nearest(centred(own), directions, 1, workers))
            differences = (own - pool[found])[cosines >= LEAST_COSINE]
            offsets[language] = differences.sum(axis=0) / (len(differences) + _FEW)
    return offsets + (vectors - offsets[languages]).mean(axis=0)
