"""A score that joins the patterns' evidence, direct and indirect, with how words are distributed over documents."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import expit

from topicgrove.taxonomy.counts import PairCounts, positions
from topicgrove.taxonomy.scorers import Lookup

# A logistic regression on the detection benchmarks' validation folds; `python -m benchmarks.taxonomy` fits one.
WEIGHTS = {
    "stated": 0.28,  # the weight of the pair's matches
    "stated_inversely": -0.65,
    "chained": 4.18,  # x is a z, and z is a y
    "siblings": 4.03,  # x has other hypernyms in common with y's hyponyms
    "broader_general": 0.45,  # how often y is a hypernym
    "narrower_general": -0.42,
    "broader_common": 0.16,  # the documents that hold y
    "narrower_common": -0.09,
    "among_hyponyms": 1.99,  # x stands in the documents of y's hyponyms
}
INTERCEPT = -2.89
# A hypernym's documents are those of its so many best attested hyponyms.
_PROFILED = 50


@dataclass(frozen=True)
class Distribution:
    terms: pl.Series  # distinct, in plain spelling
    term_doc: sparse.csr_array  # rows of unit length, with a last, empty one for any other term
    documents: np.ndarray  # the number that hold each term

    @classmethod
    def of(cls, spellings: pl.Series, doc_term: sparse.csr_array) -> Self:
        """Columns that are spelt alike are added up."""
        terms = spellings.unique().sort()
        entries = np.ones(len(spellings), np.float32), (positions(spellings, terms), np.arange(len(spellings)))
        term_doc = (sparse.csr_array(entries, shape=(len(terms) + 1, len(spellings))) @ doc_term.T).tocsr()
        # A long document holds a little of everything, and so says less of what belongs together.
        breadth = np.bincount(term_doc.indices, minlength=term_doc.shape[1])
        term_doc.data = (np.log1p(term_doc.data) / np.sqrt(breadth[term_doc.indices])).astype(np.float32)
        return cls(terms, _scaled(term_doc, 2), np.diff(term_doc.indptr))

    def rows(self, terms: pl.Series) -> sparse.csr_array:
        return self.term_doc[positions(terms, self.terms)]


@dataclass(frozen=True)
class Combined:
    counts: PairCounts
    distribution: Distribution

    @cached_property
    def terms(self) -> pl.Series:
        return pl.concat([self.counts.terms, self.distribution.terms.alias("term")]).unique()

    def __call__(self, narrower: pl.Series, broader: pl.Series) -> np.ndarray:
        features = self.features(narrower, broader)
        return expit(INTERCEPT + sum(weight * features[name] for name, weight in WEIGHTS.items()))

    def features(self, narrower: pl.Series, broader: pl.Series) -> dict[str, np.ndarray]:
        x, y = positions(narrower, self.counts.terms), positions(broader, self.counts.terms)
        up, spread = self._up, self.distribution
        own, other = positions(narrower, spread.terms), positions(broader, spread.terms)
        as_broader = np.log1p(self._direct.matrix.sum(axis=0))
        distinct, place = np.unique(y, return_inverse=True)
        profiles = _scaled(self._examples[distinct] @ spread.rows(self.counts.terms), 2)
        return {
            "stated": np.log1p(4 * self._direct(narrower, broader)),
            "stated_inversely": np.log1p(4 * self._direct(broader, narrower)),
            "chained": _dots(up, x, up.T.tocsr(), y) ** 0.25,
            "siblings": _dots(up, x, self._examples[distinct] @ up[:-1], place) ** 0.5,
            "broader_general": as_broader[y],
            "narrower_general": as_broader[x],
            "broader_common": np.log1p(spread.documents[other]),
            "narrower_common": np.log1p(spread.documents[own]),
            "among_hyponyms": np.sqrt(_dots(spread.term_doc, own, profiles, place)),
        }

    @cached_property
    def _direct(self) -> Lookup:
        return Lookup(self.counts.terms, self.counts.matrix("weight"))

    @cached_property
    def _up(self) -> sparse.csr_array:
        """The chance of each hypernym, given a term."""
        return _scaled(self._direct.matrix, 1)

    @cached_property
    def _examples(self) -> sparse.csr_array:
        """For each hypernym, the shares of its best attested hyponyms."""
        best = self.counts.pairs.filter(pl.col("weight").rank("ordinal", descending=True).over("broader") <= _PROFILED)
        places = positions(best["broader"], self.counts.terms), positions(best["narrower"], self.counts.terms)
        shape = len(self.counts.terms) + 1, len(self.counts.terms)
        return _scaled(sparse.csr_array((best["weight"].to_numpy(), places), shape=shape), 1)


def _scaled(matrix: sparse.csr_array, order: int) -> sparse.csr_array:
    """With rows of length 1 in this norm."""
    lengths = matrix.power(order).sum(axis=1) ** (1 / order)
    return (sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ matrix).tocsr()


def _dots(left: sparse.csr_array, rows: np.ndarray, right: sparse.csr_array, others: np.ndarray) -> np.ndarray:
    """The product of each of the left's `rows` with one of the right's."""
    dots = np.zeros(len(rows))
    order = np.argsort(others, kind="stable")
    distinct, starts = np.unique(others[order], return_index=True)
    filled = np.diff(left.indptr)[rows] > 0
    for other, pairs in zip(distinct, np.split(order, starts[1:]), strict=False):
        pairs = pairs[filled[pairs]]
        if len(pairs) and right.indptr[other] < right.indptr[other + 1]:
            dots[pairs] = left[rows[pairs]] @ right[[other]].toarray()[0]
    return dots
