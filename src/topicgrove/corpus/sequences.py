"""Documents as their terms in order, where the counts keep only how often each occurs."""

from collections.abc import Iterable, Iterator

import numpy as np

from topicgrove.corpus.batches import batches
from topicgrove.corpus.corpus import Corpus
from topicgrove.corpus.rows import RowCounter
from topicgrove.shards.workers import Workers
from topicgrove.sources.document import Document
from topicgrove.text.detection import vote
from topicgrove.text.phrases import GAP, SKIP
from topicgrove.text.splitting import HYPHEN
from topicgrove.text.tokens import Batch
from topicgrove.text.words import words_of


def sequences(
    corpus: Corpus, documents: Iterable[Document], workers: Workers
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each batch, the ids of the terms that `recount` would count, and the bounds of its documents among them.

    A word that the vocabulary lacks is -1. A document that came as counts has no order, and is empty here.
    """
    return workers.map(lambda parts: _in_order(corpus, parts[0]), batches(documents, corpus.settings, workers))


def _in_order(corpus: Corpus, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
    tokens, words, codes, vocabulary = (
        batch.tokens,
        words_of(batch.spellings()),
        corpus.language_codes,
        corpus.vocabulary,
    )
    row_languages = np.zeros(tokens.n_rows, np.uint8)
    if len(codes) > 1:
        row_languages = vote(tokens, corpus._lexicon.votes(words["word"]), len(codes))
    languages, is_word = np.repeat(row_languages, np.diff(tokens.row_bounds)), tokens.forms > HYPHEN
    form_terms = np.full((len(codes), len(words)), GAP, np.int32)
    for place, code in enumerate(codes):
        if len(forms := np.flatnonzero(np.bincount(tokens.forms[is_word & (languages == place)]))):
            form_terms[place, forms] = corpus._lexicon.terms(words[forms], code)
    form_terms[:, HYPHEN] = SKIP
    terms, _ = RowCounter(vocabulary, corpus._boilerplate, batch.hashes, form_terms).terms(tokens, row_languages)
    vocabulary.trie.merge(terms, vocabulary.roles)
    unknown = is_word & (form_terms[languages, tokens.forms] == GAP)
    kept = np.flatnonzero(unknown | ((terms >= 0) & vocabulary.is_counted.take(terms, mode="clip")))
    return terms[kept], np.searchsorted(kept, tokens.row_bounds)
