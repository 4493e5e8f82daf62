"""How much each match counts: by its pattern's reliability and by the reasons to doubt it."""

import polars as pl

from topicgrove.taxonomy.extraction.grammar import LANGUAGES, grammar_of

# Each reason to doubt a match leaves this share of its weight.
_DOUBT = 0.45
# The collection's verdict on a pattern counts for half at most, and for a quarter after so many checks.
_CHECKS = 200
_MOST_RELIABLE = 0.95


def reliabilities(matches: pl.DataFrame) -> pl.DataFrame:
    """For each `pattern`: its `matches`, the `trust` that it is given, and the `reliability` that it proves to have.

    A plain match can be checked if another pattern gives its narrower term a hypernym in another document, and is
    confirmed if that hypernym is the same. Wrong pairs are seldom confirmed, so the share that is, scaled to agree
    with the patterns' trust on the whole, estimates the share that is right.
    """
    trust = {own.name: own.trust for code in LANGUAGES for own in grammar_of(code).patterns.all}
    plain = matches.filter(_doubts() == 0).select(
        "pattern", "document", x=pl.col("narrower").list.first(), y=pl.col("broader").list.last()
    )

    def elsewhere(*keys: str) -> pl.Expr:
        here = pl.len().over(*keys, "pattern") + pl.len().over(*keys, "document")
        return pl.len().over(keys) + pl.len().over(*keys, "pattern", "document") > here

    checks = plain.with_columns(checked=elsewhere("x"), confirmed=elsewhere("x", "y"))
    checks = checks.group_by("pattern").agg(pl.col("checked", "confirmed").sum())
    table = matches.group_by("pattern").len("matches").join(checks, "pattern", "left").fill_null(0).sort("pattern")
    table = table.with_columns(trust=pl.col("pattern").replace_strict(trust, return_dtype=pl.Float64))
    checked, confirmed, given = pl.col("checked"), pl.col("confirmed"), pl.col("trust")
    proved = (confirmed / checked * (checked * given).sum() / confirmed.sum()).fill_nan(given).clip(0, _MOST_RELIABLE)
    share = checked / (checked + _CHECKS) / 2
    return table.with_columns(reliability=(given + share * (proved - given)).round(3))


def weighed(matches: pl.DataFrame) -> pl.DataFrame:
    """The matches with their pattern's `reliability` and their own `weight`, both between 0 and 1."""
    reliability = reliabilities(matches).select("pattern", "reliability")
    matches = matches.join(reliability, "pattern", maintain_order="left")
    return matches.with_columns(weight=pl.col("reliability") * pl.lit(_DOUBT).pow(_doubts()))


def _doubts() -> pl.Expr:
    """A noun that serves as a hypernym mostly refers back: `the city is a port`, but `the violin is an instrument`."""
    general = pl.col("narrower").list.last().is_in(pl.col("broader").list.last().implode())
    return pl.col("doubts") + 2 * (pl.col("definite") & general)
