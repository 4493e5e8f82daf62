"""The scorers by name, on a grove's matches or on a file of counted pairs."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
import polars as pl

from topicgrove.errors import InputError
from topicgrove.taxonomy.combined import Combined, Distribution
from topicgrove.taxonomy.counts import PairCounts, head_pairs, plain
from topicgrove.taxonomy.evaluation import Benchmarks
from topicgrove.taxonomy.hyperbolic.space import Space
from topicgrove.taxonomy.pair_lists import read_pairs
from topicgrove.taxonomy.scorers import RANKS, Embedded, Scorer, Smoothed, count_scorer, ppmi_scorer
from topicgrove.taxonomy.weighing import weighed

if TYPE_CHECKING:
    from topicgrove.grove.concepts.taxonomy import Taxonomy

SCORERS = ("count", "ppmi", "svd", "combined", "embedding")
# The rank of the SVD where there is no validation fold to choose one by.
_RANK = 25


@dataclass(frozen=True)
class Evidence:
    rows: pl.DataFrame  # `narrower`, `broader`, `count` and perhaps `weight`
    distribution: Distribution | None = None
    space: Space | None = None
    _counted: dict[str, PairCounts] = field(default_factory=dict)
    _made: dict[tuple[str, str], Scorer] = field(default_factory=dict)

    @classmethod
    def of(cls, taxonomy: "Taxonomy") -> Self:
        corpus = taxonomy.grove.corpus
        spellings = corpus.vocabulary.select("key").select(plain(pl.col("key"))).to_series()
        return cls(head_pairs(weighed(taxonomy.matches)), Distribution(spellings, corpus.counts), taxonomy.space)

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(read_pairs(path))

    def scorer(self, name: str, filter: str = "none") -> Scorer:
        if (name, filter) not in self._made:
            self._made[name, filter] = self._make(name, self._counts(filter))
        return self._made[name, filter]

    def _counts(self, filter: str) -> PairCounts:
        if filter not in self._counted:
            self._counted[filter] = PairCounts.of(self.rows, filter)
        return self._counted[filter]

    def _make(self, name: str, counts: PairCounts) -> Scorer:
        if name == "count":
            return count_scorer(counts)
        if name == "ppmi":
            return ppmi_scorer(counts)
        if name == "svd":
            return Smoothed.of(ppmi_scorer(counts), _RANK)
        if name not in SCORERS:
            raise InputError(f"There is no scorer {name!r}. Choose one of: {', '.join(SCORERS)}.")
        if not (self.distribution and self.space):
            raise InputError(f"The scorer {name!r} needs a grove. For a file of pairs choose count, ppmi or svd.")
        return Combined(counts, self.distribution) if name == "combined" else Embedded(self.space)

    def score(self, narrower: str, broader: str) -> dict[str, float]:
        pair = pl.DataFrame({"x": [narrower], "y": [broader]}).select(plain(pl.all()))
        return {name: float(self.scorer(name)(pair["x"], pair["y"])[0]) for name in SCORERS}

    def evaluate(self, folder: str | PathLike[str], name: str, filter: str) -> pl.DataFrame:
        """The SVD's rank is chosen on the validation folds, and is given with the scorer's name."""
        benchmarks = Benchmarks.read(Path(folder).expanduser())
        if name == "svd":
            scorer, rank = _validated(self._counts(filter), benchmarks)
            name = f"svd-{rank}"
        else:
            scorer = self.scorer(name, filter)
        return benchmarks.evaluate(scorer).select(
            pl.lit(name).alias("scorer"), pl.lit(filter).alias("filter"), pl.all()
        )


def _validated(counts: PairCounts, benchmarks: Benchmarks) -> tuple[Scorer, int]:
    """Larger ranks cost far more, so they are tried only while the largest so far is the best."""
    ppmi = ppmi_scorer(counts)
    for most in (100, 300, RANKS[-1]):
        widest, ranks = Smoothed.of(ppmi, most), [rank for rank in RANKS if rank <= most]
        best = ranks[int(np.argmax([benchmarks.validate(widest.truncated(rank)) for rank in ranks]))]
        if best < most:
            break
    return widest.truncated(best), best
