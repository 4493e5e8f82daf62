"""A long document as pages or paragraphs, each modelled on its own."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from topicgrove.errors import InputError
from topicgrove.sources.document import PAGE_BREAK, Document, Passage

# About 30 words: a heading or a line of dialogue says too little about its topic, so it joins what follows.
SHORTEST = 200
# Text without blank lines is cut at the next line that ends a sentence once a passage is this long.
LONG = 1000

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n\s*")
_SENTENCE_LINE = re.compile(r"(?<=[.!?。！？…\"”»])[^\S\n]*\n")


def split(document: Document, by: Literal["page", "paragraph"] | None) -> list[Passage]:
    """The passages of a document, in order, and always at least one. None crosses a page break."""
    if by not in (None, "page", "paragraph"):
        raise InputError(f"--split {by} is not known. Choose page or paragraph.")
    text = document.text
    whole = [Passage(0, len(text), None)]
    if by is None or document.terms is not None:
        return whole
    paged = PAGE_BREAK in text
    passages = []
    start = 0
    for number, page in enumerate(text.split(PAGE_BREAK), 1):
        if page.strip():
            cuts = [0, *(_paragraph_cuts(page) if by == "paragraph" else ()), len(page)]
            for left, right in pairwise(cuts):
                passages.append(Passage(start + left, start + right, number if paged else None))
        start += len(page) + len(PAGE_BREAK)
    return passages or whole


def _paragraph_cuts(page: str) -> Iterator[int]:
    """Where a paragraph starts, leaving none shorter than SHORTEST."""
    end = len(page.rstrip())
    last = block = len(page) - len(page.lstrip())
    for stop in [*(gap.end() for gap in _BLANK_LINE.finditer(page, block)), end]:
        if stop - block > 2 * LONG:
            for line in _SENTENCE_LINE.finditer(page, block, stop):
                if line.end() - last >= LONG and min(stop, end) - line.end() >= SHORTEST:
                    yield (last := line.end())
        if stop - last >= SHORTEST and end - stop >= SHORTEST:
            yield (last := stop)
        block = stop
