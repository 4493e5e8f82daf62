"""Documents as terms in their order, and how often pairs of terms fall within a window that slides over them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from topicgrove.errors import InputError
from topicgrove.jit import kernel
from topicgrove.quality.lists import NO_TERM
from topicgrove.quality.pairs import Pairs, Together
from topicgrove.shards.matrix import MOST_ENTRIES
from topicgrove.shards.workers import Workers

_ABSENT = np.int64(2**62)  # later than any window


@dataclass(frozen=True)
class Sequences:
    """Document d is `terms[bounds[d]:bounds[d + 1]]`. A word without a column is `NO_TERM`, and keeps its place."""

    terms: np.ndarray
    bounds: np.ndarray

    @classmethod
    def of(cls, texts: Iterable[Sequence[str]], vocabulary: Sequence[str]) -> Self:
        """From lists of words, as gensim takes them. A word's column is its position in `vocabulary`."""
        column = {word: position for position, word in enumerate(vocabulary)}.get
        documents = [np.zeros(0, np.int32)]
        for words in texts:
            if isinstance(words, str):
                raise InputError("Each text must be a list of words, not one string. Split it first.")
            documents.append(np.array([column(word, NO_TERM) for word in words], np.int32))
        return cls(np.concatenate(documents), np.cumsum([len(document) for document in documents]))

    def shards(self) -> list["Sequences"]:
        """Runs of whole documents."""
        cuts = np.searchsorted(self.bounds, np.arange(MOST_ENTRIES, len(self.terms), MOST_ENTRIES))
        spans = (self.bounds[first : last + 1] for first, last in pairwise(np.unique([0, *cuts, len(self.bounds) - 1])))
        return [Sequences(self.terms[span[0] : span[-1]], (span - span[0]).astype(np.int64)) for span in spans]


@dataclass(frozen=True)
class Windows:
    """Every run of `size` terms in `texts` counts as a document; a shorter text is one window.

    `texts` may be a stream of `Sequences`, which is read once a measurement. gensim drops a term from the window as
    soon as one copy of it leaves, even if another is still inside. So does this, so that published values can be
    compared, unless it is `exact`.
    """

    texts: Sequences | Iterable[Sequences]
    size: int
    exact: bool = False

    def __post_init__(self) -> None:
        if self.size < 2:
            raise InputError(f"A window of {self.size} terms holds no pair. Give 2 or more: 10 and 110 are usual.")


def in_windows(pairs: Pairs, windows: Windows, workers: Workers) -> Together:
    # A pair is listed under both terms, and counted by whichever leaves the window first.
    starts, partners, moved = pairs.listed_under(np.append(pairs.low, pairs.high), np.append(pairs.high, pairs.low))
    n_terms, beyond = len(pairs.columns), int(pairs.columns.max(initial=0)) + 1
    places = pairs.places(beyond)

    def count(texts: Sequences) -> np.ndarray:
        sums = np.zeros(1 + n_terms + len(partners), np.int64)
        sums[0] = np.maximum(np.diff(texts.bounds) - windows.size + 1, 1).sum()
        terms, (alone, both) = places[np.minimum(texts.terms, beyond)], np.split(sums[1:], [n_terms])
        since, copies = np.full(n_terms, _ABSENT), np.zeros(n_terms, np.int64)
        _add_windows(texts.bounds, terms, windows.size, windows.exact, starts, partners, since, copies, alone, both)
        return sums

    blocks = [windows.texts] if isinstance(windows.texts, Sequences) else windows.texts
    sums = sum(workers.map(count, (shard for block in blocks for shard in block.shards())), np.zeros(1, np.int64))
    if not sums[0]:
        raise InputError("There are no texts to slide a window over. A generator of texts can be read only once.")
    alone, both = np.split(sums[1:], [n_terms])
    return pairs.shares(alone, both[moved].reshape(2, -1).sum(axis=0), sums[0])


@kernel
def _add_windows(
    bounds: np.ndarray,
    terms: np.ndarray,
    size: int,
    exact: bool,
    starts: np.ndarray,
    partners: np.ndarray,
    since: np.ndarray,
    copies: np.ndarray,
    alone: np.ndarray,
    both: np.ndarray,
) -> None:
    """Note the window `since` which each term has been present, and count its whole stay when it leaves."""
    for text in range(len(bounds) - 1):
        first, length = bounds[text], bounds[text + 1] - bounds[text]
        width = min(size, length)
        n_windows = length - width + 1
        for step in range(length + width):
            window = min(max(step - width + 1, 0), n_windows)
            leaving = terms[first + step - width] if step >= width else -1
            if leaving >= 0:
                copies[leaving] -= 1
                began = since[leaving]
                if began != _ABSENT and (copies[leaving] == 0 or not exact):
                    since[leaving] = _ABSENT
                    alone[leaving] += window - began
                    for pair in range(np.uint64(starts[leaving]), np.uint64(starts[leaving + 1])):
                        both[pair] += max(window - max(began, since[np.uint32(partners[pair])]), 0)
            entering = terms[first + step] if step < length else -1
            if entering >= 0:
                copies[entering] += 1
                since[entering] = min(since[entering], window)
