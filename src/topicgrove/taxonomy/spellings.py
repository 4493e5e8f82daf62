"""From a word as it is typed to the terms that it may mean."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

import polars as pl

from topicgrove.text.words import fold

_SUGGESTED = 5


@dataclass(frozen=True)
class Spellings:
    terms: pl.Series

    @cached_property
    def _folded(self) -> pl.Series:
        return _folded(self.terms)

    def find(self, text: str) -> list[str]:
        text = " ".join(unicodedata.normalize("NFKC", text).replace("_", " ").replace("’", "'").split())
        found = next(filter(None, map(self._spelt, _forms(text))), [])
        return sorted(found, key=lambda term: (term != text, term != text.lower()))

    def near(self, text: str) -> list[str]:
        """Terms that hold the text or are spelt nearly like it."""
        wanted = _folded(pl.Series([text.strip()]))[0]
        holding = sorted(self.terms.filter(self._folded.str.contains(wanted, literal=True)), key=len)
        alike = self.terms.filter(self._folded.str.starts_with(wanted[:1])).to_list()
        return list(dict.fromkeys([*get_close_matches(text, alike, cutoff=0.8), *holding]))[:_SUGGESTED]

    def _spelt(self, text: str) -> list[str]:
        return self.terms.filter(self._folded == _folded(pl.Series([text]))).to_list()


def _folded(texts: pl.Series) -> pl.Series:
    return texts.to_frame("text").select(fold(pl.col("text"))).to_series()


def _forms(text: str) -> Iterator[str]:
    """The text, and then its singulars. Each takes a dictionary, which is loaded only if it is asked for."""
    yield text
    from topicgrove.taxonomy.extraction.grammar import grammar_of
    from topicgrove.taxonomy.extraction.morphology import singular
    from topicgrove.taxonomy.extraction.phrases import Phrase, Phrases

    *modifiers, last = words = text.lower().split() or [""]
    if any("а" <= letter <= "я" for letter in last):
        phrases = Phrases(words, "J" * len(modifiers) + "N", grammar_of("ru"))
        yield phrases.forms(Phrase(0, 0, len(words), len(words)))[0]
    else:
        yield " ".join([*modifiers, singular(last, grammar_of("en")) or last])
        yield " ".join(singular(word, grammar_of("fr")) or word for word in words)
