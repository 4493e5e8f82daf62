"""Documents as arrays of form numbers, which is how every later step sees them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
import polars as pl

from topicgrove.text.forms import MARKS, Numbering, spell, spellings
from topicgrove.text.ranges import ranges
from topicgrove.text.splitting import character_classes, split
from topicgrove.text.unspaced import missing_spaces, with_spaces

_PART_TOKENS = 2**18
_MARGIN = "\n" * 3  # with the one that joins it to a text, the four that the splitter asks for


@dataclass(frozen=True)
class Tokens:
    """Row r's title is `forms[bounds[2r]:bounds[2r + 1]]`, and its text follows. Both open with a BREAK."""

    forms: np.ndarray  # int32
    bounds: np.ndarray  # int64

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        lengths = np.concatenate([[0], *(np.diff(part.bounds) for part in parts)])
        return cls(np.concatenate([part.forms for part in parts]), np.cumsum(lengths))

    def ends(self, longest: int) -> "Tokens":
        """Every row, abridged."""
        return Tokens.join([part.abridge(np.arange(part.n_rows), longest) for part in self.parts()])

    @property
    def n_rows(self) -> int:
        return len(self.bounds) // 2

    @cached_property
    def row_bounds(self) -> np.ndarray:
        return self.bounds[::2].copy()

    def parts(self) -> Iterator["Tokens"]:
        """Runs of whole rows, short enough to be worked on in the processor's cache. There is always one."""
        cuts = np.unique(np.searchsorted(self.row_bounds[:-1], np.arange(_PART_TOKENS, len(self.forms), _PART_TOKENS)))
        for first, last in pairwise([0, *cuts[cuts < self.n_rows], self.n_rows]):
            bounds = self.bounds[2 * first : 2 * last + 1]
            yield Tokens(self.forms[bounds[0] : bounds[-1]], bounds - bounds[0])

    def abridge(self, rows: np.ndarray, longest: int = 2**31) -> "Tokens":
        """The given rows, with the middle cut out of every title and text that has over `longest` tokens."""
        spans = (2 * rows[:, None] + [0, 1]).ravel()
        starts, stops = self.bounds[spans], self.bounds[spans + 1]
        lengths = np.minimum(stops - starts, longest)
        tails = lengths // 3
        firsts = np.column_stack([starts, stops - tails]).ravel()
        sizes = np.column_stack([lengths - tails, tails]).ravel()
        return Tokens(self.forms[ranges(firsts, sizes)], np.concatenate([[0], np.cumsum(lengths)]))


@dataclass(frozen=True)
class Batch:
    """Tokens with form numbers of their own, and each form's hash and spelling."""

    tokens: Tokens
    hashes: np.ndarray
    _codes: np.ndarray
    _spans: np.ndarray  # of the forms after BREAK and HYPHEN

    def spell(self, forms: np.ndarray) -> str:
        """The spelling of forms other than the two marks."""
        return spell(self._codes, self._spans[forms - len(MARKS)])

    def __reduce__(self) -> tuple:
        """For another process, the forms' own characters stand in for the whole text."""
        lengths = self._spans[:, 1] - self._spans[:, 0] + 1
        ends = np.cumsum(lengths)
        codes, spans = self._codes[ranges(self._spans[:, 0], lengths)], np.column_stack([ends - lengths, ends - 1])
        return Batch, (self.tokens, self.hashes, codes, spans.astype(np.int32))

    def spellings(self) -> pl.Series:
        return spellings(spell(self._codes, self._spans))


def tokenise(texts: Sequence[str]) -> Batch:
    """Split `texts`, in which titles and texts alternate."""
    return _split(texts)[0]


def tokenise_with_spans(texts: Sequence[str]) -> tuple[Batch, np.ndarray]:
    """Also each token's start and stop, in code points of its own text; meaningless for BREAK and HYPHEN."""
    batch, spans, spaces = _split(texts)
    spans = spans - np.searchsorted(spaces + np.arange(len(spaces)), spans)
    return batch, spans - np.repeat(_starts(texts)[:-1], np.diff(batch.tokens.bounds))[:, None]


def _starts(texts: Sequence[str]) -> np.ndarray:
    """Where each text starts once they are joined, and where another would."""
    return np.cumsum([len(_MARGIN), *map(len, texts)]) + np.arange(1, len(texts) + 2)


def _split(texts: Sequence[str]) -> tuple[Batch, np.ndarray, np.ndarray]:
    """The batch, each token's span in the joined texts, and the positions before which these were given a space."""
    codes = np.frombuffer("\n".join([_MARGIN, *texts, _MARGIN]).encode("utf-32-le", "replace"), np.uint32)
    stops = _starts(texts)[1:] - 1
    if len(spaces := missing_spaces(codes)):
        codes, stops = with_spaces(codes, spaces), stops + np.searchsorted(spaces, stops, "right")
    hashes, spans = np.empty(len(codes), np.uint64), np.empty((len(codes), 2), np.int32)
    bounds = np.zeros(len(texts) + 1, np.int64)
    split(codes, character_classes(), stops, hashes, spans, bounds)
    numbering = Numbering()
    forms, firsts = numbering.add(hashes[: bounds[-1]])
    batch = Batch(Tokens(forms, bounds), numbering.hashes.copy(), codes, spans.take(firsts, axis=0))
    return batch, spans[: len(forms)], spaces
