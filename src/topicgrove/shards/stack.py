"""Matrices that follow one another, read as one. This is how the segments of a grove are joined."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import sparse

from topicgrove.shards.matrix import Shard, ShardedMatrix


def stacked(pieces: Sequence[ShardedMatrix]) -> ShardedMatrix:
    """The rows of all the pieces. A narrower piece has zeros in the columns that it lacks."""
    return pieces[0] if len(pieces) == 1 else _Stack(pieces)


class _Stack(ShardedMatrix):
    """Shards and chosen rows come straight from the pieces. Only asking for all entries at once copies them."""

    _pieces: list[ShardedMatrix]
    _bounds: np.ndarray

    def __init__(self, pieces: Sequence[ShardedMatrix]) -> None:
        self.__dict__["n_columns"] = max(piece.n_columns for piece in pieces)
        self.__dict__["_pieces"] = list(pieces)
        self.__dict__["_bounds"] = np.cumsum([0, *(piece.n_rows for piece in pieces)])

    @cached_property
    def indptr(self) -> np.ndarray:
        return np.cumsum(np.concatenate([[0], *(np.diff(piece.indptr) for piece in self._pieces)]))

    @cached_property
    def indices(self) -> np.ndarray:
        return np.concatenate([piece.indices for piece in self._pieces])

    @cached_property
    def data(self) -> np.ndarray:
        return np.concatenate([piece.data for piece in self._pieces])

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        firsts = zip(self._pieces, self._bounds.tolist(), strict=False)
        return [(first + start, first + stop) for piece, first in firsts for start, stop in piece._spans]

    def shard(self, start: int, stop: int) -> Shard:
        for piece, first in zip(self._pieces, self._bounds.tolist(), strict=False):
            if first <= start and stop <= first + piece.n_rows:
                return replace(piece.shard(start - first, stop - first), first_row=start, n_columns=self.n_columns)
        rows = self.take(np.arange(start, stop))
        return Shard(start, rows.indptr.astype(np.int64), rows.indices.astype(np.int32), rows.data, self.n_columns)

    def take(self, rows: np.ndarray) -> sparse.csr_array:
        rows = np.asarray(rows, np.int64)
        owners = np.searchsorted(self._bounds, rows, "right") - 1
        taken = [piece.take(rows[owners == i] - self._bounds[i]) for i, piece in enumerate(self._pieces)]
        for own in taken:
            own.resize(own.shape[0], self.n_columns)
        return sparse.vstack(taken, format="csr")[np.argsort(np.argsort(owners, kind="stable"))]
