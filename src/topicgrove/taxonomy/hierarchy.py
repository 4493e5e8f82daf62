"""From matches to a taxonomy: the pairs that are likely right, without a cycle."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse.csgraph import connected_components

from topicgrove.errors import InputError
from topicgrove.taxonomy.counts import check_filter, filtered
from topicgrove.taxonomy.hyperbolic.graph import Graph, numbered
from topicgrove.taxonomy.weighing import weighed

HEAD = "head of phrase"  # the pattern of "a string instrument is an instrument"

# By default pairs must be sure; but a collection that has not enough of those keeps the likely ones too.
_SURE, _LIKELY, _ENOUGH = 0.78, 0.55, 1000
_HEAD_CONFIDENCE = 0.85
# An idiom repeats the same mistake, so one pattern alone can give only so many times its reliability.
_CEILING = 1.25
# Of all that is said of a term, this share falls on any one wrong hypernym by accident.
_ACCIDENTS = 0.01
# A hypernym keeps its modifiers if so many documents use it so.
_ATTESTED = 2
_ANCESTORS = 2
_EVIDENCE = ("document", "start", "stop", "pattern")


@dataclass(frozen=True)
class Selection:
    min_confidence: float | None = None
    filter: str = "inverse"

    def __post_init__(self) -> None:
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise InputError(f"The least confidence must lie between 0 and 1, not {self.min_confidence}.")
        check_filter(self.filter)


def taxonomy_of(matches: pl.DataFrame, selection: Selection) -> pl.DataFrame:
    """`narrower`, `broader`, `confidence`, `count`, `patterns` and `evidence`, the surest pairs first."""
    matches = weighed(matches).with_columns(head=pl.col("broader").list.last())
    attested = _attested(matches)
    kept = pl.element().filter(pl.element().is_in(attested.implode()) | pl.element().cum_count().eq(pl.len()))
    matches = matches.with_columns(pl.col("narrower").list.first(), pl.col("broader").list.eval(kept))
    stated = filtered(_stated(matches).rename({"head": "broader"}), selection.filter)
    sure = pl.col("confidence") >= _least(stated["confidence"], selection.min_confidence)
    stated = stated.filter(sure)
    direct = stated.with_columns(broader=pl.col("forms").list.first())
    columns = ["narrower", "broader", "confidence", "count", "patterns", "evidence"]
    pairs = pl.concat([direct.select(columns), _by_head(stated).filter(sure).select(columns)], how="vertical_relaxed")
    pairs = pairs.sort("confidence", "count", "narrower", "broader", descending=[True, True, False, False])
    return acyclic(pairs.unique(["narrower", "broader"], keep="first", maintain_order=True))


def _least(confidences: pl.Series, given: float | None) -> float:
    if given is not None:
        return given
    enough = confidences.top_k(_ENOUGH).sort()[0] if len(confidences) else 0
    return min(max(enough, _LIKELY), _SURE)


def _attested(matches: pl.DataFrame) -> pl.Series:
    uses = matches.select("document", form="broader").explode("form")
    uses = pl.concat([uses, matches.select("document", form=pl.col("narrower").list.first())])
    return uses.unique().group_by("form").len().filter(pl.col("len") >= _ATTESTED)["form"]


def _stated(matches: pl.DataFrame) -> pl.DataFrame:
    """Evidence is pooled by the hypernym's head; the pair then takes the `forms` of its best match."""
    pair, weight = ["narrower", "head"], pl.col("weight")
    matches = matches.sort(weight, pl.col("broader").list.len(), descending=True, maintain_order=True)
    # A document that repeats itself is one witness.
    matches = matches.with_columns(weight * pl.struct(*pair, "pattern", "document").is_first_distinct())
    by_pattern = matches.group_by(*pair, "pattern").agg(pl.col("reliability").first(), support=_any_of(weight))
    support = pl.min_horizontal("support", (pl.col("reliability") * _CEILING).clip(0, 0.99))
    sureness = by_pattern.with_columns(support=support).group_by(pair).agg(sure=_any_of(pl.col("support")))
    pairs = matches.group_by(pair, maintain_order=True).agg(
        weight.sum(),
        forms=pl.col("broader").first(),
        count=pl.len(),
        patterns=pl.col("pattern").unique(maintain_order=True),
        evidence=pl.struct(_EVIDENCE),
    )
    own_share = weight / (weight + _ACCIDENTS * (weight.sum().over("narrower") - weight))
    return pairs.join(sureness, pair, maintain_order="left").with_columns(
        # The first rounding evens out sums that were added in another order.
        confidence=(pl.col("sure") * own_share).round(9).round(3)
    )


def _any_of(chances: pl.Expr) -> pl.Expr:
    """1 − Π(1 − p). Polars adds within groups far faster than it multiplies."""
    return 1 - (1 - chances).log().sum().exp()


def _by_head(stated: pl.DataFrame) -> pl.DataFrame:
    """Each hypernym with modifiers is a kind of its next shorter form. Its evidence is a sentence that uses it."""
    forms = pl.col("forms")
    steps = stated.filter(forms.list.len() > 1).select(
        narrower=forms.list.head(forms.list.len() - 1),
        broader=forms.list.slice(1),
        evidence=pl.col("evidence").list.first().struct.with_fields(pattern=pl.lit(HEAD)),
    )
    grouped = steps.explode("narrower", "broader").group_by("narrower", "broader", maintain_order=True)
    return grouped.agg(pl.col("evidence").head(1), count=pl.len()).with_columns(
        confidence=_HEAD_CONFIDENCE, patterns=pl.lit([HEAD])
    )


def acyclic(pairs: pl.DataFrame) -> pl.DataFrame:
    """Take the pairs in order, and leave out each that would close a cycle with those already taken."""
    terms, narrower, broader = numbered(pairs)
    _, component = connected_components(Graph.of(len(terms), narrower, broader).up, connection="strong")
    kept = np.ones(len(pairs), bool)
    above: dict[int, list[int]] = {}
    for row in np.flatnonzero(component[narrower] == component[broader]).tolist():
        kept[row] = not _reaches(above, int(broader[row]), int(narrower[row]))
        if kept[row]:
            above.setdefault(int(narrower[row]), []).append(int(broader[row]))
    return pairs.filter(kept)


def _reaches(above: dict[int, list[int]], start: int, goal: int) -> bool:
    seen, frontier = {start}, {start}
    while frontier and goal not in frontier:
        frontier = {node for own in frontier for node in above.get(own, ())} - seen
        seen |= frontier
    return bool(frontier)


def with_lineages(pairs: pl.DataFrame) -> pl.DataFrame:
    """The pairs, and each term under the next ancestors by way of its best attested hypernym, or its phrase's head.

    That is what makes general terms central in an embedding. The full closure would do so too, but with each step
    through a word of two meanings it adds more wrong pairs than right ones.
    """
    ordered = pairs.sort(pl.col("patterns").list.contains(HEAD), "count", descending=True, maintain_order=True)
    reached = parents = ordered.select("narrower", "broader").unique("narrower", keep="first")
    frames = [pairs.select("narrower", "broader")]
    for _ in range(_ANCESTORS):
        reached = reached.join(parents, left_on="broader", right_on="narrower")
        reached = reached.select("narrower", broader="broader_right")
        frames.append(reached)
    return pl.concat(frames)
