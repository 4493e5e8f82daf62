"""A corpus without some of its rows, and without the words and terms that only they held.

Term ids stay as they are, since a fitted model refers to them: a forgotten term leaves a blank behind.
"""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import polars as pl

from topicgrove.corpus.batches import batches
from topicgrove.corpus.corpus import Corpus, Rules
from topicgrove.corpus.lexicon import term_column
from topicgrove.corpus.vocabulary import WORD
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.workers import Workers
from topicgrove.sources.document import Document
from topicgrove.text.words import fold_all, words_of

FORGOTTEN = "[removed]"
_READ_AT_ONCE = 2000  # rows

# What was counted for some rows.
Documents = Callable[[np.ndarray], Iterable[Document]]


def forget(corpus: Corpus, kept: np.ndarray, documents: Documents, folder: Path, workers: Workers) -> set[str]:
    """Write the rows marked `kept`. Return the terms that are shown no more."""
    blocks = (shard.csr()[kept[shard.rows]] for shard in corpus.counts.shards)
    counts = ShardedMatrix.write(folder, blocks)
    listed = Document("", "", "", "\n".join([*corpus.settings.keep, *corpus.settings.drop]))
    theirs = _among(corpus.lexicon.frame, _words(corpus, documents(np.flatnonzero(~kept)), workers))
    gone = _unheld(corpus, _without(theirs, _words(corpus, [listed], workers)), kept, documents, workers)["word"]
    lexicon = _without(corpus.lexicon.frame, gone)

    terms = corpus.vocabulary.frame
    alive = (counts.document_frequency @ corpus.vocabulary.within > 0) | terms["protected"].to_numpy()
    alive |= _terms_of(corpus, lexicon)
    is_phrase = terms["parts"].is_not_null().to_numpy()
    alive |= is_phrase & terms["noise"].is_not_null().to_numpy()  # the user's own, from the list to drop
    blanked = _blanked(_respelt(terms, gone), alive)

    left_out = corpus.left_out.filter(alive[corpus.left_out["id"].to_numpy()])
    languages = corpus.row_languages[kept]
    Rules(corpus.settings, corpus.language_codes, languages, corpus.boilerplate, blanked, lexicon, left_out).write(
        folder
    )
    return set(terms["display"].filter(terms["display"] != blanked["display"]))


def _unheld(
    corpus: Corpus, words: pl.DataFrame, kept: np.ndarray, documents: Documents, workers: Workers
) -> pl.DataFrame:
    """Those rows of the lexicon whose words no kept row holds.

    The counts tell which texts may hold one, and the common words are met in the first few. So little is read, unless
    a rare word is among those that go uncounted.
    """
    unread, shards = kept.copy(), corpus.counts.shards

    def read(rows: np.ndarray) -> pl.DataFrame:
        unread[rows] = False
        return _without(words, _words(corpus, documents(rows), workers))

    for shard in shards:
        while len(words):
            holding = shard.csr() @ (corpus.vocabulary.within @ _terms_of(corpus, words))
            rows = np.flatnonzero((holding > 0) & unread[shard.rows]) + shard.first_row
            if not len(rows):
                break
            words = read(rows[:_READ_AT_ONCE])
    for shard in shards:
        if not _terms_of(corpus, words)[corpus.left_out["id"].to_numpy()].any():
            break
        words = read(np.flatnonzero(unread[shard.rows]) + shard.first_row)
    return words


def _terms_of(corpus: Corpus, words: pl.DataFrame) -> np.ndarray:
    """(terms,): whether one of these rows of the lexicon stands for it."""
    marked = np.zeros(len(corpus.vocabulary), bool)
    for code in corpus.language_codes:
        marked[words[term_column(code)].drop_nulls().to_numpy()] = True
    return marked


def _among(lexicon: pl.DataFrame, words: pl.Series) -> pl.DataFrame:
    return lexicon.filter(pl.col("word").is_in(words.implode()))


def _without(lexicon: pl.DataFrame, words: pl.Series) -> pl.DataFrame:
    return lexicon.filter(~pl.col("word").is_in(words.implode()))


def _words(corpus: Corpus, documents: Iterable[Document], workers: Workers) -> pl.Series:
    found = pl.Series("word", [], pl.String)
    waiting: list[pl.Series] = []
    for batch, _, given in batches(documents, corpus.settings, workers):
        waiting += words_of(batch.spellings())["word"], pl.Series("word", fold_all(given.names), pl.String)
        if sum(map(len, waiting)) > 4 * len(found):
            found, waiting = pl.concat([found, *waiting]).unique(), []
    return pl.concat([found, *waiting])


def _respelt(terms: pl.DataFrame, gone: pl.Series) -> pl.DataFrame:
    """A term that was shown in a form that is gone is shown by its key."""
    forms = terms.select("display").with_row_index().select("index", form=pl.col("display").str.split(" "))
    forms = forms.explode("form").drop_nulls()
    stale = forms["index"].filter(words_of(forms["form"])["word"].is_in(gone.implode()))
    is_stale = pl.int_range(pl.len()).is_in(stale.implode()) & (pl.col("modality") == WORD)
    return terms.with_columns(display=pl.when(is_stale).then("key").otherwise("display"))


def _blanked(terms: pl.DataFrame, alive: np.ndarray) -> pl.DataFrame:
    lives = pl.when(pl.Series(alive))
    return terms.with_columns(
        key=lives.then("key").otherwise(pl.lit("")),
        display=lives.then("display").otherwise(pl.lit(FORGOTTEN)),
        parts=lives.then("parts"),
    )
