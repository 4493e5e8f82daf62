"""Learn a collection's vocabulary from its spilled tokens: words, then phrases, then what came ready-made."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from topicgrove.corpus.batches import tag_keys
from topicgrove.corpus.lexicon import term_column
from topicgrove.corpus.rows import RowCounter
from topicgrove.corpus.scale import fewest_documents
from topicgrove.corpus.spill import Spill
from topicgrove.corpus.tables import Table
from topicgrove.corpus.user_lists import UserLists
from topicgrove.corpus.vocabulary import TAG, Vocabulary, term_rows
from topicgrove.shards.workers import Workers
from topicgrove.text.boilerplate import Boilerplate
from topicgrove.text.collocations import Sample, find_phrases
from topicgrove.text.detection import find_languages, vote
from topicgrove.text.language import language_of
from topicgrove.text.lemmas import dictionary
from topicgrove.text.phrases import GAP, SKIP
from topicgrove.text.settings import TextSettings
from topicgrove.text.splitting import BREAK, HYPHEN
from topicgrove.text.terms import group_words
from topicgrove.text.tokens import MARKS, Tokens
from topicgrove.text.usage import tally
from topicgrove.text.words import fold_all, words_of


@dataclass(frozen=True)
class Learnt:
    codes: list[str]  # the collection's languages, the main one first
    row_languages: list[np.ndarray]  # for each batch, as places in `codes`
    lexicon: pl.DataFrame
    counter: RowCounter
    tag_ids: np.ndarray  # the term of each of `Spill.tags`
    term_ids: np.ndarray  # and of `Spill.terms`


def learn(spill: Spill, settings: TextSettings, code: str | None, workers: Workers) -> Learnt:
    """`code` is the language of every document, if that is known."""
    lists = UserLists.of(settings, spill)
    (forms, words), (sample, boilerplate) = workers.map(
        lambda step: step(), [lambda: _number_words(spill.spellings()), lambda: _sample(spill, settings)]
    )
    form_word = forms["number"].to_numpy()
    codes, votes = ([code], np.zeros(len(words), np.int64)) if code else find_languages(sample, form_word, words)
    row_languages, uses = _tally(spill, votes[form_word], len(codes))
    uses[:, lists.forms, 0] += 1  # so that every listed word has a term
    uses[:, : len(MARKS)] = 0

    terms, word_terms, is_base = _word_terms(forms, len(words), uses, codes, lists)
    form_terms = word_terms[:, form_word].copy(order="C")
    form_terms[:, BREAK], form_terms[:, HYPHEN] = GAP, SKIP
    terms = lists.mark_words(terms, form_terms)
    counter = RowCounter(Vocabulary(Table.of(terms)), boilerplate, spill.form_hashes, form_terms)

    sample_languages = vote(sample, votes[form_word], len(codes))
    for place, code in enumerate(codes):
        phrases = lists.phrases(counter, place, code)
        if settings.phrases:
            own = sample if len(codes) == 1 else sample.abridge(np.flatnonzero(sample_languages == place), 2**31)
            own_terms, _ = counter.terms(own, np.full(own.n_rows, place))
            roles, bases = counter.vocabulary.roles, is_base[place, form_word]
            fewest = fewest_documents(own.n_rows, len(own.forms) // 4)
            found = find_phrases(Sample(own, own_terms, roles, forms["written"], bases, language_of(code)), fewest)
            phrases.append(_phrase_rows(found, counter.vocabulary, code))
        terms = pl.concat([terms, *phrases])
    terms = (
        terms.filter(pl.col("parts").is_null() | pl.col("parts").is_first_distinct()) if lists.has_phrases else terms
    )

    lexicon = pl.DataFrame(
        {"word": words, "votes": votes} | dict(zip(map(term_column, codes), word_terms, strict=True))
    )
    lexicon = lexicon.with_columns(pl.col(map(term_column, codes)).replace(GAP, None))
    terms, term_ids = _with_given(
        terms, pl.Series(list(spill.terms), dtype=pl.String), list(spill.terms), codes[0], "word"
    )
    terms, tag_ids = _with_given(terms, tag_keys(list(spill.tags)), list(spill.tags), "", TAG)
    terms = lists.mark_given(terms, np.concatenate([term_ids, tag_ids]))
    lexicon = _with_given_words(lexicon, list(spill.terms), term_ids, codes[0])
    return Learnt(
        codes, row_languages, lexicon, replace(counter, vocabulary=Vocabulary(Table.of(terms))), tag_ids, term_ids
    )


def _number_words(spellings: pl.Series) -> tuple[pl.DataFrame, pl.Series]:
    """`words_of` with each word's `number`, and the words in that order, which is ascending."""
    forms = words_of(spellings)
    order = forms["word"].arg_sort()
    ordered = forms["word"].gather(order)
    new = ordered.ne_missing(ordered.shift())
    numbers = np.empty(len(forms), np.int32)
    numbers[order.to_numpy()] = np.cumsum(new.to_numpy()) - 1
    return forms.with_columns(number=numbers), ordered.filter(new)


