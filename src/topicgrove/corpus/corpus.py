"""A counted collection, and the rules by which further documents and queries are counted like it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from topicgrove.corpus.batches import batches
from topicgrove.corpus.given import Given, tag_keys
from topicgrove.corpus.lexicon import Lexicon
from topicgrove.corpus.rows import Entries, RowCounter
from topicgrove.corpus.vocabulary import TAG, WORD, Columns, Vocabulary
from topicgrove.errors import InputError
from topicgrove.shards.folder import Folder
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.stack import stacked
from topicgrove.shards.workers import Workers
from topicgrove.sources.document import Document
from topicgrove.text.boilerplate import Boilerplate
from topicgrove.text.detection import vote
from topicgrove.text.language import language_of
from topicgrove.text.phrases import GAP, SKIP
from topicgrove.text.settings import TextSettings
from topicgrove.text.splitting import BREAK, HYPHEN
from topicgrove.text.tokens import Batch
from topicgrove.text.words import words_of


@dataclass(frozen=True)
class Rules:
    """Everything in a segment but its counts. A later segment holds only the terms and words that it brings."""

    settings: TextSettings
    language_codes: Sequence[str]
    row_languages: np.ndarray
    boilerplate: Boilerplate
    vocabulary: pl.DataFrame
    lexicon: pl.DataFrame
    left_out: pl.DataFrame

    def write(self, folder: Path) -> None:
        description = {"settings": asdict(self.settings), "languages": self.language_codes}
        (folder / "corpus.json").write_text(json.dumps(description, ensure_ascii=False), "utf-8")
        np.save(folder / "languages.npy", self.row_languages)
        np.save(folder / "boilerplate.npy", self.boilerplate.shingles)
        for name in ("vocabulary", "lexicon", "left_out"):
            getattr(self, name).write_parquet(folder / f"{name}.parquet", compression="lz4", statistics=False)


@dataclass(frozen=True)
class Corpus:
    counts: ShardedMatrix  # documents by terms, unpruned
    vocabulary: Vocabulary
    settings: TextSettings
    language_codes: tuple[str, ...]  # the main language first
    row_languages: np.ndarray  # each row's place among them
    lexicon: Lexicon
    boilerplate: Boilerplate
    _segments: Sequence[Folder]

    @classmethod
    def open(cls, *segments: Folder) -> Self:
        """Tables are decoded only when they are needed."""
        description = segments[0].json("corpus.json")
        vocabulary, codes = Vocabulary(_columns("vocabulary.parquet", *segments)), tuple(description["languages"])
        return cls(
            stacked([ShardedMatrix.read(segment) for segment in segments]),
            vocabulary,
            TextSettings(**description["settings"]),
            codes,
            np.concatenate([segment.array("languages.npy") for segment in segments]),
            Lexicon([_columns("lexicon.parquet", segment) for segment in segments], codes, vocabulary),
            Boilerplate(segments[0].array("boilerplate.npy")),
            segments,
        )

    @cached_property
    def left_out(self) -> pl.DataFrame:
        """By term `id`, the documents in which it went uncounted as a `function_word` or as `boilerplate`."""
        rows = pl.concat([segment.table("left_out.parquet") for segment in self._segments])
        return rows.group_by("id").sum().sort("id")

    @cached_property
    def languages(self) -> np.ndarray:
        """Each row's language code."""
        return np.array(self.language_codes)[self.row_languages]

    def recount(self, documents: Iterable[Document], workers: Workers, language: str | None = None) -> sparse.csr_array:
        """Rows over the same columns, without the terms that the vocabulary lacks. A stored document gets its own row.

        `language` reads every document as one of the collection's languages, instead of detecting which.
        """
        code = language and language_of(language).code
        if code and code not in self.language_codes:
            raise InputError(f"No documents are in '{language}'. The languages are: {', '.join(self.language_codes)}.")
        blocks = list(
            workers.map(lambda parts: self._recount(*parts, code), batches(documents, self.settings, workers))
        )
        return sparse.vstack(blocks or [sparse.csr_array((0, self.counts.n_columns), dtype=np.float32)], format="csr")

    def _recount(self, batch: Batch, tags: Given, terms: Given, code: str | None) -> sparse.csr_array:
        counter, row_languages = self.counter_for(batch, code)
        return counter.count(batch.tokens, row_languages, self._entries(tags, TAG), self._entries(terms, WORD)).counts

    def counter_for(self, batch: Batch, code: str | None = None) -> tuple[RowCounter, np.ndarray]:
        """What counts `batch` by this corpus's rules, and each of its rows' language as a place in `language_codes`."""
        tokens, words, codes = batch.tokens, words_of(batch.spellings()), self.language_codes
        if code or len(codes) == 1:
            row_languages = np.full(tokens.n_rows, codes.index(code or codes[0]), np.uint8)
        else:
            row_languages = vote(tokens, self.lexicon.votes(words["word"]), len(codes))
        in_use = np.zeros((len(codes), len(words)), bool)
        in_use[np.repeat(row_languages, np.diff(tokens.row_bounds)), tokens.forms] = True
        in_use[:, [BREAK, HYPHEN]] = False
        form_terms = np.full(in_use.shape, GAP, np.int32)
        for place in np.flatnonzero(in_use.any(axis=1)):
            form_terms[place, in_use[place]] = self.lexicon.terms(words.filter(in_use[place]), codes[place])
        form_terms[:, HYPHEN] = SKIP
        return RowCounter.of(self.vocabulary, self.boilerplate, batch.hashes, form_terms), row_languages

    def _entries(self, given: Given, modality: str) -> Entries:
        if not given.names:
            return given.rows, given.places, given.counts
        keys, code = (tag_keys(given.names), "") if modality == TAG else (given.names, self.language_codes[0])
        ids = self.vocabulary.find(keys, code, modality).fill_null(GAP).to_numpy()
        return given.rows, ids[given.places], given.counts


def _columns(name: str, *segments: Folder) -> Columns:
    """The rows of that table in each segment in turn. A column is decoded when it is first asked for."""
    return cache(lambda column: pl.concat([own.table(name, column).to_series() for own in segments]).rechunk())
