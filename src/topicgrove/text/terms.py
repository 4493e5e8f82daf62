"""Group one language's words into terms, choose how each is shown, and mark those that name no subject."""

from enum import StrEnum
from functools import partial

import numpy as np
import polars as pl

from topicgrove.text.language import FIRST_CLASS, LEMMA_MARK, Language
from topicgrove.text.lemmas import by_ending, lemmatise
from topicgrove.text.usage import share_shouted, usual_spellings
from topicgrove.text.words import function_words, places_in

_ACRONYM_EXCESS = 8  # US is a name if it is in capitals this many times as often as other function words are
_LEMMA_SHARE = 0.25  # of the commonest form's uses, for the lemma to be the one shown
# Years, ordinals and measures (1990s, 19th, 50km, XIXe), but not 3D or 5G.
_NUMBER = r"^\d+(-\p{Ll}.*)?$|^\d\d+\p{Ll}+$|^\d(\p{Ll}{2,}|[^\Wdg\p{Lu}])$|^[IVX]+(e|ème|er)$"
_SINGLE_LETTER = r"^[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}\p{Armenian}\p{Georgian}\p{Common}]$"
_TAG = f"{LEMMA_MARK}.*"


class Noise(StrEnum):
    """Why a term is kept out of topics whatever its counts. All but function words are still counted, for search."""

    FUNCTION_WORD = "function word"
    NUMBER = "number"
    SINGLE_LETTER = "single letter"
    PART_OF_SPEECH = "part of speech"
    DROP_LIST = "drop list"


