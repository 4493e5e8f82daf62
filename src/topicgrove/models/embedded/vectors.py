"""Word vectors that the user gives."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from topicgrove.errors import InputError
from topicgrove.models.training import State


@runtime_checkable
class VectorSource(Protocol):
    def of(self, terms: Sequence[str]) -> np.ndarray:
        """(terms, dimensions), with zeros for a term that has no vector."""

    def digest(self) -> str:
        """Tells these vectors from others, so that a fit never resumes from one that had others."""


@dataclass(frozen=True, eq=False, repr=False)
class WordVectors:
    """`vectors` has a row for each of `words`. A term is looked up as written, then whatever its case."""

    words: Sequence[str]
    vectors: np.ndarray

    def __post_init__(self) -> None:
        if np.ndim(self.vectors) != 2 or len(self.vectors) != len(self.words):
            raise InputError(f"Give a row for each of the {len(self.words)} words, not {np.shape(self.vectors)}.")

    def of(self, terms: Sequence[str]) -> np.ndarray:
        exact = {str(word).replace("_", " "): row for row, word in enumerate(self.words)}
        loose = {word.casefold(): row for word, row in reversed(exact.items())}
        spellings = (term.replace("_", " ") for term in terms)
        rows = np.array([exact.get(term, loose.get(term.casefold(), -1)) for term in spellings])
        found = np.zeros((len(terms), np.shape(self.vectors)[1]), np.float32)
        found[rows >= 0] = np.asarray(self.vectors)[rows[rows >= 0]]
        return found

    def digest(self) -> str:
        words = "\n".join(map(str, self.words)).encode()
        return hashlib.sha256(words + np.asarray(self.vectors, np.float32).tobytes()).hexdigest()


def forgetting(state: State, terms: Sequence[str], gone: np.ndarray) -> State:
    """The arrays of a model's state that change when its columns are now called `terms`, and some are `gone`.

    A given vector would tell its word to anyone who has the file.
    """
    if not len(state.get("given_words", ())):
        return {}
    return {"given_words": np.array(terms, str), "term_points_": np.where(gone[:, None], np.nan, state["term_points_"])}
