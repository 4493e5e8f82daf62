"""Printed pages back to running text: without running headers, page numbers and line-end hyphens."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from topicgrove.sources.document import PAGE_BREAK

_MARGIN_LINES = 3  # a header or footer is among so many lines at the top or bottom
_HEADER_LENGTH = 160
_PARAGRAPH_GAP = 1.35  # times the usual distance between lines
_PAGE_NUMBER = re.compile(r"\W*((page|seite|p|стр)\W*)?#(\W*(of|sur|von|из)?\W*#)?\W*")
_BROKEN_WORD = re.compile(r"(?<![^\W\d])([^\W\d]+)[-\u00ad\u2010](\n+|\f)([^\W\d]+)([^\s\w]*) ?")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


class Line(NamedTuple):
    text: str
    height: float  # above the bottom of the page


def running_text(pages: list[list[Line]]) -> str:
    text = PAGE_BREAK.join(map(_paragraphs, _without_headers(pages)))
    return _mended(text.translate(_LIGATURES) if re.search("[\ufb00-\ufb06]", text) else text)


def _without_headers(pages: list[list[Line]]) -> list[list[Line]]:
    """A header is a line in the margin that comes again at the same height, changed in its numbers at most."""
    margins = [_margins(page) for page in pages]
    pages_with = Counter(key for sides in margins for key in {_key(line) for side in sides for line in side})
    # Three pages show that a height holds headers. There two will do, as a book's change with each chapter.
    heights = {height for (_, height), count in pages_with.items() if count >= 3 or len(pages) < 5}
    headers = {key for key, count in pages_with.items() if count >= 2 and key[1] in heights}
    cleaned = []
    for page, sides in zip(pages, margins, strict=True):
        dropped = set()
        for side in sides:
            for line in side:  # from the edge inwards, up to the first line of the body
                if _key(line) not in headers and not _PAGE_NUMBER.fullmatch(_key(line)[0]):
                    break
                dropped.add(line)
        cleaned.append([line for line in page if line not in dropped])
    return cleaned


def _margins(page: list[Line]) -> list[list[Line]]:
    """The lines at the top, and those at the bottom, that a gap sets apart from the rest; the outermost first."""
    ordered = sorted(page, key=lambda line: -line.height)
    sides = []
    for side in (ordered, ordered[::-1]):
        gaps = [abs(outer.height - inner.height) for outer, inner in pairwise(side)]
        usual = _spacing(gaps)
        apart = [at + 1 for at, gap in enumerate(gaps[:_MARGIN_LINES]) if gap > _PARAGRAPH_GAP * usual]
        sides.append([line for line in side[: max(apart, default=1)] if len(line.text) <= _HEADER_LENGTH])
    return sides


def _key(line: Line) -> tuple[str, int]:
    return re.sub(r"\d+|^[ivx]+$", "#", line.text.lower()), round(line.height / 4)


def _spacing(gaps: list[float]) -> float:
    """The distance between the lines of a paragraph: a low quantile, as the other gaps are all wider."""
    real = sorted(gap for gap in gaps if gap > 3)
    return median_low(real[: (len(real) + 1) // 2]) if real else 0.0


def _paragraphs(page: list[Line]) -> str:
    gaps = [above.height - below.height for above, below in pairwise(page)]
    wide = _PARAGRAPH_GAP * _spacing(gaps)
    ends = ["\n\n" if gap > max(wide, 3) else "\n" for gap in gaps] + [""]
    return "".join(line.text + end for line, end in zip(page, ends, strict=False))


def _mended(text: str) -> str:
    """Join broken words. The hyphen stays before a capital, or where the text has it in that word elsewhere."""
    compounds = set(re.findall(r"(?<![^\W\d])(?=([^\W\d]+-[^\W\d]+))", text.lower()))

    def joined(broken: re.Match[str]) -> str:
        left, end, right, punctuation = broken.groups()
        is_compound = f"{left}-{right}".lower() in compounds or (right[0].isupper() and not left.isupper())
        return f"{left}{'-' * is_compound}{right}{punctuation}" + (
            end if end == PAGE_BREAK else " " * broken[0].endswith(" ")
        )

    return _BROKEN_WORD.sub(joined, text).replace("\u00ad", "")
