"""The stretch of a text that shows best why it was found."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from topicgrove.search.words import Glossary, Located

WIDTH = 220
_LEAD = 50  # characters before the first match
# A long text is read so far at first, and further only while nothing has been found.
_FIRST_READ = 12_000
_LONGEST_READ = 2**20
_RUN = re.compile(r"\S+")
_SENTENCE_END = re.compile(r"[.!?]\s+(?=\w)|[。！？\f]|\n\s*\n")


@dataclass(frozen=True)
class Snippet:
    text: str  # on one line
    marks: tuple[tuple[int, int], ...]  # where the matches stand in it
    position: int  # in the whole text: of the first match, or 0


def snippets(
    texts: Sequence[str], languages: Sequence[int], weights: Mapping[int, float], glossary: Glossary
) -> list[Snippet]:
    """For each text the window whose distinct terms weigh most, or its opening if it holds none of them."""
    spans: dict[int, np.ndarray] = {}
    start, size = 0, _FIRST_READ
    while weights and (rest := [own for own, text in enumerate(texts) if own not in spans and len(text) > start]):
        # Each read overlaps the next, so a word that either of them cuts is whole in the other.
        first = max(start - WIDTH, 0)
        located = Located.of([texts[own][first : start + size + WIDTH] for own in rest])
        form_terms = glossary.known(located.words["word"])
        wanted = np.isin(form_terms, list(weights))
        for place, own in enumerate(rest):
            tokens = slice(*located.bounds[place : place + 2])
            forms, places = located.forms[tokens], located.spans[tokens] + first
            hits = wanted[languages[own], forms] & (places[:, 0] >= start) & (places[:, 0] < start + size)
            if hits.any():
                spans[own] = _best_window(places[hits], form_terms[languages[own], forms[hits]], weights)
        start, size = start + size, min(4 * size, _LONGEST_READ)
    return [_cut(text, spans.get(own, np.zeros((0, 2), int)).tolist()) for own, text in enumerate(texts)]


def _best_window(spans: np.ndarray, terms: np.ndarray, weights: Mapping[int, float]) -> np.ndarray:
    """The matches from the first one of the best window on. Of equal windows the earliest is taken."""
    ends = np.searchsorted(spans[:, 1], spans[:, 0] + WIDTH - _LEAD, "right")
    worth = np.zeros(len(spans))
    for term in np.unique(terms).tolist():
        seen = np.concatenate([[0], np.cumsum(terms == term)])
        worth += weights[term] * (seen[ends] > seen[:-1])
    return spans[worth.argmax() :][:WIDTH]


def _cut(text: str, spans: list[list[int]]) -> Snippet:
    position = spans[0][0] if spans else len(text) - len(text.lstrip())
    start = max(position - _LEAD, 0)
    if sentences := [end.end() for end in _SENTENCE_END.finditer(text, start, position + 1)]:
        start = min(sentences[-1], position)
    elif start and (space := re.search(r"\s", text[start:position])):
        start += space.end()
    stop = start + WIDTH
    if stop < len(text) and (space := re.search(r"\s\S{0,30}\Z", text[max(position, stop - 31) : stop + 1])):
        stop -= len(space[0]) - 1
    shown, marks = "…" if start and not sentences and position > _LEAD else "", []
    for number, run in enumerate(_RUN.finditer(text, start, stop)):
        shown += " " if number else ""
        shift = len(shown) - run.start()
        marks += [(left + shift, right + shift) for left, right in spans if run.start() <= left and right <= run.end()]
        shown += run[0]
    return Snippet(shown + ("…" if _RUN.search(text, stop) else ""), tuple(marks), position)
