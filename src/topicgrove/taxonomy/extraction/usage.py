"""How the collection uses each word: what stands beside it, and whether it takes a capital inside a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import polars as pl

from topicgrove.taxonomy.extraction.grammar import OPEN, Grammar

VOTED = "NJV"


@dataclass(frozen=True)
class Usage:
    votes: dict[str, tuple[float, ...]]  # for a lower-case word, the weight of its contexts for each of `VOTED`
    capitalised: dict[str, bool]  # for a word in lower case: does it mostly take a capital inside a sentence?

    @classmethod
    def of(cls, texts: Sequence[str], grammar: Grammar) -> Self:
        token, letter = pl.col("token"), pl.col("letter")
        tokens = pl.Series("token", texts, pl.String).str.extract_all(f"{grammar.token.pattern}|\n")
        frame = tokens.explode().drop_nulls().cast(pl.Categorical(pl.Categories.random())).to_frame()
        spelt = token.cast(pl.String)
        unlisted = pl.when(spelt.str.contains(r"^\w")).then(pl.lit(OPEN)).otherwise(pl.lit(";"))
        listed = spelt.str.to_lowercase().str.replace("’", "'").replace_strict(grammar.listed, default=None)
        kinds = frame.unique().with_columns(letter=pl.coalesce(listed, unlisted).cast(pl.Categorical))
        frame = frame.join(kinds, "token", "left", maintain_order="left")
        seen = (
            frame.with_columns(before=letter.shift(1), after=letter.shift(-1))
            .filter(letter == OPEN)
            .group_by("token", "before", "after")
            .len()
            .cast({"token": pl.String, "before": pl.String, "after": pl.String})
        )
        return cls(_votes(seen, grammar), _capitalised(seen))


def _votes(seen: pl.DataFrame, grammar: Grammar) -> dict[str, tuple[float, ...]]:
    def weight(letter: str) -> pl.Expr:
        total = pl.lit(0.0)
        for context in grammar.contexts:
            if context.letter == letter:
                sides = {"before": context.before, "after": context.after}
                holds = pl.all_horizontal(pl.col(side).is_in(list(own)) for side, own in sides.items() if own)
                total += holds.fill_null(False) * context.weight
        return (total * pl.col("len")).sum().alias(letter)

    votes = seen.filter(pl.col("token").str.contains(r"^\p{Ll}")).group_by("token").agg(map(weight, VOTED))
    return {row[0]: row[1:] for row in votes.filter(pl.sum_horizontal(*VOTED) > 0).iter_rows()}


def _capitalised(seen: pl.DataFrame) -> dict[str, bool]:
    token, inside = pl.col("token"), ~pl.col("before").is_in([".", ";"])
    capital = token.str.contains(r"^\p{Lu}")
    words = seen.group_by(token.str.to_lowercase()).agg(
        upper=pl.col("len").filter(inside & capital).sum(), lower=pl.col("len").filter(~capital).sum()
    )
    words = words.filter(pl.col("upper") + pl.col("lower") > 0)
    return dict(words.select("token", pl.col("upper") > 2 * pl.col("lower")).iter_rows())
