"""The words of a text with their places and their terms, cut as the corpus cut its documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from topicgrove.corpus.corpus import Corpus
from topicgrove.corpus.lexicon import term_column
from topicgrove.text.language import LEMMA_MARK, language_of
from topicgrove.text.phrases import GAP, SKIP
from topicgrove.text.splitting import HYPHEN
from topicgrove.text.tokens import tokenise_with_spans
from topicgrove.text.words import places_in, words_of

_SHORTEST_STEM = 4


@dataclass(frozen=True)
class Located:
    """The tokens of several texts. Those of text t are `bounds[t]:bounds[t + 1]`."""

    forms: np.ndarray  # each token's row in `words`
    spans: np.ndarray  # (tokens, 2): in code points of its own text; meaningless for BREAK and HYPHEN
    bounds: np.ndarray
    words: pl.DataFrame  # as from `words_of`

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        batch, spans = tokenise_with_spans(texts)
        return cls(batch.tokens.forms, spans, batch.tokens.bounds, words_of(batch.spellings()))


class Glossary:
    """Which term a word stands for, in each of the collection's languages."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._lexicon = corpus.lexicon

    def known(self, words: pl.Series) -> np.ndarray:
        """(languages, forms): the terms of those of a `Located`'s words that the collection holds, else GAP."""
        terms = self._terms_at(self._table, words)
        terms[:, HYPHEN] = SKIP
        return terms

    def accented(self, words: pl.Series) -> np.ndarray:
        """(languages, words): the terms of the collection's words that are these but for having accents."""
        return self._terms_at(self._accented, words)

    def guessed(self, words: pl.DataFrame, language: int) -> np.ndarray:
        """(words,): the terms of words that the collection lacks, by their lemma, an ending or their accents."""
        code, word = self._corpus.language_codes[language], pl.col("word")
        terms = self._lexicon.terms(words.with_columns(pl.col("surface").str.to_lowercase()), code)
        # The dictionary lacks most names, and the collection may hold one only with an ending.
        rules = (rule.split(">") for rule in language_of(code).endings)
        inflected = [
            pl.when(word.str.ends_with(base) & (word.str.len_chars() >= len(base) + _SHORTEST_STEM))
            .then(word.str.strip_suffix(base) + ending)
            .otherwise(word)
            for ending, base in rules
        ]
        for table, spellings in ((self._table, [*inflected, _unaccented(word)]), (self._accented, [_unaccented(word)])):
            tried = words.select(pl.concat_list(spellings)).to_series().explode()
            for found in self._terms_at(table, tried)[language].reshape(len(words), -1).T:
                terms = np.where(terms == GAP, found, terms)
        return terms

    def _terms_at(self, table: pl.DataFrame, words: pl.Series) -> np.ndarray:
        places = places_in(table["word"], words)
        return np.array([column.gather(places).fill_null(GAP).to_numpy() for column in table.get_columns()[1:]])

    @cached_property
    def _table(self) -> pl.DataFrame:
        """`word`, ascending, and its term in each language."""
        names = ["word", *map(term_column, self._corpus.language_codes)]
        table = pl.DataFrame([self._lexicon.column(name) for name in names])
        if self._corpus.settings.spacy:  # whose words carry their lemmas
            return _merged(table.with_columns(pl.col("word").str.replace(f"{LEMMA_MARK}.*", "")))
        return table

    @cached_property
    def _accented(self) -> pl.DataFrame:
        word = pl.col("word")
        return _merged(self._table.filter(word.str.contains("[À-ɏἀ-ῼά-ώ]")).with_columns(_unaccented(word)))


def _merged(table: pl.DataFrame) -> pl.DataFrame:
    """A row for each word, with the commonest of its terms, which has the lowest id."""
    return table.group_by("word").min().sort("word").rechunk()


def _unaccented(words: pl.Expr) -> pl.Expr:
    return words.str.normalize("NFD").str.replace_all(r"([\p{Latin}\p{Greek}])\p{Mn}+", "$1").str.normalize("NFC")
