"""The terms of a corpus. A term's id is its row here and its column in the counts; rows are only ever appended."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, Self

import numpy as np
import polars as pl
from scipy import sparse

from topicgrove.text.language import language_of
from topicgrove.text.phrases import ARTICLE, CONTENT, LINK, NOISE, PhraseTrie
from topicgrove.text.terms import Noise

WORD, TAG = "word", "tag"

Columns = Callable[[str], pl.Series]  # a table, asked for a column at a time

SCHEMA: dict[str, Any] = {
    "key": pl.String,  # the folded lemma; unique within a modality and a language
    "display": pl.String,  # as people write it
    "modality": pl.Enum([WORD, TAG]),
    "language": pl.String,  # empty for tags
    "noise": pl.Enum([noise.value for noise in Noise]),  # null for a term that may name a subject
    "protected": pl.Boolean,  # on the user's list to keep
    "parts": pl.List(pl.Int32),  # a phrase's terms; otherwise null
    "strength": pl.Float32,  # of two phrases that share a word in a text, the stronger gets it
}


def term_rows(frame: pl.DataFrame, **constants: Any) -> pl.DataFrame:
    """`frame` with the vocabulary's columns, filled from `constants` or else as for a plain word."""
    defaults = {"modality": WORD, "protected": False} | constants
    missing = [pl.lit(defaults.get(name), kind).alias(name) for name, kind in SCHEMA.items() if name not in frame]
    return frame.with_columns(missing).select(*SCHEMA).cast(pl.Schema(SCHEMA))


class Vocabulary:
    """Columns are read when they are first used. Function words have ids too, but their columns of counts are empty."""

    def __init__(self, column: Columns) -> None:
        self._column = column

    @classmethod
    def of(cls, frame: pl.DataFrame) -> Self:
        return cls(frame.rechunk().get_column)

    def __len__(self) -> int:
        return len(self._column("modality"))

    @property
    def frame(self) -> pl.DataFrame:
        """A row for each term, with the columns of `SCHEMA`."""
        return self.select(*SCHEMA)

    def select(self, *columns: str) -> pl.DataFrame:
        return pl.DataFrame([self._column(name) for name in columns])

    @property
    def keys(self) -> pl.Series:
        return self._column("key")

    @property
    def displays(self) -> pl.Series:
        return self._column("display")

    @property
    def modalities(self) -> pl.Series:
        return self._column("modality")

    @property
    def languages(self) -> pl.Series:
        return self._column("language")

    @cached_property
    def phrase_parts(self) -> sparse.csr_array:
        """Terms by terms: a phrase's row counts its words, so `counts + counts @ phrase_parts` has those too."""
        phrases, parts = self._phrases
        rows, places = np.nonzero(parts >= 0)
        entries = np.ones(len(rows), np.float32), (phrases[rows], parts[rows, places])
        return sparse.csr_array(entries, shape=(len(self), len(self)))

    @cached_property
    def within(self) -> sparse.csr_array:
        """Terms by terms: each term itself, the words of a phrase, and the shorter phrases inside a longer one."""
        phrases = self.select("parts").with_row_index().drop_nulls()
        longest = phrases["parts"].list.len().to_numpy().max(initial=0)
        inner = [
            phrases.filter(pl.col("parts").list.len() > max(size, start + size - 1))
            .select(outer="index", parts=pl.col("parts").list.slice(start, size))
            .join(phrases, "parts")
            .select("outer", "index")
            .to_numpy()
            for size in range(2, longest)
            for start in range(longest - size + 1)
        ]
        pairs = np.concatenate([np.arange(len(self)).repeat(2).reshape(-1, 2), *inner]).astype(np.int32)
        nested = sparse.csr_array((np.ones(len(pairs), np.float32), tuple(pairs.T)), shape=(len(self),) * 2)
        # A phrase's links, such as "of", are counted nowhere else.
        words = self.phrase_parts @ sparse.diags_array(self.is_counted.astype(np.float32))
        return sparse.csr_array(nested + words)

    def find(self, keys: Iterable[str], language: str, modality: str = WORD) -> pl.Series:
        """Each key's id, or null."""
        wanted = pl.Series("key", keys if isinstance(keys, pl.Series) else list(keys), pl.String)
        found = self.select("key", "language", "modality").with_row_index()
        found = found.filter(pl.col("key").is_in(wanted.implode())).filter(language=language, modality=modality)
        return wanted.to_frame().join(found, "key", "left", maintain_order="left")["index"].cast(pl.Int32)

    def phrase_keys(self, parts: pl.Series) -> pl.Series:
        """For lists of terms, their keys joined by spaces."""
        words = parts.to_frame("part").with_row_index().explode("part").drop_nulls()
        words = words.with_columns(key=self.keys.gather(words["part"]))
        return words.group_by("index", maintain_order=True).agg(pl.col("key").str.join(" "))["key"]

    @cached_property
    def is_counted(self) -> np.ndarray:
        return self._column("noise").ne_missing(Noise.FUNCTION_WORD.value).to_numpy(writable=True)

    @cached_property
    def roles(self) -> np.ndarray:
        """What each term is to a phrase."""
        roles = np.where(self._column("noise").is_null().to_numpy(), CONTENT, NOISE).astype(np.uint8)
        function = self.select("key", "language").with_row_index().filter(~self.is_counted)
        for (code,), terms in function.group_by("language"):
            language = language_of(code)
            for role, keys in ((LINK, language.links), (ARTICLE, language.articles)):
                roles[terms.filter(pl.col("key").is_in(keys))["index"].to_numpy()] = role
        return roles

    @cached_property
    def trie(self) -> PhraseTrie:
        phrases, parts = self._phrases
        return PhraseTrie.of(parts, phrases, self._column("strength").gather(phrases).to_numpy(), self.roles)

    @cached_property
    def _phrases(self) -> tuple[np.ndarray, np.ndarray]:
        """The phrases' ids, and a row of parts for each, padded with -1."""
        ids = self._column("parts").is_not_null().arg_true().to_numpy()
        lists = self._column("parts").gather(ids)
        lengths = lists.list.len().to_numpy()
        parts = np.full((len(ids), lengths.max(initial=2)), -1, np.int32)
        parts[np.arange(parts.shape[1]) < lengths[:, None]] = lists.explode().drop_nulls().to_numpy()
        return ids, parts
