"""The stretch of a text that shows best why it was found."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from topicgrove.search.words import Glossary, Located
from topicgrove.sources.document import PAGE_BREAK

WIDTH = 220
_LEAD = 50  # characters before the first match
# A long text is read in pieces that grow from the first size to the second.
_FIRST_READ = 12_000
_LONGEST_READ = 2**20
_RUN = re.compile(r"\S+")
_SENTENCE_END = re.compile(r"[.!?]\s+(?=\w)|[。！？]|\n\s*\n")


@dataclass(frozen=True)
class Snippet:
    text: str  # on one line
    marks: tuple[tuple[int, int], ...]  # where the matches stand in it
    position: int  # in the whole text: where the best match, or the text itself, starts


@dataclass(frozen=True)
class _Window:
    worth: float
    position: int
    spans: list[list[int]]  # the matches in and around it


def snippets(
    texts: Sequence[str],
    languages: Sequence[int],
    held: Sequence[Mapping[int, float]],
    glossary: Glossary,
    patience: int,
) -> list[Snippet]:
    """For each text the window whose distinct terms weigh most, or else its opening.

    `held` has the weight of each wanted term that a text holds. A text is read until a window has them all, or until
    `patience` characters are read and a window is worth as much as the heaviest.
    """
    best = [_Window(0, len(text) - len(text.lstrip()), []) for text in texts]
    start, size = 0, _FIRST_READ

    def goes_on(own: int) -> bool:
        enough = max(held[own].values(), default=0) if start >= patience else sum(held[own].values())
        return len(texts[own]) > start and best[own].worth < 0.999 * enough

    while rest := list(filter(goes_on, range(len(texts)))):
        # Each read overlaps the next, so a word that either of them cuts is whole in the other.
        first = max(start - WIDTH, 0)
        located = Located.of([texts[own][first : start + size + WIDTH] for own in rest])
        form_terms = glossary.known(located.words["word"])
        for place, own in enumerate(rest):
            tokens = slice(*located.bounds[place : place + 2])
            terms, spans = form_terms[languages[own], located.forms[tokens]], located.spans[tokens] + first
            hits = np.isin(terms, list(held[own])) & (spans[:, 0] >= start) & (spans[:, 1] < start + size + WIDTH)
            if hits.any():
                best[own] = max(best[own], _best_window(spans[hits], terms[hits], held[own]), key=lambda w: w.worth)
        start, size = start + size, min(4 * size, _LONGEST_READ)
    return [_cut(text, window.position, window.spans) for text, window in zip(texts, best, strict=True)]


def _best_window(spans: np.ndarray, terms: np.ndarray, weights: Mapping[int, float]) -> _Window:
    """Of equal windows, one that opens with two words in a row is taken, or the first."""
    ends = np.searchsorted(spans[:, 1], spans[:, 0] + WIDTH - _LEAD, "right")
    worth = np.zeros(len(spans))
    for term, weight in weights.items():
        seen = np.concatenate([[0], np.cumsum(terms == term)])
        worth += weight * (seen[ends] > seen[:-1])
    worth[:-1] *= 1 + 0.01 * ((spans[1:, 0] - spans[:-1, 1] <= 1) & (terms[1:] != terms[:-1]))
    position = int(spans[worth.argmax(), 0])
    return _Window(worth.max(), position, spans[abs(spans[:, 0] - position) < WIDTH].tolist())


def _cut(text: str, position: int, spans: list[list[int]]) -> Snippet:
    start, is_opening = _start(text, position)
    stop = start + WIDTH
    if stop < len(text) and (space := re.search(r"\s\S{0,30}\Z", text[max(position, stop - 31) : stop + 1])):
        stop -= len(space[0]) - 1
    shown, marks = "" if is_opening else "…", []
    for number, run in enumerate(_RUN.finditer(text, start, stop)):
        shown += " " if number else ""
        shift = len(shown) - run.start()
        marks += [(left + shift, right + shift) for left, right in spans if run.start() <= left and right <= run.end()]
        shown += run[0]
    return Snippet(shown + ("…" if _RUN.search(text, stop) else ""), tuple(marks), position)


def _start(text: str, position: int) -> tuple[int, bool]:
    """A little before the position and on its page, or more near the end; and whether a sentence opens there."""
    start = max(min(position - _LEAD, len(text) - WIDTH), 0)
    if (page_break := text.rfind(PAGE_BREAK, start, position)) >= 0 or not text[:start].strip():
        return max(page_break, start), True
    if sentence := _SENTENCE_END.search(text, start, position + 1):
        return min(sentence.end(), position), True
    space = re.search(r"\s", text[start:position])
    return start + (space.end() if space else 0), False
