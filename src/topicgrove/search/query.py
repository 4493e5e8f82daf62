"""From typed words to weighted terms. A query has no syntax: quotes, brackets and AND are punctuation and words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from topicgrove.corpus.corpus import Corpus
from topicgrove.corpus.given import tag_keys
from topicgrove.corpus.vocabulary import TAG
from topicgrove.errors import InputError
from topicgrove.search.index import Index
from topicgrove.search.words import Glossary, Located
from topicgrove.text.forms import MARKS
from topicgrove.text.phrases import GAP
from topicgrove.text.words import function_words

LONGEST = 10_000  # characters
# A phrase counts on top of its words, so it needs only tip the balance.
PHRASE_WEIGHT = 0.5
# "cote" finds "côte" too, but after "cote" itself.
ACCENTED_WEIGHT = 0.8


@dataclass(frozen=True)
class Query:
    text: str
    terms: np.ndarray  # of every language: words, the phrases that they spell, and tags
    weights: np.ndarray  # with their idf
    missing: tuple[str, ...]  # the words that the index lacks


class QueryReader:
    def __init__(self, corpus: Corpus, glossary: Glossary, index: Index) -> None:
        self._corpus, self._glossary, self._index = corpus, glossary, index

    def read(self, text: str, language: int | None) -> Query:
        """The query in each of the collection's languages, since a few words seldom tell which is meant."""
        if len(text) > LONGEST:
            raise InputError(f"The query has over {LONGEST:,} characters. Search by document instead.")
        text = text.encode(errors="replace").decode()
        located = Located.of([text])
        words, is_function = located.words, self._is_function(located.words)
        exact, accented = self._word_terms(words, is_function, language)
        tags = self._tags(text, words["written"])
        phrases = self._phrases(located, np.where(self._holding(accented) > self._holding(exact), accented, exact))
        # All readings of a word are equally rare, or a stray spelling or a quotation in another language would win.
        holding = self._holding(exact).sum(axis=0) + self._holding(accented).sum(axis=0)
        rarity = np.tile(self._index.rarity(holding), len(exact))
        terms = np.concatenate([exact.ravel(), accented.ravel(), tags, phrases])
        weights = np.concatenate(
            [rarity, ACCENTED_WEIGHT * rarity, self._index.idf(tags), PHRASE_WEIGHT * self._index.idf(phrases)]
        )
        terms, firsts = np.unique(terms, return_index=True)
        held = self._holding(terms) > 0
        missing = words["written"].filter((holding == 0) & ~is_function & (len(tags) == 0))
        return Query(text, terms[held], weights[firsts][held], tuple(dict.fromkeys(missing)))

    def _word_terms(
        self, words: pl.DataFrame, is_function: np.ndarray, language: int | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """(languages, words), twice: each word's term as it was typed, and with the accents that it may lack."""
        exact, accented = self._glossary.known(words["word"]), self._glossary.accented(words["word"])
        accented[(accented == exact) | is_function] = GAP
        unknown = (exact == GAP) & (accented == GAP) & ~is_function
        # A dictionary takes a while to load, so none is opened for a word that another language already explains.
        for place in range(len(exact)) if language is None else [language]:
            if (asked := unknown.all(axis=0) if language is None else unknown[place]).any():
                exact[place, asked] = self._glossary.guessed(words.filter(asked), place)
        return exact, accented

    def _phrases(self, located: Located, word_terms: np.ndarray) -> np.ndarray:
        vocabulary, merged = self._corpus.vocabulary, word_terms[:, located.forms].copy(order="C")
        for terms in merged:
            if np.count_nonzero(terms >= 0) > 1:
                vocabulary.trie.merge(terms, vocabulary.roles)
        return np.setdiff1d(merged[merged >= 0], word_terms)

    def _is_function(self, words: pl.DataFrame) -> np.ndarray:
        return np.array([word in self._function_words for word in words["word"]])

    def _holding(self, terms: np.ndarray) -> np.ndarray:
        return np.where(terms >= 0, self._index.texts.frequency.take(terms, mode="clip"), 0)

    def _tags(self, text: str, words: pl.Series) -> np.ndarray:
        """The tags that the whole query, or one of its words, spells."""
        keys = tag_keys([text, *words]).to_list() if self._tag_ids else []
        return np.array([self._tag_ids[key] for key in keys if key in self._tag_ids], np.int32)

    @cached_property
    def _function_words(self) -> set[str]:
        return {*MARKS, *function_words().filter(pl.col("code").is_in(self._corpus.language_codes))["word"]}

    @cached_property
    def _tag_ids(self) -> dict[str, int]:
        vocabulary = self._corpus.vocabulary
        ids = (vocabulary.modalities == TAG).arg_true()
        return dict(zip(vocabulary.keys.gather(ids), ids, strict=True)) if len(ids) else {}
