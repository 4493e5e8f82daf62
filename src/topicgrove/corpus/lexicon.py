"""Which term each word stands for, in each of the collection's languages.

A word that the collection holds is answered from the table, so a stored document is counted the same whatever
dictionary is installed later. Only a word that is new in its language goes to the dictionary.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from topicgrove.corpus.vocabulary import Columns, Vocabulary
from topicgrove.text.language import language_of
from topicgrove.text.lemmas import by_ending, lemmatise
from topicgrove.text.phrases import GAP
from topicgrove.text.words import fold_all, function_words, places_in


def term_column(code: str) -> str:
    return f"term_{code}"


def lexicon_rows(
    words: pl.Series, votes: np.ndarray, terms: dict[str, np.ndarray], given: list[str], given_ids: np.ndarray
) -> pl.DataFrame:
    """The table, from each language's `terms`. The `given` terms join the first, so that a typed query reaches them."""
    columns = [pl.Series(term_column(code), ids).replace(GAP, None) for code, ids in terms.items()]
    rows = pl.DataFrame({"word": words, "votes": votes}).with_columns(columns)
    if not given:
        return rows
    new = pl.DataFrame({"word": fold_all(given), columns[0].name: given_ids}).unique("word", keep="first")
    return pl.concat([rows, new.join(rows, "word", "anti")], how="diagonal").sort("word")


@dataclass(frozen=True)
class Lexicon:
    """Its table has `word` ascending, `votes`, and a `term_column` for each language, null where it is not used."""

    segments: Sequence[Columns]  # a later one's row for a word replaces an earlier one's
    codes: Sequence[str]
    vocabulary: Vocabulary

    @cached_property
    def column(self) -> Columns:
        return self.segments[0] if len(self.segments) == 1 else self.frame.rechunk().get_column

    @cached_property
    def frame(self) -> pl.DataFrame:
        whole, *later = (pl.DataFrame([column(name) for name in self._columns]) for column in self.segments)
        for rows in later:
            whole = whole.filter(~pl.col("word").is_in(rows["word"].implode())).merge_sorted(rows, "word")
        return whole

    def news(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Those of the rows that give a word a term which it lacks here, completed with what is known of it."""
        known = pl.DataFrame([self._values(name, rows["word"]) for name in self._columns])
        is_new = pl.any_horizontal(known[name].is_null() & rows[name].is_not_null() for name in self._columns[2:])
        completed = [known[name].fill_null(rows[name]).cast(known[name].dtype) for name in self._columns]
        return pl.DataFrame(completed).filter(is_new)

    @property
    def _columns(self) -> list[str]:
        return ["word", "votes", *map(term_column, self.codes)]

    def votes(self, words: pl.Series) -> np.ndarray:
        """The bits of the languages that each word speaks for."""
        return self._values("votes", words).fill_null(0).to_numpy()

    def terms(self, words: pl.DataFrame, code: str) -> np.ndarray:
        """The term of each `word` with its `surface`, or GAP."""
        terms = self._values(term_column(code), words["word"])
        function = words["word"].is_in(function_words().filter(code=code)["word"].implode())
        if len(new := (terms.is_null() & ~function).arg_true()):
            terms = terms.scatter(new, self._terms_of_new(words[new], code))
        return terms.fill_null(GAP).to_numpy()

    def _terms_of_new(self, words: pl.DataFrame, code: str) -> pl.Series:
        language = language_of(code)
        words = lemmatise(words.with_columns(as_written=False), language)
        by_lemma = self.vocabulary.find(words["key"], code)
        return by_lemma.fill_null(by_ending(words, language, lambda bases: self._values(term_column(code), bases)))

    def _values(self, name: str, words: pl.Series) -> pl.Series:
        return self.column(name).gather(places_in(self.column("word"), words))
