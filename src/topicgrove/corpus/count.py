"""Documents to a corpus on disk."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse

from topicgrove.corpus.batches import batches
from topicgrove.corpus.corpus import Corpus, Rules
from topicgrove.corpus.learning import Learnt, learn
from topicgrove.corpus.rows import RowCounter, Rows
from topicgrove.corpus.spill import Spill, Spilled
from topicgrove.errors import InputError
from topicgrove.progress import stage
from topicgrove.shards.folder import Folder
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.workers import Workers
from topicgrove.sources.document import Document
from topicgrove.text.language import language_of
from topicgrove.text.settings import TextSettings
from topicgrove.text.tagging import check_pipeline


def count(documents: Iterable[Document], folder: Path, settings: TextSettings, workers: Workers) -> Corpus:
    """Count `documents`, which are read once, into `folder`: one row each, in order. No text is left there."""
    code = _stated_language(settings)
    with spilled(documents, folder, settings, workers) as spill:
        with stage("Finding terms"):
            learnt = learn(spill, settings, code, workers)
        write_counts(folder, spill, learnt, settings, workers)
    return Corpus.open(Folder(folder))


@contextmanager
def spilled(documents: Iterable[Document], folder: Path, settings: TextSettings, workers: Workers) -> Iterator[Spill]:
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=folder)))
        spill = Spill(stack.enter_context((scratch / "tokens").open("w+b")))
        with stage("Reading") as advance:
            for batch, tags, terms in batches(documents, settings, workers):
                spill.append(batch, tags, terms)
                advance(batch.tokens.n_rows)
        if not spill.n_rows:
            raise InputError("There are no documents to count. Give a source that holds some.")
        yield spill


def write_counts(
    folder: Path, spill: Spill, learnt: Learnt, settings: TextSettings, workers: Workers, first_term: int = 0
) -> None:
    """Write a segment. Earlier ones hold the terms before `first_term`."""
    left_out = np.zeros((2, len(learnt.terms)), np.int64)
    ShardedMatrix.write(folder, _blocks(spill, learnt, left_out, workers))
    ids = np.flatnonzero(left_out.any(axis=0))
    uncounted = pl.DataFrame({"id": ids, "function_word": left_out[0, ids], "boilerplate": left_out[1, ids]})
    languages, terms = np.concatenate(learnt.row_languages), learnt.terms[first_term:]
    Rules(settings, learnt.codes, languages, learnt.counter.boilerplate, terms, learnt.lexicon, uncounted).write(folder)


def _stated_language(settings: TextSettings) -> str | None:
    code = language_of(settings.language).code if settings.language else None
    if not settings.spacy:
        return code
    piped = language_of(check_pipeline(settings.spacy, settings.parts_of_speech)).code
    if code not in (None, piped):
        raise InputError(
            f"The spaCy pipeline '{settings.spacy}' is for '{piped}', but --language is '{code}'. Change one."
        )
    return piped


def _blocks(spill: Spill, learnt: Learnt, left_out: np.ndarray, workers: Workers) -> Iterator[sparse.csr_array]:
    """Blocks of counts. On the way, `left_out` gains the rows in which each term is a function word or boilerplate."""
    count_batch = partial(_count_batch, learnt.counter, learnt.tag_ids, learnt.term_ids)
    with stage("Counting", spill.n_rows) as advance:
        for rows in workers.spread(count_batch, zip(spill, learnt.row_languages, strict=True)):
            np.add.at(left_out[0], rows.function_words, 1)
            np.add.at(left_out[1], rows.boilerplate, 1)
            advance(rows.counts.shape[0])
            yield rows.counts


def _count_batch(
    counter: RowCounter, tag_ids: np.ndarray, term_ids: np.ndarray, item: tuple[Spilled, np.ndarray]
) -> Rows:
    part, row_languages = item
    tags = part.tags[0], tag_ids[part.tags[1]], part.tags[2]
    terms = part.terms[0], term_ids[part.terms[1]], part.terms[2]
    return counter.count(part.tokens, row_languages, tags, terms)
