"""A sparse matrix of documents by terms, in memory or memory-mapped, that is worked on one shard of rows at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse

from topicgrove.shards.arrays import ArrayWriter
from topicgrove.shards.folder import Folder

# A shard is long enough that adding up its result costs little beside computing it, and short enough to stay in
# cache. A middling matrix is still cut into several, so that a laptop's cores all have work.
MOST_ENTRIES = 2**19
MOST_ROWS = 2**14
FEWEST_ENTRIES = 2**15
USUAL_SHARDS = 8
# A larger matrix on disk is mapped a shard at a time, so that a pass over it does not leave it all resident.
MAPPED_WHOLE = 2**23
# Up to so many rows, as in a search, are read one by one.
_FEW_ROWS = 2**10

_FILES = ("indptr.npy", "indices.npy", "data.npy", "width.npy")


@dataclass(frozen=True)
class Shard:
    """Consecutive rows in CSR form. The arrays are always read-only, so each kernel is compiled once."""

    first_row: int
    indptr: np.ndarray  # int64, from 0
    indices: np.ndarray  # int32, ascending within a row
    data: np.ndarray  # float32
    n_columns: int

    def __post_init__(self) -> None:
        for name in ("indptr", "indices", "data"):
            view = getattr(self, name).view()
            view.flags.writeable = False
            object.__setattr__(self, name, view)

    @property
    def n_rows(self) -> int:
        return len(self.indptr) - 1

    @property
    def rows(self) -> slice:
        """Where these rows lie in the whole matrix."""
        return slice(self.first_row, self.first_row + self.n_rows)

    def csr(self) -> sparse.csr_array:
        indptr = self.indptr.astype(sparse.get_index_dtype(maxval=len(self.data)))
        return sparse.csr_array((self.data, self.indices, indptr), shape=(self.n_rows, self.n_columns))

    def own_columns(self) -> tuple[np.ndarray, np.ndarray]:
        """The columns that occur here, ascending, and each entry's position among them."""
        present = np.zeros(self.n_columns, bool)
        present[self.indices] = True
        return np.flatnonzero(present), (np.cumsum(present, dtype=np.int32) - 1)[self.indices]


def compressed(dense: np.ndarray) -> sparse.csr_array:
    """As `csr_array(dense)`, which is several times slower because it searches the numbers rather than a mask."""
    places, (n_rows, width) = np.flatnonzero(dense != 0), dense.shape
    indptr = np.searchsorted(places, np.arange(n_rows + 1) * width).astype(np.int32)
    return sparse.csr_array((dense.ravel()[places], (places % width).astype(np.int32), indptr), shape=dense.shape)


def sparse_rows(columns: np.ndarray, values: np.ndarray, width: int) -> sparse.csr_array:
    """From as many columns and values for every row. Zeros are left out, and the arrays may be overwritten."""
    indptr = np.arange(len(columns) + 1) * columns.shape[1]
    matrix = sparse.csr_array((values.ravel(), columns.ravel(), indptr), shape=(len(columns), width))
    matrix.eliminate_zeros()
    return matrix


class Shards(Sequence[Shard]):
    """A matrix's shards, each made when it is asked for."""

    def __init__(self, matrix: "ShardedMatrix") -> None:
        self._matrix, self._spans = matrix, matrix._spans

    def __len__(self) -> int:
        return len(self._spans)

    def __getitem__(self, number: int) -> Shard:  # type: ignore[override]
        return self._matrix.shard(*self._spans[number])


