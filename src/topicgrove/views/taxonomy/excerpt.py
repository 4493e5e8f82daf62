"""A part of a taxonomy that is small enough to look at: a forest of its best attested terms."""

from dataclasses import dataclass, field

import polars as pl


@dataclass
class Branch:
    term: str
    children: list["Branch"] = field(default_factory=list)

    def walk(self) -> list["Branch"]:
        return [self, *(below for child in self.children for below in child.walk())]


def excerpt(
    pairs: pl.DataFrame, tops: list[str], widths: tuple[int, ...], beside: tuple[str, ...] = ()
) -> list[Branch]:
    """So many kinds of each term at each step down. A term is shown once, and not if it is `beside` the forest."""
    forest = level = [Branch(term) for term in tops]
    taken = {*tops, *beside}
    for width in widths:
        branches = {branch.term: branch for branch in level}
        level = []
        below = _weighted(pairs.filter(pl.col("broader").is_in(list(branches))), pairs)
        for narrower, broader in below.select("narrower", "broader").iter_rows():
            if narrower not in taken and len(branches[broader].children) < width:
                taken.add(narrower)
                level.append(Branch(narrower))
                branches[broader].children.append(level[-1])
    return forest


def broadest(pairs: pl.DataFrame, limit: int) -> list[str]:
    """The terms with the most kinds."""
    return pairs.group_by("broader").len().sort("len", "broader", descending=[True, False])["broader"][:limit].to_list()


def _weighted(some: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    """Well attested kinds first, and among them those that have kinds of their own."""
    own = pairs.filter(pl.col("broader").is_in(some["narrower"].implode())).group_by(narrower="broader").len()
    some = some.join(own, "narrower", "left", maintain_order="left")
    weight = pl.col("count") * (8 + pl.col("len").fill_null(0)).log() * pl.col("confidence").pow(4)
    return some.sort(weight, descending=True, maintain_order=True)
