"""The one reading of the documents. Their tokens wait in a temporary file while the collection's rules are learnt."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
import polars as pl

from topicgrove.corpus.given import Given
from topicgrove.corpus.rows import Entries
from topicgrove.text.forms import Numbering, spellings
from topicgrove.text.tokens import Batch, Tokens

# Languages, boilerplate and phrases are learnt from a sample, so that learning takes bounded time and memory.
_SAMPLE_ROWS = 2**16
_SAMPLE_TOKENS = 6_000_000
_FEWEST_TOKENS_A_ROW = 200


@dataclass(frozen=True)
class Spilled:
    tokens: Tokens
    tags: Entries  # with places in `Spill.tags` for terms
    terms: Entries  # with places in `Spill.terms`


class Spill:
    """Batches under one numbering of forms, tags and counted terms."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._numbering = Numbering()
        self._spelt: list[str] = []
        self._lengths: list[np.ndarray] = []
        self._layouts: list[list[tuple[int, np.dtype]]] = []  # of each batch's arrays in the file
        self.tags: dict[str, int] = {}
        self.terms: dict[str, int] = {}

    @property
    def n_rows(self) -> int:
        return sum(map(len, self._lengths))

    @property
    def form_hashes(self) -> np.ndarray:
        return self._numbering.hashes

    def spellings(self) -> pl.Series:
        return spellings("".join(self._spelt))

    def renumber(self, batch: Batch) -> Tokens:
        numbers, new = self._numbering.add(batch.hashes)
        self._spelt.append(batch.spell(new))
        return Tokens(numbers.take(batch.tokens.forms), batch.tokens.bounds)

    def append(self, batch: Batch, tags: Given, terms: Given) -> None:
        tokens = self.renumber(batch)
        self._lengths.append(np.diff(tokens.row_bounds))
        arrays = tokens.forms, tokens.bounds, *_renumbered(tags, self.tags), *_renumbered(terms, self.terms)
        self._layouts.append([(len(array), array.dtype) for array in arrays])
        for array in arrays:
            self._file.writelines([array.data, bytes(_padded(array.nbytes) - array.nbytes)])

    def __iter__(self) -> Iterator[Spilled]:
        """Each batch is mapped on its own, so that a cluster's workers can read it from the file."""
        self._file.flush()
        offset = 0
        for layout in self._layouts:
            bounds_in_file = np.cumsum([0, *(_padded(length * dtype.itemsize) for length, dtype in layout)])
            mapped = np.asarray(np.memmap(self._file, np.uint8, "c", offset, int(bounds_in_file[-1])))
            forms, bounds, *rest = (
                mapped[start:].view(dtype)[:length]
                for start, (length, dtype) in zip(bounds_in_file, layout, strict=False)
            )
            offset += len(mapped)
            yield Spilled(Tokens(forms, bounds), (rest[0], rest[1], rest[2]), (rest[3], rest[4], rest[5]))

    def sample(self) -> Tokens:
        """Rows drawn at random, the longest cut short. A small collection is its own sample."""
        lengths = np.concatenate(self._lengths)
        order = np.random.default_rng(0).permutation(len(lengths))[:_SAMPLE_ROWS]
        order = order[np.cumsum(np.minimum(lengths[order], _FEWEST_TOKENS_A_ROW)) <= _SAMPLE_TOKENS]
        ascending = np.sort(lengths[order])
        sizes = np.cumsum(ascending) + ascending * np.arange(len(order))[::-1]  # if cut at each of these lengths
        whole = int(np.count_nonzero(sizes <= _SAMPLE_TOKENS))
        longest = int(_SAMPLE_TOKENS - ascending[:whole].sum()) // max(len(order) - whole, 1)
        chosen = np.zeros(len(lengths), bool)
        chosen[order] = True
        by_batch = np.split(chosen, np.cumsum([*map(len, self._lengths)])[:-1])
        longest = longest if whole < len(order) else _SAMPLE_TOKENS
        return Tokens.join(
            [part.tokens.abridge(np.flatnonzero(rows), longest) for part, rows in zip(self, by_batch, strict=True)]
        )


def _padded(size: int) -> int:
    """So that every array is aligned."""
    return -(-size // 8) * 8


def _renumbered(given: Given, numbers: dict[str, int]) -> Entries:
    places = np.array([numbers.setdefault(name, len(numbers)) for name in given.names], np.int32)
    return given.rows, places[given.places], given.counts
