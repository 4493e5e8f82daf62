"""Lemmas, found once for each distinct word."""

from collections.abc import Callable, Mapping
from functools import cache

import polars as pl

from topicgrove.text.language import LEMMA_MARK, Language
from topicgrove.text.words import fold

_LONGEST_ACRONYM = 5
_SHORTEST_STEM = 3


@cache
def dictionary(code: str) -> Mapping[str, str]:
    """simplemma's forms and their lemmas; empty for a language that it lacks.

    Unpacking one takes up to a second or two, so simplemma keeps it as a trie in the user's cache.
    """
    from simplemma.strategies.dictionaries import TrieDictionaryFactory

    try:
        return TrieDictionaryFactory().get_dictionary(code)
    except ValueError:
        return {}


def look_up(words: pl.DataFrame, language: Language) -> pl.Series:
    """The dictionary's lemma for each `surface`, or null.

    Where `as_written` is set, the capitals are known to be meant: `Windows` is no `window`, and `AIDS` no `aid`.
    """
    surface, as_written = pl.col("surface"), pl.col("as_written")
    lower = surface.str.to_lowercase()
    capitalised = surface.str.head(1).str.to_uppercase() + lower.str.slice(1)
    shouted = surface.str.contains(r"\p{Lu}$")
    free = ~as_written | (shouted & (surface.str.len_chars() > _LONGEST_ACRONYM)) | (~shouted & language.declined)
    attempts = (
        surface,
        pl.when(free & (lower != surface)).then(lower),
        pl.when((free | (lower == surface)) & (capitalised != surface)).then(capitalised),
    )
    lemmas = pl.repeat(None, len(words), dtype=pl.String, eager=True).alias("lemma")
    rest = words.select("surface", "as_written").with_row_index().filter(~surface.str.contains(f"[0-9{LEMMA_MARK}]"))
    # Where most words are rare names, listing the dictionary once costs less than asking it about each of them.
    many = len(rest) > 0 and len(rest) > len(dictionary(language.code))
    listed = pl.Series(list(dictionary(language.code)), dtype=pl.String).implode() if many else None
    for attempt in attempts:
        spellings = rest.lazy().select("index", spelling=attempt).drop_nulls()
        asked = (spellings if listed is None else spellings.filter(pl.col("spelling").is_in(listed))).collect()
        if len(asked):
            found = pl.Series(list(map(dictionary(language.code).get, asked["spelling"].to_list())), dtype=pl.String)
            lemmas = lemmas.scatter(asked["index"], found)
            rest = rest.filter(lemmas.gather(rest["index"]).is_null())
    return lemmas


def lemmatise(words: pl.DataFrame, language: Language) -> pl.DataFrame:
    """To `word`, `surface` and `as_written`, add the `lemma` (null if unknown) and the `key` of the word's term."""
    word, surface, lemma = pl.col("word"), pl.col("surface"), pl.col("lemma")
    own = word.is_in(language.own_lemmas) | lemma.str.contains(r"[\s_]").fill_null(False)
    tagged = surface.str.extract(f"{LEMMA_MARK}(.+)")
    words = words.with_columns(look_up(words, language))
    words = words.with_columns(lemma=pl.when(own).then(surface).otherwise(pl.coalesce(lemma, tagged)))
    return words.with_columns(key=pl.when(lemma != surface).then(fold(lemma)).otherwise(word))


def by_ending(words: pl.DataFrame, language: Language, value_of: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """For each word without a lemma, the `value_of` a word that differs by a regular ending; otherwise null.

    The dictionary lacks most names and new words. Their forms are joined only if the base is itself in use.
    """
    word = pl.col("word")
    values = value_of(words["word"].clear()).extend_constant(None, len(words)).rechunk()
    rest = words.with_row_index().filter(pl.col("lemma").is_null() & ~pl.col("surface").str.contains(r"[\p{Lu}\d]$"))
    rest = rest.select("index", "word")
    for ending, replacement in (rule.split(">") for rule in language.endings):
        asked = rest.filter(word.str.ends_with(ending))
        asked = asked.filter(word.str.len_chars() >= len(ending) + _SHORTEST_STEM)
        if len(asked):
            found = value_of(asked["word"].str.strip_suffix(ending) + replacement)
            values = values.scatter(asked["index"], values.gather(asked["index"]).fill_null(found))
    return values
