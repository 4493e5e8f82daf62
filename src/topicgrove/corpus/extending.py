"""A further segment of a corpus: more documents, counted by its rules, and the terms that they bring.

Languages, phrases and boilerplate stay as they were learnt, so the earlier rows stay right.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import polars as pl

from topicgrove.corpus.corpus import Corpus
from topicgrove.corpus.count import spilled, write_counts
from topicgrove.corpus.learning import Learnt, tally_uses, with_ready_made
from topicgrove.corpus.lexicon import lexicon_rows
from topicgrove.corpus.rows import RowCounter
from topicgrove.corpus.spill import Spill
from topicgrove.corpus.user_lists import UserLists
from topicgrove.corpus.vocabulary import Vocabulary, term_rows
from topicgrove.shards.workers import Workers
from topicgrove.sources.document import Document
from topicgrove.text.language import language_of
from topicgrove.text.phrases import GAP, SKIP
from topicgrove.text.splitting import BREAK, HYPHEN
from topicgrove.text.terms import group_words
from topicgrove.text.words import number_words


def extend(corpus: Corpus, documents: Iterable[Document], folder: Path, workers: Workers) -> None:
    """Count `documents` into `folder`, which `Corpus.open` then takes after the corpus's own."""
    with spilled(documents, folder, corpus.settings, workers) as spill:
        write_counts(folder, spill, _learn_more(corpus, spill), corpus.settings, workers, len(corpus.vocabulary))


def _learn_more(corpus: Corpus, spill: Spill) -> Learnt:
    lists, codes = UserLists.of(corpus.settings, spill), list(corpus.language_codes)
    forms, words = number_words(spill.spellings())
    form_word, votes = forms["number"].to_numpy(), corpus.lexicon.votes(words)
    row_languages, uses = tally_uses(spill, votes[form_word], len(codes))
    uses[:, [BREAK, HYPHEN]] = 0

    terms, word_terms = corpus.vocabulary.frame, np.full((len(codes), len(words)), GAP, np.int32)
    for place, code in enumerate(codes):
        used = forms.filter(uses[place].any(axis=1)).unique("number", keep="first", maintain_order=True)
        word_terms[place, used["number"].to_numpy()] = corpus.lexicon.terms(used, code)
        unknown = uses[place] * (word_terms[place, form_word] == GAP)[:, None]
        if unknown.any():
            grouped, found = group_words(forms, unknown, language_of(code), forms["word"].gather(lists.kept_forms))
            ids = corpus.vocabulary.find(found["key"], code).fill_null(GAP).to_numpy(writable=True)
            new = ids == GAP
            ids[new] = len(terms) + np.arange(new.sum())
            terms = pl.concat([terms, term_rows(found.filter(new), language=code)])
            word_terms[place, grouped["number"].to_numpy()] = ids[grouped["term"].to_numpy()]
    form_terms = word_terms.take(form_word, axis=1)
    form_terms[:, BREAK], form_terms[:, HYPHEN] = GAP, SKIP

    terms, term_ids, tag_ids = with_ready_made(terms, spill, lists, codes[0])
    met = lexicon_rows(words, votes, dict(zip(codes, word_terms, strict=True)), list(spill.terms), term_ids)
    counter = RowCounter.of(Vocabulary.of(terms), corpus.boilerplate, spill.form_hashes, form_terms)
    return Learnt(codes, row_languages, terms, corpus.lexicon.news(met), counter, tag_ids, term_ids)
