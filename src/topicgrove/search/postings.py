"""For each term, the rows that hold it.

Rows are taken in blocks, and each block is inverted on its own. So writing needs bounded memory and no seeking, a row
takes two bytes, and scoring stays within the processor's cache.
"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse

from topicgrove.jit import kernel
from topicgrove.shards.arrays import ArrayWriter
from topicgrove.shards.folder import Folder

BLOCK_ROWS = 2**16
BLOCK_ENTRIES = 2**23
_MOST_COUNT = 2**16 - 1
_STREAMED = {
    "first_rows": np.int64,
    "keys": np.int64,
    "starts": np.int64,
    "rows": np.uint16,
    "counts": np.uint16,
    "lengths": np.float32,
}

Block = tuple[sparse.csc_array, np.ndarray]  # whole counts, and each row's length


@dataclass(frozen=True)
class Postings:
    first_rows: np.ndarray  # of each block
    keys: np.ndarray  # block << 32 | term, ascending
    starts: np.ndarray  # where each key's entries start, and where the last one's end
    rows: np.ndarray  # from the block's first row
    counts: np.ndarray
    lengths: np.ndarray  # (rows,): the sum of the counts
    frequency: np.ndarray  # (terms,): how many rows hold each

    @classmethod
    def open(cls, folder: Folder, name: str) -> Self:
        return cls(**{array: folder.array(f"{name}/{array}.npy") for array in (*_STREAMED, "frequency")})

    def score(self, terms: np.ndarray, weights: np.ndarray, damping: np.ndarray, scores: np.ndarray) -> None:
        """To each row's score add weight × count / (count + the row's damping), for each term that it holds."""
        if not len(self.keys):
            return
        wanted = np.arange(len(self.first_rows))[:, None] << 32 | terms.astype(np.int64)
        places = np.searchsorted(self.keys, wanted).clip(max=len(self.keys) - 1)
        blocks, found = np.nonzero(self.keys[places] == wanted)
        places = places[blocks, found]
        runs = self.starts[places], self.starts[places + 1], self.first_rows[blocks], weights[found].astype(np.float32)
        _add(*runs, self.rows, self.counts, damping, scores)

    def blocks(self, kept: np.ndarray, n_terms: int) -> Iterator[Block]:
        """The blocks again, with only the rows that are marked `kept`."""
        edges = np.searchsorted(self.keys, np.arange(len(self.first_rows) + 1) << 32)
        for (first, last), rows in zip(pairwise(edges), pairwise([*self.first_rows, len(self.lengths)]), strict=True):
            if (own := kept[slice(*rows)]).any():
                entries, sizes = slice(self.starts[first], self.starts[last]), np.zeros(n_terms + 1, np.int32)
                sizes[1 + self.keys[first:last] % 2**32] = np.diff(self.starts[first : last + 1])
                arrays = self.counts[entries], self.rows[entries], sizes.cumsum(dtype=np.int32)
                yield sparse.csc_array(arrays, (len(own), n_terms))[own], self.lengths[slice(*rows)][own]


def write_postings(folder: Path, blocks: Iterable[Block], n_terms: int) -> None:
    folder.mkdir(parents=True)
    frequency = np.zeros(n_terms, np.int32)
    with ExitStack() as stack:
        out = {name: stack.enter_context(ArrayWriter(folder / f"{name}.npy", kind)) for name, kind in _STREAMED.items()}
        for number, (by_term, lengths) in enumerate(blocks):
            sizes = np.diff(by_term.indptr)
            terms = np.flatnonzero(sizes)
            frequency += sizes
            out["first_rows"].append(out["lengths"].length)
            out["keys"].append(number << 32 | terms)
            out["starts"].append(by_term.indptr[terms].astype(np.int64) + out["rows"].length)
            out["rows"].append(by_term.indices)
            out["counts"].append(by_term.data)
            out["lengths"].append(lengths)
        out["starts"].append(out["rows"].length)
    np.save(folder / "frequency.npy", frequency)


def inverted(pieces: Iterable[sparse.csr_array]) -> Iterator[Block]:
    """`pieces` are consecutive rows of counts, none with more than BLOCK_ROWS."""
    for block in _joined(pieces):
        lengths = block.sum(axis=1)
        block.data = np.ceil(block.data).clip(max=_MOST_COUNT).astype(np.uint16)
        yield block.tocsc(), lengths


def _joined(pieces: Iterable[sparse.csr_array]) -> Iterator[sparse.csr_array]:
    held: list[sparse.csr_array] = []
    rows = entries = 0
    for piece in pieces:
        if held and (rows + piece.shape[0] > BLOCK_ROWS or entries + piece.nnz > BLOCK_ENTRIES):
            yield sparse.vstack(held, format="csr")
            held, rows, entries = [], 0, 0
        held.append(piece)
        rows, entries = rows + piece.shape[0], entries + piece.nnz
    if held:
        yield sparse.vstack(held, format="csr")


@kernel
def _add(
    starts: np.ndarray,
    stops: np.ndarray,
    first_rows: np.ndarray,
    weights: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
    damping: np.ndarray,
    scores: np.ndarray,
) -> None:
    for run in range(len(starts)):
        first, weight = first_rows[run], weights[run]
        for entry in range(starts[run], stops[run]):
            row, count = first + rows[entry], np.float32(counts[entry])
            scores[row] += weight * count / (count + damping[row])
