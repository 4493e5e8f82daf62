"""Parts of a grove that hold a vector for each passage: an encoder's `vectors`, and the `points` made from them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from topicgrove.shards.arrays import ArrayWriter
from topicgrove.shards.folder import Folder
from topicgrove.store.snapshot import Segment, Snapshot

if TYPE_CHECKING:
    from topicgrove.grove.draft import Draft

_BLOCK = 2**14


class Rows:
    """Arrays of one width, read as one."""

    def __init__(self, pieces: Sequence[np.ndarray]) -> None:
        self.pieces, self.width = pieces, pieces[0].shape[1]
        self._bounds = np.cumsum([0, *map(len, pieces)])

    @classmethod
    def open(cls, segments: Sequence[Folder]) -> "Rows":
        return cls([segment.array("rows.npy").reshape(segment.array("shape.npy")) for segment in segments])

    @classmethod
    def of(cls, snapshot: Snapshot, part: str) -> "Rows | None":
        return cls.open(snapshot.part(part)) if snapshot.has(part) else None

    @classmethod
    def write(cls, folder: Path, blocks: Iterable[np.ndarray]) -> "Rows":
        n_rows = 0
        with ArrayWriter(folder / "rows.npy", np.float32) as writer:
            for block in blocks:
                writer.append(block)
                n_rows += len(block)
        np.save(folder / "shape.npy", [n_rows, writer.length // n_rows])
        return cls.open([Folder(folder)])

    def __len__(self) -> int:
        return int(self._bounds[-1])

    def __getitem__(self, rows: np.ndarray | slice) -> np.ndarray:
        rows = np.arange(*rows.indices(len(self))) if isinstance(rows, slice) else rows
        owners = np.searchsorted(self._bounds, rows, "right") - 1
        taken = np.empty((len(rows), self.width), np.float32)
        for number, piece in enumerate(self.pieces):
            taken[owners == number] = piece[rows[owners == number] - self._bounds[number]]
        return taken

    def __matmul__(self, vector: np.ndarray) -> np.ndarray:
        return np.concatenate([piece @ vector for piece in self.pieces])

    def last(self, n_rows: int) -> "Rows":
        return Rows(
            [
                piece[max(len(self) - n_rows - first, 0) :]
                for piece, first in zip(self.pieces, self._bounds, strict=False)
            ]
        )

    def blocks(self, rows: np.ndarray | None = None) -> Iterator[np.ndarray]:
        rows = np.arange(len(self)) if rows is None else rows
        return (self[rows[start : start + _BLOCK]] for start in range(0, len(rows), _BLOCK))


def put(draft: "Draft", part: str, blocks: Iterable[np.ndarray]) -> None:
    folder = draft.change.segment(part)
    Rows.write(folder, blocks)
    draft.put(**{part: [folder]})


def extend_rows(draft: "Draft", part: str, more: Rows) -> None:
    """The part's first segment stays, and a second holds all that has come since."""
    (first, *later), folder = draft.grove.snapshot.part(part), draft.change.segment(part)
    segments: list[Path | Segment] = [first, folder]
    Rows.write(folder, chain(Rows.open(later).blocks() if later else (), more.blocks()))
    draft.put(**{part: segments})
