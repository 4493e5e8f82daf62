"""From typed words to weighted terms. A query has no syntax: quotes, brackets and AND are punctuation and words."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from topicgrove.corpus.corpus import Corpus
from topicgrove.corpus.given import tag_keys
from topicgrove.corpus.vocabulary import TAG
from topicgrove.errors import InputError
from topicgrove.search.words import Glossary, Located
from topicgrove.text.phrases import GAP
from topicgrove.text.tokens import MARKS
from topicgrove.text.words import function_words

LONGEST = 10_000  # characters
# A phrase counts on top of its words, so it needs only tip the balance.
PHRASE_WEIGHT = 0.5


@dataclass(frozen=True)
class Query:
    text: str
    terms: np.ndarray  # of every language: words, the phrases that they spell, and tags
    weights: np.ndarray
    missing: tuple[str, ...]  # the words that no document holds


class QueryReader:
    def __init__(self, corpus: Corpus, glossary: Glossary, frequency: np.ndarray) -> None:
        self._corpus, self._glossary, self._frequency = corpus, glossary, frequency

    def read(self, text: str, language: int | None) -> Query:
        """The query in each of the collection's languages, since a few words seldom tell which is meant."""
        if len(text) > LONGEST:
            raise InputError(f"The query has over {LONGEST:,} characters. Search by document instead.")
        text = text.encode(errors="replace").decode()
        located = Located.of([text])
        form_terms = self._form_terms(located.words, language)
        vocabulary = self._corpus.vocabulary
        words, merged = np.unique(form_terms), form_terms[:, located.forms].copy(order="C")
        if len(located.forms) > 2:
            for terms in merged:
                vocabulary.trie.merge(terms, vocabulary.roles)
        tags, phrases = self._tags(text, located.words["written"]), np.setdiff1d(merged, words)
        terms = np.concatenate([words, np.array(list(tags.values()), np.int32), phrases])
        weights = np.repeat(np.float32([1, PHRASE_WEIGHT]), [len(words) + len(tags), len(phrases)])
        held = self._held(terms)

        lacking = ~self._held(form_terms).any(axis=0) & ~self._is_function(located.words)
        missing = located.words.filter(lacking).unique("word", maintain_order=True)["written"]
        return Query(text, terms[held], weights[held], () if tags else tuple(missing))

    def _form_terms(self, words: pl.DataFrame, language: int | None) -> np.ndarray:
        terms = self._glossary.known(words["word"])
        unknown = (terms == GAP) & ~self._is_function(words)
        # A dictionary takes a while to load, so none is opened for a word that another language already explains.
        everywhere = unknown.all(axis=0)
        for place in range(len(terms)) if language is None else [language]:
            asked = everywhere if language is None else unknown[place]
            if asked.any():
                terms[place, asked] = self._glossary.guessed(words.filter(asked), place)
        return terms

    def _is_function(self, words: pl.DataFrame) -> np.ndarray:
        return np.array([word in self._function_words for word in words["word"]])

    def _held(self, terms: np.ndarray) -> np.ndarray:
        return (terms >= 0) & (self._frequency.take(terms, mode="clip") > 0)

    def _tags(self, text: str, words: pl.Series) -> dict[str, int]:
        """The tags that the whole query, or one of its words, spells."""
        keys = tag_keys([text, *words]) if self._tag_ids else []
        return {key: self._tag_ids[key] for key in keys if key in self._tag_ids}

    @cached_property
    def _function_words(self) -> set[str]:
        return {*MARKS, *function_words().filter(pl.col("code").is_in(self._corpus.language_codes))["word"]}

    @cached_property
    def _tag_ids(self) -> dict[str, int]:
        vocabulary = self._corpus.vocabulary
        ids = (vocabulary.modalities == TAG).arg_true()
        return dict(zip(vocabulary.keys.gather(ids), ids, strict=True)) if len(ids) else {}