@dataclass(frozen=True)
class ShardedMatrix:
    """CSR arrays, as in `Shard`. Shard boundaries follow the data alone, never the number of workers."""

    indptr: np.ndarray
    indices: np.ndarray
    data: np.ndarray
    n_columns: int

    @classmethod
    def of(cls, matrix: Any) -> Self:
        """Wrap a SciPy or NumPy matrix, which is left unchanged. A sharded matrix is returned as it is."""
        if isinstance(matrix, cls):
            return matrix
        csr = sparse.csr_array(matrix, dtype=np.float32, copy=True)
        csr.sum_duplicates()
        csr.eliminate_zeros()
        return cls(csr.indptr.astype(np.int64), csr.indices.astype(np.int32, copy=False), csr.data, csr.shape[1])

    @classmethod
    def write(cls, folder: Path, blocks: Iterable[sparse.csr_array]) -> "ShardedMatrix":
        """Stream blocks of rows into `folder` and map them. The matrix is as wide as its widest block."""
        folder.mkdir(parents=True, exist_ok=True)
        n_columns = 0
        with (
            ArrayWriter(folder / "indptr.npy", np.int64) as indptr,
            ArrayWriter(folder / "indices.npy", np.int32) as indices,
            ArrayWriter(folder / "data.npy", np.float32) as data,
        ):
            indptr.append([0])
            for block in blocks:
                block.sum_duplicates()
                indptr.append(block.indptr[1:].astype(np.int64) + indices.length)
                indices.append(block.indices)
                data.append(block.data)
                n_columns = max(n_columns, block.shape[1])
        np.save(folder / "width.npy", [n_columns])
        return cls.read(Folder(folder, _FILES))

    @classmethod
    def gather(cls, blocks: Iterable[sparse.csr_array], folder: Path | None) -> "ShardedMatrix":
        """Blocks of rows as one matrix, in `folder` or else in memory."""
        return cls.write(folder, blocks) if folder else cls.of(sparse.vstack(list(blocks)))

    @staticmethod
    def read(folder: Folder, prefix: str = "") -> "ShardedMatrix":
        stored = _Stored(folder, prefix)
        if stored.indptr[-1] > MAPPED_WHOLE:
            return stored
        return ShardedMatrix(stored.indptr, stored.indices, stored.data, stored.n_columns)

    @property
    def n_rows(self) -> int:
        return len(self.indptr) - 1

    @property
    def shape(self) -> tuple[int, int]:
        return self.n_rows, self.n_columns

    @property
    def shards(self) -> Shards:
        return Shards(self)

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        entries = int(self.indptr[-1])
        n_shards = max(-(-entries // MOST_ENTRIES), min(USUAL_SHARDS, entries // FEWEST_ENTRIES), 1)
        even = np.searchsorted(self.indptr, np.arange(n_shards) * entries // n_shards)
        spans = pairwise(np.unique([*even, self.n_rows]).tolist())
        starts = [start for first, last in spans for start in range(first, last, MOST_ROWS)]
        return list(pairwise([*starts, self.n_rows]))

    def shard(self, start: int, stop: int) -> Shard:
        """Rows `start` to `stop`, without copying their entries."""
        first, last = int(self.indptr[start]), int(self.indptr[stop])
        return Shard(start, self.indptr[start : stop + 1] - first, *self._entries(first, last), self.n_columns)

    def _entries(self, first: int, last: int) -> tuple[np.ndarray, np.ndarray]:
        return self.indices[first:last], self.data[first:last]

    def csr(self) -> sparse.csr_array:
        """The whole matrix, without copying its entries."""
        return self.shard(0, self.n_rows).csr()

    def take(self, rows: np.ndarray) -> sparse.csr_array:
        """A copy of the given rows, in the given order."""
        return self._whole[rows]

    @cached_property
    def _whole(self) -> sparse.csr_array:
        return self.csr()

    @cached_property
    def column_totals(self) -> np.ndarray:
        """Each term's count in the whole collection."""
        sums = (np.bincount(shard.indices, shard.data, self.n_columns) for shard in self.shards)
        return sum(sums, np.zeros(self.n_columns))

    @cached_property
    def document_frequency(self) -> np.ndarray:
        """The number of rows that hold each term."""
        sums = (np.bincount(shard.indices, minlength=self.n_columns) for shard in self.shards)
        return sum(sums, np.zeros(self.n_columns, np.int64))


class _Stored(ShardedMatrix):
    """A large matrix on disk, of which only what is asked for is mapped or read."""

    _folder: Folder
    _names: tuple[str, str]

    def __init__(self, folder: Folder, prefix: str) -> None:
        indptr, indices, data, width = (prefix + name for name in _FILES)
        self.__dict__.update(_folder=folder, _names=(indices, data))
        self.__dict__.update(indptr=folder.array(indptr), n_columns=int(folder.array(width)[0]))

    @cached_property
    def indices(self) -> np.ndarray:
        return self._folder.array(self._names[0])

    @cached_property
    def data(self) -> np.ndarray:
        return self._folder.array(self._names[1])

    def _entries(self, first: int, last: int) -> tuple[np.ndarray, np.ndarray]:
        indices, data = (self._folder.window(name, first, last) for name in self._names)
        return indices, data

    def take(self, rows: np.ndarray) -> sparse.csr_array:
        rows = np.asarray(rows, np.int64)
        if len(rows) <= _FEW_ROWS:
            starts, stops = self.indptr[rows], self.indptr[rows + 1]
            indices, data = (self._folder.spans(name, starts, stops) for name in self._names)
            indptr = np.append(0, np.cumsum(stops - starts)).astype(np.int32)
            return sparse.csr_array((data, indices, indptr), shape=(len(rows), self.n_columns))
        order = np.argsort(rows, kind="stable")
        by_shard = np.split(rows[order], np.searchsorted(rows[order], [stop for _, stop in self._spans[:-1]]))
        taken = [shard.csr()[own - shard.first_row] for shard, own in zip(self.shards, by_shard, strict=True)]
        return sparse.vstack(taken, format="csr")[np.argsort(order)]
