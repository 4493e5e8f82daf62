"""A score that joins the patterns' evidence, direct and indirect, with how words are distributed over documents."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse
from scipy.special import expit

from topicgrove.shards.matrix import ShardedMatrix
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
    spellings: pl.Series  # of each column, in plain spelling
    doc_term: ShardedMatrix

    def term_doc(self, terms: pl.Series) -> sparse.csr_array:
        """A row of unit length, or an empty one, for each of some distinct terms. Columns spelt alike are added up."""
        places = positions(self.spellings, terms)
        columns = np.flatnonzero(places < len(terms))
        entries = np.ones(len(columns), np.float32), (columns, places[columns])
        chosen = sparse.csr_array(entries, shape=(len(self.spellings), len(terms)))
        parts = []
        for shard in self.doc_term.shards:
            part = shard.csr() @ chosen
            # A long document holds a little of everything, and so says less of what belongs together.
            breadth = np.repeat(np.diff(shard.indptr), np.diff(part.indptr)).astype(np.float32)
            part.data = np.log1p(part.data) / np.sqrt(breadth)
            parts.append(part)
        return _scaled(sparse.vstack(parts).T.tocsr(), 2)


@dataclass(frozen=True)
class Combined:
    counts: PairCounts
    distribution: Distribution

    @cached_property
    def terms(self) -> pl.Series:
        return pl.concat([self.counts.terms, self.distribution.spellings.alias("term")]).unique()

    def __call__(self, narrower: pl.Series, broader: pl.Series) -> np.ndarray:
        features = self.features(narrower, broader)
        return expit(INTERCEPT + sum(weight * features[name] for name, weight in WEIGHTS.items()))

    def features(self, narrower: pl.Series, broader: pl.Series) -> dict[str, np.ndarray]:
        x, y = positions(narrower, self.counts.terms), positions(broader, self.counts.terms)
        distinct, place = np.unique(y, return_inverse=True)
        up, examples = self._up, self._examples[distinct]
        used = np.unique(examples.indices)
        asked = pl.concat([narrower, broader, self.counts.terms[used]]).unique().sort()
        term_doc = self.distribution.term_doc(asked)
        own, other, documents = positions(narrower, asked), positions(broader, asked), np.diff(term_doc.indptr)
        profiles = _scaled(examples[:, used] @ term_doc[positions(self.counts.terms[used], asked)], 2)
        as_broader = np.log1p(self._direct.matrix.sum(axis=0))
        return {
            "stated": np.log1p(4 * self._direct(narrower, broader)),
            "stated_inversely": np.log1p(4 * self._direct(broader, narrower)),
            "chained": _dots(up, x, up.T.tocsr(), y) ** 0.25,
            "siblings": _dots(up, x, examples @ up[:-1], place) ** 0.5,
            "broader_general": as_broader[y],
            "narrower_general": as_broader[x],
            "broader_common": np.log1p(documents[other]),
            "narrower_common": np.log1p(documents[own]),
            "among_hyponyms": np.sqrt(_dots(term_doc, own, profiles, place)),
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
