"""Passages that many documents repeat word for word: disclaimers, signatures, canned replies.

They are known by the hashes of their shingles (runs of eight words), so line breaks and punctuation do not matter.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from topicgrove.jit import kernel
from topicgrove.text.ranges import ranges
from topicgrove.text.splitting import HYPHEN
from topicgrove.text.tokens import Tokens

_SHINGLE = 8
_TOKENS_READ = 240  # from the two ends of each document, where boilerplate stands
_REPEATS = 12  # documents; more than quote one sentence in a discussion
_SHORTEST_PASSAGE = 12  # words; a shorter repeat is a long name or a turn of phrase, unless it is pervasive
_PERVASIVE = 0.2  # of the documents
_FACTOR = np.uint64(0x9E3779B97F4A7C15)
_OLDEST_FACTOR = np.uint64(pow(int(_FACTOR), _SHINGLE, 2**64))
_ROW_BITS = np.uint64(16)  # the low bits of a shingle's hash are left free
_SIEVE_SHIFT, _SIEVE_SIZE = np.uint64(44), 2**19


@dataclass(frozen=True)
class Boilerplate:
    shingles: np.ndarray  # ascending hashes, whose last bit says that the shingle is pervasive

    @classmethod
    def none(cls) -> Self:
        return cls(np.zeros(0, np.uint64))

    @classmethod
    def find(cls, sample: Tokens, form_hashes: np.ndarray) -> Self:
        once_a_row = np.concatenate([_once_a_row(part.ends(_TOKENS_READ), form_hashes) for part in sample.parts()])
        once_a_row.sort()
        needed = int(np.clip(sample.n_rows // 4, 3, _REPEATS))
        later = once_a_row[needed - 1 :]
        repeated, extra = np.unique(later[later == once_a_row[: len(later)]], return_counts=True)
        return cls(repeated | (extra + needed - 1 >= _PERVASIVE * sample.n_rows))

    def locate(self, tokens: Tokens, form_hashes: np.ndarray, find_content: Callable[[], np.ndarray]) -> np.ndarray:
        """The positions of the tokens to leave out. `find_content` tells, for each token, whether it has a subject.

        A text that is mostly repeated is a copy of a document and stays whole, but for its pervasive passages. Even
        those stay where the text has nothing else, so that a canned reply still has a home.
        """
        if not len(self.shingles):
            return np.zeros(0, np.int64)
        positions, hits, hashes = _shingles(tokens, form_hashes, self._sieve)
        nearest = self.shingles[np.minimum(np.searchsorted(self.shingles, hashes), len(self.shingles) - 1)]
        spans, last_spans = (
            np.searchsorted(tokens.bounds, positions[hits + i], "right") - 1 for i in (0, _SHINGLE - 1)
        )
        real = (nearest >> _ROW_BITS == hashes >> _ROW_BITS) & (spans == last_spans) & (spans % 2 == 1)
        hits, pervasive = hits[real], nearest[real] % 2 == 1
        if not len(hits):
            return hits
        is_content = find_content()
        content = np.add.reduceat(is_content, tokens.bounds[:-1], dtype=np.int64)

        def spans_and_content(found: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            spans = np.searchsorted(tokens.bounds, found, "right") - 1
            return spans, np.bincount(spans[is_content[found]], minlength=len(content))

        always = positions[_covered(hits[pervasive])]
        others = np.setdiff1d(positions[_covered(_in_long_runs(hits))], always, assume_unique=True)
        (always_spans, in_always), (other_spans, in_others) = spans_and_content(always), spans_and_content(others)
        rest = content - in_always
        return np.concatenate([always[(rest > 0)[always_spans]], others[(3 * in_others < 2 * rest)[other_spans]]])

    @cached_property
    def _sieve(self) -> np.ndarray:
        """By a hash's first bits, whether it may be among the shingles."""
        sieve = np.zeros(_SIEVE_SIZE, bool)
        sieve[(self.shingles >> _SIEVE_SHIFT) % _SIEVE_SIZE] = True
        return sieve


def _shingles(tokens: Tokens, form_hashes: np.ndarray, sieve: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The positions of the words; and of the shingles that pass `sieve`, the first word's number and the hash."""
    positions, firsts = np.empty((2, len(tokens.forms)), np.int32)
    word_hashes, hashes = np.empty((2, len(tokens.forms)), np.uint64)
    n_words, n_passed = _roll(tokens.forms, form_hashes, sieve, positions, word_hashes, firsts, hashes)
    return positions[:n_words], firsts[:n_passed], hashes[:n_passed]


@kernel
def _roll(
    forms: np.ndarray,
    form_hashes: np.ndarray,
    sieve: np.ndarray,
    positions: np.ndarray,
    word_hashes: np.ndarray,
    firsts: np.ndarray,
    hashes: np.ndarray,
) -> tuple[int, int]:
    """Returns the number of words and of shingles that passed. The sieve's length is a power of two."""
    n = passed = 0
    for i in range(len(forms)):
        positions[n], word_hashes[n] = i, form_hashes[forms[i]]
        n += forms[i] > HYPHEN
    rolling, mask = np.uint64(0), np.uint64(len(sieve) - 1)
    for i in range(n):
        rolling = rolling * _FACTOR + word_hashes[i]
        if i >= _SHINGLE:
            rolling -= word_hashes[i - _SHINGLE] * _OLDEST_FACTOR
        value = (rolling * _FACTOR) >> _ROW_BITS << _ROW_BITS
        if sieve[(value >> _SIEVE_SHIFT) & mask] and i >= _SHINGLE - 1:
            firsts[passed], hashes[passed] = i - _SHINGLE + 1, value
            passed += 1
    return n, passed


def _once_a_row(tokens: Tokens, form_hashes: np.ndarray) -> np.ndarray:
    """The shingles of the texts, each once for every row that holds it."""
    positions, _, hashes = _shingles(tokens, form_hashes, np.ones(1, bool))
    spans = np.repeat(np.arange(len(tokens.bounds) - 1, dtype=np.int32), np.diff(tokens.bounds))[positions]
    first = spans[: len(hashes)]
    keys = (hashes | (first >> 1).astype(np.uint16))[(first == spans[_SHINGLE - 1 :]) & (first & 1 == 1)]
    keys.sort()
    return np.concatenate([keys[:1], keys[1:][keys[1:] != keys[:-1]]]) >> _ROW_BITS << _ROW_BITS


def _in_long_runs(hits: np.ndarray) -> np.ndarray:
    runs = np.cumsum(np.diff(hits, prepend=hits[:1]) > 1)
    return hits[np.bincount(runs)[runs] + _SHINGLE - 1 >= _SHORTEST_PASSAGE]


def _covered(hits: np.ndarray) -> np.ndarray:
    """The words that the shingles starting at `hits` cover, each once."""
    lengths = np.minimum(np.diff(hits, append=hits[-1:] + _SHINGLE), _SHINGLE)
    return ranges(hits, lengths)
