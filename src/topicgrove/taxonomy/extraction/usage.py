"""How the collection uses each word: what stands beside it, and whether it takes a capital inside a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np
import polars as pl

from topicgrove.shards.workers import Workers
from topicgrove.taxonomy.extraction.grammar import OPEN, Grammar

VOTED = "NJV"

_SLICES = 8
_LETTERS = 128  # a class is an ASCII character


@dataclass(frozen=True)
class Usage:
    table: bytes  # a frame of words in lower case, which in this form is quick to send to a process and to compare

    @classmethod
    def of(cls, texts: Sequence[str], grammar: Grammar, workers: Workers) -> Self:
        counted = workers.map(partial(_counted, grammar), (texts[first::_SLICES] for first in range(_SLICES)))
        words, upper, lower = pl.concat(counted).group_by("word").sum(), pl.col("upper"), pl.col("lower")
        words = words.select("word", *VOTED, capitalised=pl.when(upper + lower > 0).then(upper > 2 * lower))
        return cls(words.write_ipc(None, compression="lz4").getvalue())

    @cached_property
    def votes(self) -> dict[str, tuple[float, ...]]:
        """For a lower-case word, the weight of its contexts for each of `VOTED`."""
        words = pl.read_ipc(self.table).filter(pl.sum_horizontal(*VOTED) > 0)
        return dict(zip(words["word"].to_list(), words.select(*VOTED).rows(), strict=True))

    @cached_property
    def capitalised(self) -> dict[str, bool]:
        """For a word in lower case: does it mostly take a capital inside a sentence?"""
        return dict(pl.read_ipc(self.table, columns=["word", "capitalised"]).drop_nulls().rows())


def _counted(grammar: Grammar, texts: Sequence[str]) -> pl.DataFrame:
    """For each token that no list holds: its `word`, its votes, and its uses in `upper` and in `lower` case."""
    distinct, numbers = _numbered(pl.Series(["\n", *(f"{text}\n" for text in texts)]), grammar)
    letters = _letters(distinct, grammar)
    before, own, after = letters[numbers[:-2]], numbers[1:-1], letters[numbers[2:]]

    def total(weights: np.ndarray | None) -> np.ndarray:
        return np.bincount(own, weights, len(distinct)).astype(np.float64)

    small, capital = (distinct.str.contains(start).to_numpy() for start in (r"^\p{Ll}", r"^\p{Lu}"))
    columns = {letter: total(_weights(grammar, letter)[before, after]) * small for letter in VOTED}
    columns |= {"upper": total((before != ord(".")) & (before != ord(";"))) * capital, "lower": total(None) * ~capital}
    return pl.DataFrame({"word": distinct.str.to_lowercase(), **columns}).filter(letters == ord(OPEN))


def _numbered(texts: pl.Series, grammar: Grammar) -> tuple[pl.Series, np.ndarray]:
    """The distinct tokens, of which a line's end is one, and the number of each token of the texts."""
    tokens = texts.str.extract_all(f"{grammar.token.pattern}|\n").explode().cast(pl.Categorical(pl.Categories.random()))
    distinct = tokens.unique()
    return distinct.gather(distinct.to_physical().arg_sort()).cast(pl.String), tokens.to_physical().to_numpy()


def _letters(tokens: pl.Series, grammar: Grammar) -> np.ndarray:
    codes = {word: ord(letter) for word, letter in grammar.listed.items()}
    listed = tokens.str.to_lowercase().str.replace("’", "'").replace_strict(codes, default=0).to_numpy()
    unlisted = np.where(tokens.str.contains(r"^\w"), ord(OPEN), ord(";"))
    return np.where(listed, listed, unlisted).astype(np.uint8)


def _weights(grammar: Grammar, letter: str) -> np.ndarray:
    """(classes before, classes after): how much such neighbours speak for this class."""
    weights = np.zeros((_LETTERS, _LETTERS))
    for context in grammar.contexts:
        if context.letter == letter:
            sides = (list(side.encode()) or range(_LETTERS) for side in (context.before, context.after))
            weights[np.ix_(*sides)] += context.weight
    return weights