def group_words(
    forms: pl.DataFrame, uses: np.ndarray, language: Language, keep: pl.Series
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The words in use (`number`, `term`, `is_base`) and their terms (`key`, `display`, `noise`), commonest first.

    `forms` and `uses` are as for `usual_spellings`; `keep` holds the words of the user's list.
    """
    own = function_words().filter(code=language.code)["word"]
    words = lemmatise(usual_spellings(forms, uses), language).with_columns(plain=pl.col("word").str.replace(_TAG, ""))
    words = _mark_function_words(words, language, own)
    words = _settle_acronyms(words, language, share_shouted(forms, uses, own), keep)
    joined = _keys_by_ending(words, language)
    word, key = pl.col("word"), pl.col("key")
    untagged = word.str.strip_suffix(LEMMA_MARK)
    words = words.with_columns(key=pl.when("function").then(key).otherwise(pl.coalesce(joined, key)))
    words = words.with_columns(
        key=pl.when(untagged.is_in(keep.implode()) & (key == word)).then(untagged).otherwise(key)
    )
    words = words.with_columns(is_base=pl.col("plain") == key)
    return _terms(words.drop("word", "plain").sort("uses", descending=True, maintain_order=True), language)


def _keys_by_ending(words: pl.DataFrame, language: Language) -> pl.Series:
    """The key of each unknown word's base, or null. Where names are not declined, a name's base is a name too."""
    places = by_ending(words, language, partial(places_in, words["word"]))
    capital = pl.col("surface").str.contains(r"^\p{Lu}")
    is_name = capital & pl.col("as_written") & (not language.declined)
    fits = ~pl.col("function").gather(places) & (~is_name | capital.gather(places))
    return words.select(pl.when(fits).then(pl.col("key").gather(places))).to_series()


def _mark_function_words(words: pl.DataFrame, language: Language, own: pl.Series) -> pl.DataFrame:
    """Besides the language's own, those of the first-class languages count where its dictionary lacks them."""
    word, key = pl.col("plain"), pl.col("key")
    foreign = function_words().filter(pl.col("code").is_in(FIRST_CLASS))["word"]
    quoted = word.is_in(foreign.implode()) & pl.col("lemma").is_null() & ~pl.col("surface").str.contains(r"\p{Lu}$")
    listed = (
        word.is_in(own.implode()) | word.str.ends_with("'") | (quoted & (word.str.len_chars() > 1) & bool(len(own)))
    )
    if language.function_pattern:
        listed |= word.str.contains(language.function_pattern)
    compounds = words.filter(pl.col("word").str.contains("-", literal=True)).select("number", part=word.str.split("-"))
    part = pl.element()
    compounds = compounds.filter(pl.col("part").list.eval(part.is_in(own.implode()) | (part == "t")).list.all())
    return (
        words.lazy()
        .with_columns(listed=listed | pl.col("number").is_in(compounds["number"].implode()))
        .with_columns(
            key=pl.when("listed").then(word).otherwise(key), function=pl.col("listed") | key.is_in(own.implode())
        )
        .collect()
    )


def _settle_acronyms(words: pl.DataFrame, language: Language, shouted: float, keep: pl.Series) -> pl.DataFrame:
    uses = dict(
        words.filter(pl.col("word").is_in([*language.acronyms, *map(str.lower, language.acronyms)]))[
            "word", "uses"
        ].iter_rows()
    )
    mere_emphasis = [
        acronym
        for acronym in language.acronyms
        if acronym not in keep
        and uses.get(acronym, 0) <= _ACRONYM_EXCESS * shouted * (uses.get(acronym, 0) + uses.get(acronym.lower(), 0))
    ]
    word = pl.col("word")
    return words.with_columns(
        key=pl.when(word.is_in(mere_emphasis))
        .then(word.str.to_lowercase())
        .when(word.is_in(language.acronyms))
        .then(word)
        .otherwise("key"),
        function=pl.when(word.is_in(language.acronyms)).then(word.is_in(mere_emphasis)).otherwise("function"),
    )


def _terms(words: pl.DataFrame, language: Language) -> tuple[pl.DataFrame, pl.DataFrame]:
    """`words` come commonest first, so a term's first word is its commonest."""
    leader = words.with_row_index().select(pl.col("index").first().over("key")).to_series().to_numpy()
    leaders = np.flatnonzero(leader == np.arange(len(words)))
    term = (np.cumsum(leader == np.arange(len(words))) - 1)[leader]
    uses = words["uses"].to_numpy()
    bases = np.flatnonzero(words["is_base"].to_numpy() & (language.declined | (uses >= _LEMMA_SHARE * uses[leader])))
    with_base, firsts = np.unique(term[bases], return_index=True)
    leaders[with_base] = bases[firsts]
    terms = (
        words.select("key", "surface", "lemma", "inside", "is_base")[leaders]
        .with_columns(function=np.bincount(term, words["function"].to_numpy()) > 0)
        .lazy()  # so that all cores share the rows
        .with_columns(pl.col("surface").str.replace(_TAG, ""))
        .with_columns(display=_display(language))
        .select("key", "display", noise=_noise())
    )
    return words.select("number", "is_base", term=term), terms.collect()


def _display(language: Language) -> pl.Expr:
    """A form that the collection holds, except where only case forms are held and a dictionary gives the lemma."""
    surface, lemma = pl.col("surface"), pl.col("lemma")
    only_opens_sentences = (pl.col("inside") == 0) & lemma.str.contains(r"^\p{Ll}") & surface.str.contains(r"\p{Ll}$")
    return (
        pl.when(~pl.col("is_base") & lemma.is_not_null() & language.declined)
        .then(lemma)
        .when(only_opens_sentences)
        .then(surface.str.to_lowercase())
        .when(surface.str.contains(".", literal=True))
        .then(surface + ".")
        .otherwise(surface)
    )


def _noise() -> pl.Expr:
    display = pl.col("display")
    tests = {
        Noise.FUNCTION_WORD: pl.col("function"),
        Noise.NUMBER: display.str.contains(_NUMBER),
        Noise.SINGLE_LETTER: display.str.contains(_SINGLE_LETTER),
        Noise.PART_OF_SPEECH: pl.col("key").str.ends_with(LEMMA_MARK),
    }
    return pl.coalesce(pl.when(test).then(pl.lit(noise.value)) for noise, test in tests.items())
