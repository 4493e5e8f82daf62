"""Two groves' documents as tf-idf vectors over one vocabulary, and what these say of their topics.

Vectors come from the unpruned counts, with phrases taken apart, so it matters little what each build kept or joined.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from topicgrove.grove.grove import Grove
from topicgrove.shards.norms import unit_rows
from topicgrove.tree.succession import branches_of

# Of a language with more passages an even sample is compared.
MOST_PASSAGES = 40_000
# A word in this part of a grove's passages that its model left out is filler there, and is left out of both.
COMMON = 0.02
# Keeps a small, loose topic from seeming like everything. At 1, likeness would be the plain cosine of the centres.
CAUTION = 0.25
# A dense product takes about this part of a sparse one's time for each pair of numbers.
_DENSE = 0.01
_TOPICS_AT_ONCE, _WORDS_AT_ONCE = 64, 4096
_TINY = 1e-12


@dataclass(frozen=True)
class Profiles:
    """One grove's passages in one language."""

    vectors: sparse.csr_array  # (passages, words), of length 1
    members: sparse.csr_array  # (topics, passages)

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.members.sum(axis=1)

    @cached_property
    def sums(self) -> sparse.csr_array:
        return self.members @ self.vectors

    @cached_property
    def cohesion(self) -> np.ndarray:
        """(topics,): the mean cosine of two different passages of each, on the high side; 1 without two."""
        pairs = self.sizes * (self.sizes - 1)
        mean = (self.sums.power(2).sum(axis=1) - self.sizes) / np.maximum(pairs, 1)
        return np.where(pairs > 0, mean + CAUTION / np.maximum(self.sizes, 1), 1)

    def likeness(self, other: "Profiles") -> np.ndarray:
        """(own topics, other's): the mean cosine between their passages, over the geometric mean of their cohesions.

        That is the cosine of their centres without most of the chance that lowers it for small topics.
        """
        between = _products(self.sums, other.sums) / np.maximum(np.outer(self.sizes, other.sizes), 1)
        return between / np.sqrt(np.outer(self.cohesion, other.cohesion))

    def typical(self, other: "Profiles", topics: np.ndarray) -> np.ndarray:
        """(2, topics): how many of each one's own passages, and of all the other's, are as near it as its median."""
        found = np.zeros((2, len(topics)))
        for start in range(0, len(topics), _TOPICS_AT_ONCE):
            some = topics[start : start + _TOPICS_AT_ONCE]
            sums = self.sums[some].toarray()
            theirs = other.vectors @ sums.T
            for column, topic in enumerate(some):
                if (size := self.sizes[topic]) > 1:
                    own = self.vectors[self.members[[topic]].indices] @ sums[column]
                    near = (own - 1) / (size - 1)  # each without itself
                    bar = max(np.median(near), _TINY)
                    found[:, start + column] = (near >= bar).sum(), (theirs[:, column] / size >= bar).sum()
        return found


def _products(ours: sparse.csr_array, theirs: sparse.csr_array) -> np.ndarray:
    """Of each row with each. Words that many topics hold are multiplied as dense blocks, which is far quicker."""
    both = [own.tocsc() for own in (ours, theirs)]
    is_dense = np.prod([np.diff(own.indptr) / own.shape[0] for own in both], axis=0) > _DENSE
    products = (both[0][:, ~is_dense] @ both[1][:, ~is_dense].T).toarray()
    for words in np.array_split(np.flatnonzero(is_dense), is_dense.sum() // _WORDS_AT_ONCE + 1):
        products += both[0][:, words].toarray() @ both[1][:, words].toarray().T
    return products


def profiles(first: Grove, second: Grove, language: str) -> list[Profiles]:
    groves = first, second
    samples = [_sample(grove, language) for grove in groves]
    words = [_words(grove, language) for grove in groves]
    verdicts = pl.concat(words).group_by("key").agg(pl.col("is_modelled", "is_filler").any())
    keys = verdicts.filter("is_modelled", ~pl.col("is_filler")).select("key").sort("key").with_row_index("column")
    counts = []
    for grove, rows, own in zip(groves, samples, words, strict=True):
        vocabulary, known = grove.corpus.vocabulary, own.join(keys, "key")
        entries = np.ones(len(known), np.float32), (known["index"], known["column"])
        to_shared = sparse.csr_array(entries, (len(vocabulary), len(keys)))
        counts.append(grove.corpus.counts.take(rows) @ (to_shared + vocabulary.phrase_parts @ to_shared))
    # Each grove has an equal say in what is common, whatever its size.
    common = np.mean([(own.sign().sum(axis=0) + 1) / (own.shape[0] + 2) for own in counts], axis=0)
    result = []
    for grove, rows, own in zip(groves, samples, counts, strict=True):
        vectors = unit_rows(sparse.csr_array(own.log1p() * -np.log(common), dtype=np.float32))
        homes = np.where(np.diff(vectors.indptr) > 0, grove.placement("passages").homes[rows], -1)
        result.append(Profiles(vectors, branches_of(grove.tree).members(homes)))
    return result


def _sample(grove: Grove, language: str) -> np.ndarray:
    rows = np.flatnonzero(grove.corpus.row_languages == grove.corpus.language_codes.index(language))
    return np.sort(np.random.default_rng(0).permutation(rows)[:MOST_PASSAGES])


def _words(grove: Grove, language: str) -> pl.DataFrame:
    corpus = grove.corpus
    is_modelled = np.isin(np.arange(len(corpus.vocabulary)), grove.model_terms)
    spoken = np.count_nonzero(corpus.row_languages == corpus.language_codes.index(language))
    is_common = corpus.counts.document_frequency >= max(COMMON * spoken, 10)
    terms = corpus.vocabulary.select("key", "language", "parts").with_row_index()
    terms = terms.with_columns(is_modelled=is_modelled, is_filler=is_common & ~is_modelled)
    return terms.filter(pl.col("parts").is_null(), language=language).drop("parts", "language")
