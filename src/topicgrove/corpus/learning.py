"""Learn a collection's vocabulary from its spilled tokens: words, then phrases, then what came ready-made."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from topicgrove.corpus.given import tag_keys, with_given
from topicgrove.corpus.lexicon import lexicon_rows
from topicgrove.corpus.rows import RowCounter
from topicgrove.corpus.scale import fewest_documents
from topicgrove.corpus.spill import Spill
from topicgrove.corpus.user_lists import UserLists
from topicgrove.corpus.vocabulary import TAG, WORD, Vocabulary, term_rows
from topicgrove.shards.workers import Workers
from topicgrove.text.boilerplate import Boilerplate
from topicgrove.text.collocations import Sample, find_phrases
from topicgrove.text.detection import find_languages, vote
from topicgrove.text.language import language_of
from topicgrove.text.phrases import GAP, SKIP
from topicgrove.text.settings import TextSettings
from topicgrove.text.splitting import BREAK, HYPHEN
from topicgrove.text.terms import group_words
from topicgrove.text.tokens import Tokens
from topicgrove.text.usage import tally
from topicgrove.text.words import number_words

_TOKENS_AN_ENTRY = 4  # roughly, in posts and articles alike


@dataclass(frozen=True)
class Learnt:
    codes: list[str]  # the collection's languages, the main one first
    row_languages: list[np.ndarray]  # for each batch, as places in `codes`
    terms: pl.DataFrame  # the vocabulary's rows
    lexicon: pl.DataFrame
    counter: RowCounter
    tag_ids: np.ndarray  # the term of each of `Spill.tags`
    term_ids: np.ndarray  # and of `Spill.terms`


@dataclass(frozen=True)
class _Words:
    """All that follows from single words. Each array of two axes is languages by forms."""

    codes: list[str]
    row_languages: list[np.ndarray]
    terms: pl.DataFrame
    words: pl.Series
    word_votes: np.ndarray
    word_terms: np.ndarray  # languages by words
    written: pl.Series
    form_votes: np.ndarray
    form_terms: np.ndarray
    is_base: np.ndarray
    tokens: np.ndarray  # the number in each language


def learn(spill: Spill, settings: TextSettings, code: str | None, workers: Workers) -> Learnt:
    """`code` is the language of every document, if that is known."""
    lists = UserLists.of(settings, spill)
    (forms, ordered), sample = _side_by_side(workers, partial(number_words, spill.spellings()), spill.sample)
    words, boilerplate = _side_by_side(
        workers,
        partial(_learn_words, spill, sample, forms, ordered, lists, code),
        partial(Boilerplate.find, sample, spill.form_hashes) if settings.strip_boilerplate else Boilerplate.none,
    )
    vocabulary = Vocabulary.of(words.terms)
    counter = RowCounter.of(vocabulary, boilerplate, spill.form_hashes, words.form_terms)

    found = []
    for place, code in enumerate(words.codes):
        found.append(lists.phrases(vocabulary, words.form_terms[place], code))
        if settings.phrases:
            phrases = _learn_phrases(sample, words, counter, place, workers)
            found.append(term_rows(phrases.with_columns(key=vocabulary.phrase_keys(phrases["parts"])), language=code))
    terms = pl.concat([words.terms, pl.concat(found).unique(["language", "key"], keep="first", maintain_order=True)])

    terms, term_ids, tag_ids = with_ready_made(terms, spill, lists, words.codes[0])
    given = list(spill.terms)
    lexicon = lexicon_rows(
        words.words, words.word_votes, dict(zip(words.codes, words.word_terms, strict=True)), given, term_ids
    )
    counter = RowCounter.of(Vocabulary.of(terms), boilerplate, spill.form_hashes, words.form_terms)
    return Learnt(words.codes, words.row_languages, terms, lexicon, counter, tag_ids, term_ids)


def with_ready_made(
    terms: pl.DataFrame, spill: Spill, lists: UserLists, code: str
) -> tuple[pl.DataFrame, np.ndarray, np.ndarray]:
    """The vocabulary's rows with the spill's counted terms and its tags, and the ids of these and of those."""
    given, tags = list(spill.terms), list(spill.tags)
    terms, term_ids = with_given(terms, pl.Series(given, dtype=pl.String), given, code, WORD)
    terms, tag_ids = with_given(terms, tag_keys(tags), tags, "", TAG)
    return lists.mark_given(terms, np.concatenate([term_ids, tag_ids])), term_ids, tag_ids


def _side_by_side(workers: Workers, *jobs: Callable[[], Any]) -> list[Any]:
    return list(workers.map(operator.call, jobs))


def _learn_words(
    spill: Spill, sample: Tokens, forms: pl.DataFrame, words: pl.Series, lists: UserLists, code: str | None
) -> _Words:
    form_word = forms["number"].to_numpy()
    codes, votes = ([code], np.zeros(len(words), np.int64)) if code else find_languages(sample, form_word, words)
    form_votes = votes[form_word]
    row_languages, uses = tally_uses(spill, form_votes, len(codes))
    tokens = uses.sum(axis=(1, 2))
    uses[:, lists.forms, 0] += 1  # so that every listed word has a term
    uses[:, [BREAK, HYPHEN]] = 0

    word_terms, is_base = np.full((len(codes), len(words)), GAP, np.int32), np.zeros((len(codes), len(words)), bool)
    frames: list[pl.DataFrame] = []
    for place, code in enumerate(codes):
        used, terms = group_words(forms, uses[place], language_of(code), forms["word"].gather(lists.kept_forms))
        word_terms[place, used["number"].to_numpy()] = used["term"].to_numpy() + sum(map(len, frames))
        is_base[place, used["number"].to_numpy()] = used["is_base"].to_numpy()
        frames.append(term_rows(terms, language=code))
    form_terms = word_terms.take(form_word, axis=1)
    form_terms[:, BREAK], form_terms[:, HYPHEN] = GAP, SKIP
    terms = lists.mark_words(pl.concat(frames), form_terms)
    by_form = forms["written"], form_votes, form_terms, is_base.take(form_word, axis=1)
    return _Words(codes, row_languages, terms, words, votes, word_terms, *by_form, tokens)


def tally_uses(spill: Spill, form_votes: np.ndarray, n_languages: int) -> tuple[list[np.ndarray], np.ndarray]:
    """Each batch's rows' languages, and each language's uses of each form."""
    uses = np.zeros((n_languages, len(form_votes), 2), np.int64)
    row_languages = []
    for part in spill:
        row_languages.append(vote(part.tokens, form_votes, n_languages))
        tally(part.tokens.forms, part.tokens.row_bounds, row_languages[-1], uses)
    return row_languages, uses


def _learn_phrases(sample: Tokens, words: _Words, counter: RowCounter, place: int, workers: Workers) -> pl.DataFrame:
    """Those of the language at `place`."""
    if len(words.codes) > 1:
        sample = sample.abridge(np.flatnonzero(vote(sample, words.form_votes, len(words.codes)) == place))
    terms = np.concatenate([*workers.map(partial(_terms_in, counter, place), sample.parts())])
    # A phrase should outlive pruning, or its words are lost with it. Text beyond the sample adds to its documents.
    fewest = fewest_documents(sample.n_rows, words.tokens[place] // _TOKENS_AN_ENTRY)
    fewest = max(min(fewest, 2), round(fewest * math.sqrt(min(1, len(terms) / max(words.tokens[place], 1)))))
    known = Sample(sample, terms, counter.roles, words.written, words.is_base[place], language_of(words.codes[place]))
    return find_phrases(known, fewest, workers.map)


def _terms_in(counter: RowCounter, place: int, tokens: Tokens) -> np.ndarray:
    return counter.terms(tokens, np.full(tokens.n_rows, place))[0]
