"""Counted pairs, and the filters of Thielen's thesis."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from topicgrove.errors import InputError

# Every pair; the commoner of a pair and its inverse; and of these, those seen at least so often.
FILTERS = ("none", "inverse", "2", "3")


def plain(terms: pl.Expr) -> pl.Expr:
    """The spelling in which terms are compared."""
    return terms.str.to_lowercase().str.replace_all("_", " ", literal=True)


def check_filter(name: str) -> None:
    if name not in FILTERS:
        raise InputError(f"There is no filter {name!r}. Choose one of: {', '.join(FILTERS)}.")


def filtered(pairs: pl.DataFrame, name: str) -> pl.DataFrame:
    """The rows of `narrower`, `broader` and `count` that pass one of the `FILTERS`. A tie keeps both directions."""
    check_filter(name)
    if name == "none":
        return pairs
    inverse = pairs.select(narrower="broader", broader="narrower", inverse="count")
    pairs = pairs.join(inverse, ["narrower", "broader"], "left", maintain_order="left")
    least = pl.col("inverse").fill_null(0).clip(0 if name == "inverse" else int(name))
    return pairs.filter(pl.col("count") >= least).drop("inverse")


def head_pairs(matches: pl.DataFrame) -> pl.DataFrame:
    """From weighed matches, a row for each term and its head under each hypernym and its head."""
    for side in ("narrower", "broader"):
        forms = pl.col(side)
        matches = matches.with_columns(
            pl.concat_list(forms.list.first(), forms.list.last()).list.unique(maintain_order=True)
        )
        matches = matches.explode(side)
    return matches.filter(pl.col("narrower") != pl.col("broader")).select("narrower", "broader", "weight", count=1.0)


@dataclass(frozen=True)
class PairCounts:
    pairs: pl.DataFrame  # distinct `narrower` and `broader` in plain spelling, with `count` and `weight`

    @classmethod
    def of(cls, rows: pl.DataFrame, filter: str = "none") -> Self:
        """Add up rows of `narrower`, `broader` and `count`. Without a `weight`, each occurrence weighs 1."""
        rows = rows if "weight" in rows else rows.with_columns(weight="count")
        pairs = rows.with_columns(plain(pl.col("narrower", "broader"))).group_by("narrower", "broader")
        # Rounded, since a sum in another order may differ in its last digit.
        sums = pairs.agg(pl.col("count", "weight").cast(pl.Float64).sum().round(9))
        return cls(filtered(sums.sort("narrower", "broader"), filter))

    @cached_property
    def terms(self) -> pl.Series:
        return pl.concat([self.pairs["narrower"], self.pairs["broader"]]).unique().sort().alias("term")

    def matrix(self, column: str = "count") -> sparse.csr_array:
        """Narrower by broader terms, with a last, empty row and column for any other term."""
        places = positions(self.pairs["narrower"], self.terms), positions(self.pairs["broader"], self.terms)
        return sparse.csr_array((self.pairs[column].to_numpy(), places), shape=(len(self.terms) + 1,) * 2)


def positions(wanted: pl.Series, among: pl.Series) -> np.ndarray:
    """Where each wanted term stands among distinct terms; their number for one that is not there."""
    places = wanted.replace_strict(among, np.arange(len(among)), default=len(among), return_dtype=pl.Int64)
    return places.to_numpy().copy()  # SciPy indexes only with arrays that it may write to
