"""The user's words and phrases to drop and to keep. An entry stands for every form of its term."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
import polars as pl

from topicgrove.corpus.spill import Spill
from topicgrove.corpus.vocabulary import SCHEMA, Vocabulary, term_rows
from topicgrove.text.phrases import ARTICLE, LINK
from topicgrove.text.settings import TextSettings
from topicgrove.text.splitting import HYPHEN
from topicgrove.text.terms import Noise
from topicgrove.text.tokens import tokenise
from topicgrove.text.words import fold, fold_all

_STRENGTH = 2.0  # above that of any phrase that is found


@dataclass(frozen=True)
class _Entry:
    text: str
    forms: np.ndarray
    keep: bool


@dataclass(frozen=True)
class UserLists:
    entries: list[_Entry]

    @classmethod
    def of(cls, settings: TextSettings, spill: Spill) -> Self:
        """The entries are split like any text, and their forms join the collection's."""
        texts = [*settings.keep, *settings.drop]
        tokens = spill.renumber(tokenise(texts))
        forms = (tokens.forms[start:stop] for start, stop in pairwise(tokens.bounds))
        pairs = enumerate(zip(texts, forms, strict=True))
        return cls([_Entry(text, own[own > HYPHEN], place < len(settings.keep)) for place, (text, own) in pairs])

    @property
    def forms(self) -> list[int]:
        return [form for entry in self.entries for form in entry.forms]

    @property
    def kept_forms(self) -> list[int]:
        return self._single_forms(keep=True)

    def mark_words(self, terms: pl.DataFrame, form_terms: np.ndarray) -> pl.DataFrame:
        kept, dropped = (form_terms[:, self._single_forms(keep)].ravel() for keep in (True, False))
        return _marked(terms, kept, dropped)

    def mark_given(self, terms: pl.DataFrame, ids: np.ndarray) -> pl.DataFrame:
        """Tags and terms that came counted are matched as they are written, but for case."""
        keys = terms[ids].select(fold(pl.col("key"))).to_series()
        listed = (fold_all(entry.text for entry in self.entries if entry.keep == keep) for keep in (True, False))
        kept, dropped = (ids[keys.is_in(texts).to_numpy()] for texts in listed)
        return _marked(terms, kept, dropped)

    def phrases(self, vocabulary: Vocabulary, form_terms: np.ndarray, code: str) -> pl.DataFrame:
        """Rows of the vocabulary for the entries of several words, in the language whose `form_terms` these are."""
        rows = []
        for entry in self.entries:
            parts = _looking_through_links(form_terms[entry.forms], vocabulary.roles)
            if len(parts) > 1:
                noise = None if entry.keep else Noise.DROP_LIST.value
                rows.append((" ".join(vocabulary.keys.gather(parts)), entry.text, parts, entry.keep, noise))
        schema = {name: SCHEMA[name] for name in ("key", "display", "parts", "protected", "noise")}
        return term_rows(pl.DataFrame(rows, schema, orient="row"), language=code, strength=_STRENGTH)

    def _single_forms(self, keep: bool) -> list[int]:
        return [entry.forms[0] for entry in self.entries if len(entry.forms) == 1 and entry.keep == keep]


def _looking_through_links(terms: np.ndarray, roles: np.ndarray) -> list[int]:
    """The terms that a phrase is matched by, as `PhraseTrie.merge` steps through them."""
    parts, passable = terms[:1].tolist(), LINK
    for term in terms[1:].tolist():
        if roles[term] == passable:
            passable = ARTICLE
        else:
            parts.append(term)
            passable = LINK
    return parts


def _marked(terms: pl.DataFrame, kept: np.ndarray, dropped: np.ndarray) -> pl.DataFrame:
    """Keeping wins where two entries are forms of one term. A function word that is dropped stays uncounted."""
    row, noise = pl.int_range(pl.len()), pl.col("noise")
    is_kept, is_dropped = row.is_in(kept.tolist()), row.is_in(dropped.tolist()) & noise.is_null()
    listed = pl.lit(Noise.DROP_LIST.value, terms["noise"].dtype)
    return terms.with_columns(
        noise=pl.when(~is_kept).then(pl.when(is_dropped).then(listed).otherwise(noise)),
        protected=pl.col("protected") | is_kept,
    )
