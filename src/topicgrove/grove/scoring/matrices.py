"""A grove as the matrices that the measures take: topics in the tree's order, and words without tags as columns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, islice
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from topicgrove.corpus.sequences import sequences
from topicgrove.corpus.vocabulary import WORD
from topicgrove.errors import InputError
from topicgrove.grove.describing import Terms
from topicgrove.grove.model_counts import masked
from topicgrove.grove.newcomers import read_more
from topicgrove.progress import log
from topicgrove.quality.lists import NO_TERM, top_terms
from topicgrove.quality.vector_files import read_vectors
from topicgrove.quality.vectors import learn_vectors
from topicgrove.quality.windows import Sequences
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.sources.document import Document, Unreadable

if TYPE_CHECKING:
    from topicgrove.grove.grove import Grove

_BATCH = 2000  # passages


@dataclass(frozen=True)
class Matrices:
    grove: "Grove"
    n_top: int

    @cached_property
    def terms(self) -> Terms:
        """All of the model's columns, tags included."""
        return Terms.of(self.grove.corpus.vocabulary, self.grove.model_terms)

    @cached_property
    def word_columns(self) -> np.ndarray:
        """Where the words are among the model's columns."""
        columns = np.flatnonzero(np.array(self.terms.modalities) == WORD)
        if not len(columns):
            raise InputError("This grove has tags but no words, and topics are judged by their words.")
        return columns

    @cached_property
    def words(self) -> list[str]:
        return [self.terms.shown[column] for column in self.word_columns]

    @cached_property
    def topic_term(self) -> np.ndarray:
        whole = self.grove.topic_table.words(self._components)
        return whole if len(self.word_columns) == whole.shape[1] else whole.take(self.word_columns, axis=1)

    @cached_property
    def languages(self) -> np.ndarray | None:
        """Each word's, if the topics join languages."""
        return np.array(self.terms.languages)[self.word_columns] if self.grove.summary.joined else None

    @cached_property
    def as_shown(self) -> np.ndarray:
        """`topic_term` with each topic in its main language alone. No document holds words of two."""
        if self.languages is None:
            return self.topic_term
        return self.topic_term * np.array([self.languages == topic.language for topic in self.grove.tree])

    @property
    def parents(self) -> np.ndarray:
        return np.array(self.grove.tree.parent_positions)

    @property
    def links(self) -> sparse.csr_array:
        return self.grove.topic_table.links()[self._components][:, self._components]

    @cached_property
    def counts(self) -> ShardedMatrix:
        """A row for each stored passage."""
        return masked(self.grove.corpus.counts, self._ids, self.grove.workers)

    def vectors(self, file: str | PathLike[str] | None) -> np.ndarray:
        """Learnt from the collection, or else the file's for the top words."""
        if file is None:
            return learn_vectors(self.counts, threads=self.grove.workers.count)
        wanted = np.setdiff1d(top_terms(self.as_shown, self.n_top), [NO_TERM])
        found = read_vectors(file, [self.words[column] for column in wanted])
        if missing := len(wanted) - np.count_nonzero(found.any(axis=1)):
            log.warning("%s lacks %d of the %d top words, which are left out.", file, missing, len(wanted))
        vectors = np.zeros((len(self.words), found.shape[1]), np.float32)
        vectors[wanted] = found
        return vectors

    def read(self, sources: Any, reading: dict[str, Any]) -> Iterator[Document]:
        """The passages of other documents, split as the grove's own were."""
        unreadable: list[Unreadable] = []
        for split in read_more(self.grove, sources, reading, unreadable):
            yield from split.counted()
        for item in unreadable:
            log.warning("Could not read %s: %s", item.file, item.reason)

    def stored(self) -> Iterator[Document]:
        """The grove's own passages, with the title on each document's first."""
        shelf, last, text = self.grove.shelf, -1, ""
        for row, start, stop in shelf.passages.select("document", "start", "stop").iter_rows():
            title, text = ("", text) if row == last else (shelf.documents["title"][row], shelf.text(row))
            yield Document("", "", text[start:stop], title)
            last = row

    def stored_in_order(self) -> Iterator[Sequences]:
        # A grove keeps a list of terms as their text with spaces between, and such a text alone splits into its counts.
        first = list(islice(self.stored(), _BATCH))
        counted = self.counts.take(np.arange(len(first))).sum(axis=0)
        split = self._as_given(first).terms
        if np.array_equal(np.bincount(split[split != NO_TERM], minlength=len(counted)), counted):
            return self.in_order(replace(passage, terms={}) for passage in self.stored())
        return self.in_order(self.stored())

    def recount(self, passages: Iterable[Document]) -> sparse.csr_array:
        return self.grove.corpus.recount(passages, self.grove.workers)[:, self._ids]

    def in_order(self, passages: Iterable[Document]) -> Iterator[Sequences]:
        """The passages' words in order. Function words are gone; a word that the model lacks keeps its place."""
        corpus = self.grove.corpus
        columns = np.full(len(corpus.vocabulary) + 1, NO_TERM, np.int32)
        columns[self._ids] = np.arange(len(self._ids))
        for is_prose, run in groupby(passages, lambda passage: passage.terms is None):
            if is_prose:
                for terms, bounds in sequences(corpus, run, self.grove.workers):
                    yield Sequences(columns[terms], bounds)
            while not is_prose and (batch := list(islice(run, _BATCH))):
                yield self._as_given(batch)

    def _as_given(self, passages: list[Document]) -> Sequences:
        keys = self.grove.corpus.vocabulary.keys.gather(self._ids).to_list()
        return Sequences.of((passage.text.split() for passage in passages), keys)

    @cached_property
    def _ids(self) -> np.ndarray:
        return self.grove.model_terms[self.word_columns]

    @cached_property
    def _components(self) -> list[int]:
        return [topic.component for topic in self.grove.tree]
