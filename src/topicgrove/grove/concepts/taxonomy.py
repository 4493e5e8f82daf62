"""An open taxonomy."""

from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

import polars as pl

from topicgrove.errors import InputError
from topicgrove.progress import log
from topicgrove.taxonomy.hyperbolic.space import Space
from topicgrove.taxonomy.spellings import Spellings

if TYPE_CHECKING:
    from topicgrove.grove.concepts.scoring import Evidence
    from topicgrove.grove.concepts.topics import EmbeddedTopics
    from topicgrove.grove.grove import Grove

PART = "taxonomy"

_QUOTE = ("id", "source", "title", "pattern", "sentence")


class Taxonomy:
    """What the things in a grove's documents are. Get one from `Grove.build_taxonomy` or `Grove.taxonomy`."""

    def __init__(self, grove: "Grove", *, quiet: bool = False) -> None:
        if not grove.snapshot.has(PART):
            raise InputError(f"{grove.path} has no taxonomy yet. Make one with `topicgrove taxonomy build`.")
        self.grove = grove
        self._segment = grove.snapshot.part(PART)[-1]
        if not quiet and (later := grove.summary.documents - self.summary["documents"]):
            log.warning(f"The taxonomy lacks {later:,} added documents. `topicgrove taxonomy build` takes them in.")

    def __repr__(self) -> str:
        return f"Taxonomy of {self.summary['pairs']:,} pairs between {self.summary['terms']:,} terms"

    @cached_property
    def summary(self) -> dict[str, Any]:
        """How many `documents` there were, and were `searched`; the `matches`, `pairs` and `terms`; the `options`."""
        return self._segment.json("taxonomy.json")

    @cached_property
    def matches(self) -> pl.DataFrame:
        """Everything that the patterns found, with the `document`'s row and the sentence's `start` and `stop`."""
        return self._segment.table("matches.parquet")

    @cached_property
    def pairs(self) -> pl.DataFrame:
        """`narrower`, `broader`, `confidence`, `count`, `patterns`, and references to the `evidence`; surest first."""
        return self._segment.table("pairs.parquet")

    @cached_property
    def space(self) -> Space:
        """The terms' points in the Poincaré ball."""
        return Space(self._spellings.terms.to_list(), self._segment.array("points.npy"))

    @cached_property
    def patterns(self) -> pl.DataFrame:
        """Each pattern's matches, and how reliable it proved in this collection."""
        from topicgrove.taxonomy.weighing import reliabilities

        return reliabilities(self.matches).sort("matches", descending=True, maintain_order=True)

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self._segment.table("terms.parquet")["term"])

    def find(self, text: str) -> list[str]:
        """The terms that a text may mean, in any case or number; the closest spelling first."""
        return self._spellings.find(text)

    def term(self, text: str) -> str:
        if found := self.find(text):
            return found[0]
        near = ", ".join(self._spellings.near(text))
        raise InputError(
            f"The taxonomy has no term {text!r}. " + (f"It has: {near}." if near else "Try a plainer noun.")
        )

    def isa(self, term: str, limit: int | None = 10, evidence: int = 1) -> pl.DataFrame:
        """What a term is: its pairs as the narrower term, each with so many sentences of evidence."""
        return self._related("narrower", term, limit, evidence)

    def kinds(self, term: str, limit: int | None = 20, evidence: int = 1) -> pl.DataFrame:
        """A term's kinds and instances: its pairs as the broader term."""
        return self._related("broader", term, limit, evidence)

    def _related(self, side: str, text: str, limit: int | None, evidence: int) -> pl.DataFrame:
        if (limit is not None and limit < 1) or evidence < 0:
            raise InputError("Ask for 1 or more pairs, and for 0 or more sentences of evidence.")
        self.term(text)
        pairs = self.pairs.filter(pl.col(side).is_in(self.find(text)))
        pairs = pairs.sort(pl.col("count") * pl.col("confidence"), descending=True, maintain_order=True)
        return self.quoted(pairs[:limit], evidence)

    def quoted(self, pairs: pl.DataFrame, sentences: int = 1) -> pl.DataFrame:
        """Rows of `pairs` with their first references read: `id`, `source`, `title`, `pattern` and `sentence`."""
        references = pairs.select(pl.col("evidence").list.head(sentences)).with_row_index().explode("evidence")
        references = references.drop_nulls().unnest("evidence").with_row_index("order").sort("document")
        quotes, last, text = [], None, ""
        for row, start, stop in references.select("document", "start", "stop").iter_rows():
            if row != last:
                last, text = row, self.grove.shelf.text(row)
            quotes.append(" ".join(text[start:stop].split()))
        read = references.hstack(self.grove.shelf.documents.select("id", "source", "title")[references["document"]])
        read = read.with_columns(sentence=pl.Series(quotes, dtype=pl.String))
        lists = read.sort("order").group_by("index").agg(evidence=pl.struct(_QUOTE))
        quoted = pairs.drop("evidence").with_row_index().join(lists, "index", "left", maintain_order="left")
        return quoted.drop("index").with_columns(pl.col("evidence").fill_null([]))

    def nearest(self, term: str, limit: int = 10) -> pl.DataFrame:
        """The terms nearest in hyperbolic space."""
        return self.space.nearest(self.term(term), limit)

    def score(self, narrower: str, broader: str) -> dict[str, float]:
        """How each scorer rates "`narrower` is a `broader`", whether or not a sentence says so."""
        return self._evidence.score(*(next(iter(self.find(text)), text) for text in (narrower, broader)))

    def evaluate(self, benchmarks: str | PathLike[str], scorer: str = "combined", filter: str = "none") -> pl.DataFrame:
        """Run the protocols whose files the folder holds."""
        return self._evidence.evaluate(benchmarks, scorer, filter)

    @cached_property
    def _evidence(self) -> "Evidence":
        from topicgrove.grove.concepts.scoring import Evidence

        return Evidence.of(self)

    def topics(self, depth: int = 2) -> "EmbeddedTopics":
        """The space read as a tree of clusters, each matched with a topic of the grove."""
        from topicgrove.grove.concepts.topics import embedded_topics

        return embedded_topics(self, depth)

    @cached_property
    def mentions(self) -> pl.DataFrame:
        """Each `term` with the row of each `document` that gives evidence of it, and that document's `home`."""
        rows = self.pairs.select(term=pl.concat_list("narrower", "broader"), evidence="evidence").explode("evidence")
        rows = rows.select("term", pl.col("evidence").struct["document"]).explode("term").unique(maintain_order=True)
        return rows.with_columns(home=self.grove.placed.placement.homes[rows["document"].to_numpy()])
