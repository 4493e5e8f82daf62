"""Hearst patterns, compiled from lines such as `Y [,] such as X+`.

X is the narrower term and Y the broader; a plus allows a list. Slashes separate alternatives, brackets mark what is
optional, `_` joins the words of one alternative, and a word in capitals stands for its entry under `words`.

A pattern's `trust` is the share of its plain matches that are expected to be right. It may `need`:

    plural    Y is in the plural
    subject   the first slot opens a clause
    title     the first slot is the document's title, near the start of its text
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

_SLOT = re.compile(r"(?<!\S)([XY]\+?)(?!\S)")
_FIRST_SYMBOL = 0x100
_NO_LETTER = "[^a-zа-я]"
_GAP = "[^a-zа-я,]"
_TERM_END = "[^ ,]"


@dataclass(frozen=True)
class Pattern:
    """The expressions run over a sentence's symbols: one character for each token."""

    name: str
    trust: float
    needs: frozenset[str]
    left: str  # the slot before the cue
    right: str
    cue: re.Pattern[str]  # what stands between the slots
    before: re.Pattern[str] | None  # and ahead of the first
    after: re.Pattern[str] | None  # and behind the second
    keys: frozenset[str]  # symbols, of which a sentence with this pattern holds at least one


@dataclass(frozen=True)
class Patterns:
    all: tuple[Pattern, ...]
    symbols: dict[str, str]  # for each word that a pattern names
    sign: str  # an expression over a space and lower-case text, which every sentence that holds a pattern matches
    _possible: dict[frozenset[str], list[Pattern]] = field(default_factory=dict)

    @classmethod
    def of(cls, lines: Mapping[str, Mapping[str, Any]], words: Mapping[str, str]) -> Self:
        symbols: dict[str, str] = {}

        def spell(alternative: str) -> str:
            return "".join(symbols.setdefault(w, chr(_FIRST_SYMBOL + len(symbols))) for w in alternative.split("_"))

        def compiled(steps: Sequence[_Step]) -> re.Pattern[str]:
            groups = (f"(?:{'|'.join(map(spell, step.alternatives))}){'?' * step.optional}" for step in steps)
            return re.compile("".join(groups))

        patterns, signs = [], []
        for line, about in lines.items():
            before, left, cue, right, after = _SLOT.split(line)
            first, middle, last = ([_Step.of(step, words) for step in part.split()] for part in (before, cue, after))
            needs = frozenset(about.get("needs", "").split())
            ends = compiled(first) if first else None, compiled(last) if last else None
            name = about.get("name") or _name(line, words)
            keys = frozenset(map(spell, _keys([*first, *middle, *last])))
            patterns.append(Pattern(name, about["trust"], needs, left, right, compiled(middle), *ends, keys))
            if "title" not in needs:
                lead = f"{_sign(first)}.*" if first else _TERM_END
                signs.append(lead + _sign(middle) + (f".*{_sign(last)}" if last else ""))
        return cls(tuple(patterns), symbols, "|".join(signs))

    def possible(self, symbols: str) -> list[Pattern]:
        """Those that are worth trying on a sentence."""
        held = self._keys.intersection(symbols)
        if held not in self._possible:
            self._possible[held] = [pattern for pattern in self.all if pattern.keys & held]
        return self._possible[held]

    @cached_property
    def _keys(self) -> frozenset[str]:
        return frozenset(key for pattern in self.all for key in pattern.keys)


@dataclass(frozen=True)
class _Step:
    alternatives: list[str]  # the longest first
    optional: bool

    @classmethod
    def of(cls, text: str, words: Mapping[str, str]) -> Self:
        given = [own for word in text.strip("[]").split("/") for own in words.get(word, word).split("/")]
        return cls(sorted(given, key=lambda alternative: -alternative.count("_")), text.startswith("["))


def _keys(steps: Sequence[_Step]) -> list[str]:
    """A word from each alternative of one step. Long words are rare, so that is the step whose shortest is longest."""
    words = ([max(own.split("_"), key=len) for own in step.alternatives] for step in steps if not step.optional)
    return max(words, key=lambda own: min(map(len, own)))


def _sign(steps: Sequence[_Step]) -> str:
    """The steps' words, with neither letters nor commas between them."""

    def written(alternative: str) -> str:
        words = (word.rstrip(".'").replace(".", r"\.") for word in alternative.split("_"))
        return "".join(f"{_GAP}+{word}" if word[0].isalpha() else f"{_GAP}*{word}" for word in words)

    groups = (f"(?:{'|'.join(map(written, step.alternatives))}){'?' * step.optional}" for step in steps)
    return "".join(groups) + _NO_LETTER


def _name(line: str, words: Mapping[str, str]) -> str:
    """The line at its plainest: `Y such as X`."""
    firsts = (step.split("/")[0] for step in line.split() if not step.startswith("[") or step == "[A]")
    return " ".join(words.get(word.strip("[]"), word).split("/")[0].replace("_", " ").rstrip("+") for word in firsts)
