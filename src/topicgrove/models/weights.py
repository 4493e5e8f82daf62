"""Term weights (after Wilson and Chew 2010): a token adds its weight, not 1, to every count."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from topicgrove.errors import InputError
from topicgrove.shards.matrix import Shard, ShardedMatrix

WEIGHTS = ("one", "idf", "pmi")


@dataclass(frozen=True)
class TermWeights:
    """one: 1.  idf: ln(D / df_w).  pmi: max(0, ln(p(w|d) / p(w))).  A weight can be zero."""

    scheme: str
    rarity: np.ndarray  # (terms,): ln(D / df_w) for idf, -ln p(w) for pmi, 1 for one

    @classmethod
    def fit(cls, scheme: str, counts: ShardedMatrix) -> Self:
        if scheme == "one":
            rarity = np.ones(counts.n_columns)
        elif scheme == "idf":
            rarity = np.log(counts.n_rows / np.maximum(counts.document_frequency, 1))
        elif scheme == "pmi":
            totals = counts.column_totals
            rarity = np.log(totals.sum() / np.where(totals > 0, totals, 1))
        else:
            raise InputError(f"Unknown term weights {scheme!r}. Choose one of: {', '.join(WEIGHTS)}.")
        return cls(scheme, rarity.astype(np.float32))

    def per_token(self, shard: Shard) -> np.ndarray:
        """The weight of one token of each entry of the shard."""
        weights = self.rarity[shard.indices]
        if self.scheme != "pmi":
            return weights
        lengths = np.repeat(shard.csr().sum(axis=1), np.diff(shard.indptr))
        return np.maximum(weights + np.log(shard.data / lengths), 0, dtype=np.float32)

    def apply(self, shard: Shard) -> Shard:
        """The shard with its counts multiplied by their weights."""
        return shard if self.scheme == "one" else replace(shard, data=shard.data * self.per_token(shard))
