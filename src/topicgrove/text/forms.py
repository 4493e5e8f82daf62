"""Number the distinct forms: words exactly as they were written."""

import numpy as np
import polars as pl

from topicgrove.jit import kernel
from topicgrove.text.ranges import ranges
from topicgrove.text.splitting import BREAK, HYPHEN

MARKS = ("", "-")  # how BREAK and HYPHEN are spelled


class Numbering:
    """Numbers 64-bit hashes in the order in which they first come, after BREAK and HYPHEN."""

    def __init__(self) -> None:
        self._slots = np.zeros(0, np.int32)
        self._hashes = np.array([BREAK, HYPHEN], np.uint64)
        self._size = len(self._hashes)

    @property
    def hashes(self) -> np.ndarray:
        return self._hashes[: self._size]

    def add(self, hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each hash's number, and where in `hashes` each new one first stands."""
        if 2 * (self._size + len(hashes)) > len(self._slots):
            known = self.hashes
            capacity = 1 << (self._size + len(hashes)).bit_length()
            self._slots, self._hashes, self._size = np.zeros(2 * capacity, np.int32), np.empty(capacity, np.uint64), 0
            self._insert(known)
        return self._insert(hashes)

    def _insert(self, hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        numbers, firsts = np.empty(len(hashes), np.int32), np.empty(len(hashes), np.int64)
        added = _insert(hashes, self._slots, self._hashes, self._size, numbers, firsts)
        self._size += added
        return numbers, firsts[:added]


@kernel
def _insert(
    hashes: np.ndarray, slots: np.ndarray, known: np.ndarray, size: int, numbers: np.ndarray, firsts: np.ndarray
) -> int:
    """Open addressing: a slot holds a number plus one, or 0 while it is free."""
    added, mask = 0, len(slots) - 1
    for i in range(len(hashes)):
        value = hashes[i]
        slot = np.int64(value >> np.uint64(32)) & mask
        while slots[slot] != 0 and known[slots[slot] - 1] != value:
            slot = (slot + 1) & mask
        if slots[slot] == 0:
            known[size + added] = value
            firsts[added] = i
            added += 1
            slots[slot] = size + added
        numbers[i] = slots[slot] - 1
    return added


def spell(codes: np.ndarray, spans: np.ndarray) -> str:
    """The strings `codes[start:stop]`, each ending in a line feed."""
    lengths = spans[:, 1] - spans[:, 0] + 1
    joined = codes[ranges(spans[:, 0], lengths)]
    joined[np.cumsum(lengths) - 1] = ord("\n")
    return joined.tobytes().decode("utf-32-le")


def spellings(lines: str) -> pl.Series:
    """Of all forms in the order of their numbers, from the `spell` of those after BREAK and HYPHEN."""
    return pl.Series(["\n".join([*MARKS, lines])]).str.split("\n")[0].head(-1)
