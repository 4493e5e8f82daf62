"""Documents as their terms in order, where the counts keep only how often each occurs."""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from topicgrove.corpus.batches import batches
from topicgrove.corpus.corpus import Corpus
from topicgrove.shards.workers import Workers
from topicgrove.sources.document import Document
from topicgrove.text.phrases import GAP
from topicgrove.text.splitting import BREAK, HYPHEN
from topicgrove.text.tokens import Batch
from topicgrove.text.words import function_words, words_of


def sequences(
    corpus: Corpus, documents: Iterable[Document], workers: Workers
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each batch, the ids of the terms that `recount` would count, and the bounds of its documents among them.

    A word that the vocabulary lacks is -1. A document that came as counts has no order, and is empty here.
    """
    return workers.map(lambda parts: _in_order(corpus, parts[0]), batches(documents, corpus.settings, workers))


def _in_order(corpus: Corpus, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
    (counter, row_languages), tokens = corpus.counter_for(batch), batch.tokens
    terms, _ = counter.terms(tokens, row_languages)
    counter.trie.merge(terms, counter.roles)
    # A function word that the collection never used has no term either.
    function = function_words().filter(pl.col("code").is_in(corpus.language_codes))["word"]
    has_content = ~words_of(batch.spellings())["word"].is_in(function.implode()).to_numpy()
    has_content[[BREAK, HYPHEN]] = False
    languages = np.repeat(row_languages, np.diff(tokens.row_bounds))
    unknown = ((counter.form_terms == GAP) & has_content)[languages, tokens.forms]
    kept = np.flatnonzero(unknown | ((terms >= 0) & counter.is_counted.take(terms, mode="clip")))
    return terms[kept], np.searchsorted(kept, tokens.row_bounds)
