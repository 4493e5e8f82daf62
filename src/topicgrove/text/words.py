"""From a form to its word: what is left when case, Unicode variants and English clitics are set aside."""

from collections.abc import Iterable
from functools import cache

import numpy as np
import polars as pl

from topicgrove.text.language import LEMMA_MARK, known_languages

_SIGNS = {"’": "'", "ʼ": "'", "\u2010": "-", "\u00ad": "", "\u200d": "", "\u2060": "", "\u0640": ""}
_LETTERS = {"ß": "ss", "ё": "е", "ς": "σ", "œ": "oe", "i\u0307": "i", "ş": "ș", "ţ": "ț"}
_CLITIC = r"(?i)'(s|ll|ve|re|d|m)$"
# Stress marks on Cyrillic and vowel points on Hebrew and Arabic are aids to reading, not spelling.
_READING_AIDS = r"(\p{Cyrillic})[\u0300\u0301]|[\u0591-\u05c7\u064b-\u0652]"


def fold(strings: pl.Expr) -> pl.Expr:
    """One spelling for `Straße` and `STRASSE`, `ёлка` and `елка`."""
    return strings.str.to_lowercase().str.replace_many(_LETTERS)


def fold_all(strings: Iterable[str]) -> list[str]:
    frame = pl.DataFrame({"text": list(strings)}, {"text": pl.String})
    return frame.select(fold(pl.col("text").str.normalize("NFKC"))).to_series().to_list()


def words_of(forms: pl.Series) -> pl.DataFrame:
    """For each form: `written` (tidied), `surface` (that without a clitic such as 's) and `word` (that, folded)."""
    written = forms.clone()
    unusual = forms.str.contains("[^A-Za-z0-9а-яА-Я]").arg_true()
    tidy = forms.gather(unusual).str.normalize("NFKC").str.replace_many(_SIGNS).str.replace_all(_READING_AIDS, "$1")
    written = written.scatter(unusual, tidy.str.replace(f"{LEMMA_MARK}.*", ""))
    surface = forms.clone().scatter(unusual, tidy.str.replace(_CLITIC, ""))
    text = pl.col("surface").str.replace_all(".", "", literal=True)  # U.S.A. is USA
    return pl.DataFrame({"written": written, "surface": surface}).with_columns(
        word=pl.when(text.is_in(_acronyms())).then(text).otherwise(fold(text))
    )


def number_words(spellings: pl.Series) -> tuple[pl.DataFrame, pl.Series]:
    """`words_of` with each word's `number`; and the words in that order, which is ascending."""
    forms = words_of(spellings)
    order = forms["word"].arg_sort()
    ordered = forms["word"].gather(order)
    new = ordered.ne_missing(ordered.shift())
    numbers = np.empty(len(forms), np.int32)
    numbers[order.to_numpy()] = np.cumsum(new.to_numpy()) - 1
    return forms.with_columns(number=numbers), ordered.filter(new)


@cache
def _acronyms() -> list[str]:
    """The only words that keep their capitals, since without them they are function words."""
    return [acronym for language in known_languages().values() for acronym in language.acronyms]


@cache
def function_words() -> pl.DataFrame:
    """Every language's function words, folded: `code` and `word`."""
    pairs = [(code, word) for code, language in known_languages().items() for word in language.function_words]
    frame = pl.DataFrame(dict(zip(("code", "word"), zip(*pairs, strict=True), strict=True)))
    return frame.with_columns(fold(pl.col("word").str.normalize("NFKC").str.replace_all(".", "", literal=True))).unique(
        maintain_order=True
    )


def places_in(ordered: pl.Series, wanted: pl.Series) -> pl.Series:
    """Where each of `wanted` stands among the ascending strings `ordered`, or null."""
    if ordered.is_empty() or wanted.is_empty():
        return pl.repeat(None, len(wanted), dtype=pl.get_index_type(), eager=True)
    places = ordered.search_sorted(wanted).clip(upper_bound=len(ordered) - 1)
    return pl.select(pl.when(ordered.gather(places) == wanted).then(places)).to_series()