def _sample(spill: Spill, settings: TextSettings) -> tuple[Tokens, Boilerplate]:
    sample = spill.sample()
    return sample, Boilerplate.find(sample, spill.form_hashes) if settings.strip_boilerplate else Boilerplate.none()


def _tally(spill: Spill, form_votes: np.ndarray, n_languages: int) -> tuple[list[np.ndarray], np.ndarray]:
    uses = np.zeros((n_languages, len(form_votes), 2), np.int64)
    row_languages = []
    for part in spill:
        row_languages.append(vote(part.tokens, form_votes, n_languages))
        tally(part.tokens.forms, part.tokens.row_bounds, row_languages[-1], uses)
    return row_languages, uses


def _word_terms(
    forms: pl.DataFrame, n_words: int, uses: np.ndarray, codes: list[str], lists: UserLists
) -> tuple[pl.DataFrame, np.ndarray, np.ndarray]:
    """The terms of every language; and, languages by words, each word's term and whether it is that term's lemma."""
    word_terms, is_base = np.full((len(codes), n_words), GAP, np.int32), np.zeros((len(codes), n_words), bool)
    keep = forms["word"].gather(lists.kept_forms)
    frames: list[pl.DataFrame] = []
    for place, code in enumerate(codes):
        words, terms = group_words(forms, uses[place], language_of(code), keep)
        dictionary.cache_clear()  # some take hundreds of megabytes
        numbers = words["number"].to_numpy()
        word_terms[place, numbers] = words["term"].to_numpy() + sum(map(len, frames))
        is_base[place, numbers] = words["is_base"].to_numpy()
        frames.append(term_rows(terms, language=code))
    return pl.concat(frames), word_terms, is_base


def _phrase_rows(phrases: pl.DataFrame, vocabulary: Vocabulary, code: str) -> pl.DataFrame:
    return term_rows(phrases.with_columns(key=vocabulary.phrase_keys(phrases["parts"])), language=code)


def _with_given(
    terms: pl.DataFrame, keys: pl.Series, names: list[str], code: str, modality: str
) -> tuple[pl.DataFrame, np.ndarray]:
    """`terms` with those of `keys` that it lacks, shown as first written; and each key's id."""
    if keys.is_empty():
        return terms, np.zeros(0, np.int32)
    known = Vocabulary(Table.of(terms)).find(keys, code, modality)
    new = (
        pl.DataFrame({"key": keys, "display": names})
        .filter(known.is_null())
        .unique("key", keep="first", maintain_order=True)
    )
    terms = pl.concat([terms, term_rows(new, language=code, modality=modality)])
    return terms, Vocabulary(Table.of(terms)).find(keys, code, modality).to_numpy()


def _with_given_words(lexicon: pl.DataFrame, names: list[str], ids: np.ndarray, code: str) -> pl.DataFrame:
    """Let a typed query reach the terms that came counted, whatever their case."""
    if not names:
        return lexicon
    new = pl.DataFrame({"word": fold_all(names), term_column(code): ids}).unique(
        "word", keep="first", maintain_order=True
    )
    return pl.concat([lexicon, new.join(lexicon, "word", "anti")], how="diagonal").sort("word")
