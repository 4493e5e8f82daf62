"""Documents as terms in their order, for the measures that count within a sliding window."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from topicgrove.errors import InputError
from topicgrove.quality.lists import NO_TERM
from topicgrove.shards.matrix import MOST_ENTRIES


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
