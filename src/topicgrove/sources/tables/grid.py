"""The table within a grid of cells as people lay it out: titles above, gaps between, the header somewhere."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from topicgrove.sources.options import ReadOptions
from topicgrove.sources.tables.names import TEXT, distinct_names, fold, known_names
from topicgrove.sources.tables.table import Row
from topicgrove.sources.tables.values import as_text

Line = tuple[int, list[Any]]  # its number in the file, and its cells

LAYOUT_LINES = 200  # the layout is found from so many lines
_TITLE_LINES = 30  # and the header is among the first so many
_RULE = re.compile(r"[-=_*\s]*")
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|итого|всего):?", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    line: int  # its last line; 0 if the table has none
    cells: list[Any]  # without the empty ones at the end
    names: list[str]  # for every column that is in use


def extent(cells: list[Any]) -> int:
    """How many cells there are, up to the last that holds something."""
    count = len(cells)
    while count and not as_text(cells[count - 1]).strip():
        count -= 1
    return count


def find_header(lines: list[Line], options: ReadOptions) -> Header:
    filled = [(number, cells) for number, cells in lines if extent(cells)]
    if options.header_row is not None:
        number, cells = next((line for line in filled if line[0] == options.header_row), (options.header_row, []))
    else:
        number, cells = _likeliest(filled, options) if filled else (0, [])
    for at, below in filled:
        if number and at > number:
            if not _continues(cells, below):
                break
            number = at
    width = max([extent(cells), *(extent(below) for at, below in filled if at > number)])
    named = cells[: extent(cells)]
    return Header(number, named, distinct_names([*map(as_text, named), *[""] * (width - len(named))]))


def body(lines: Iterable[Line], header: Header) -> Iterator[Line]:
    """The lines of data, without a last line of totals."""
    last = None
    for line in _filled_lines(lines, header):
        if last:
            yield last
        last = line
    if last and not _is_total(last[1]):
        yield last


def _is_total(cells: list[Any]) -> bool:
    label, *figures = [text for cell in cells if (text := as_text(cell).strip())] or [""]
    return bool(figures and _TOTAL.fullmatch(label)) and not any(re.search(r"[^\W\d]", text) for text in figures)


def _filled_lines(lines: Iterable[Line], header: Header) -> Iterator[Line]:
    """Not empty lines, ruled ones, or the header again where files were joined."""
    width = len(header.cells)
    for number, cells in lines:
        if number <= header.line or (width and cells[:width] == header.cells):
            continue
        if len(header.names) == 1:  # here "-" and an empty cell are answers
            if cells:
                yield number, cells
        elif not all(isinstance(cell, str) and _RULE.fullmatch(cell) for cell in cells):
            yield number, cells


def as_row(line: Line, header: Header) -> Row:
    number, cells = line
    row = dict(zip(header.names, cells, strict=False))
    if len(cells) == len(header.names):
        return number, row
    for position in range(min(len(cells), len(header.names)), max(extent(cells), len(header.names))):
        if position < len(header.names):
            row[header.names[position]] = None
        else:
            row[f"column {position + 1}"] = cells[position]
    return number, row


def _likeliest(lines: list[Line], options: ReadOptions) -> Line:
    """The header: the line with the most well-known names, or else the first that is as wide as the table."""
    extents = Counter(extent(cells) for _, cells in lines[len(lines) // 2 :])
    width = max(extents, key=lambda size: (extents[size], size))
    top = lines[:_TITLE_LINES]
    usual = _filled(lines[-1][1][:width])
    # Most of a header's cells are filled, though the first, above the rows' labels, often is not.
    wide = [
        index
        for index, (_, cells) in enumerate(top)
        if extent(cells) >= width and 2 * (1 + _filled(cells[1:])) > usual and not _is_comment(cells)
    ]
    first = wide[0] if wide else 0
    scores = [known_names(cells, options) for _, cells in top]
    if not any(scores) and as_text(top[0][1][0]).rstrip().endswith("?"):  # a question over its answers
        scores[0] = 1
    best = max(range(len(top)), key=lambda index: (scores[index], index == first))
    # One well-known word may be a title or a value. It counts on the top line of a list of texts, or after a gap.
    if scores[best] == 1 and best != first:
        after_gap = best in wide and best > 0 and top[best][0] > top[best - 1][0] + 1 and not _is_data(top[best][1])
        best = best if after_gap or (best < first and _heads(top[best][1], lines[first:])) else first
    if not scores[best] and _is_data(top[best][1]):
        above = [index for index in range(best) if _filled(top[index][1]) > 1 and not _is_data(top[index][1])]
        return top[above[-1]] if above else (0, [])
    return top[best]


def _continues(header: list[Any], cells: list[Any]) -> bool:
    """Whether a line is a further header: survey tools put the questions, and then codes, under the columns' names."""
    names = [fold(as_text(name)) for name in header]
    repeated = sum(bool(name) and name == fold(as_text(cell)[:200]) for name, cell in zip(names, cells, strict=False))
    return repeated >= 2 or as_text(cells[0]).startswith('{"ImportId"')


def _heads(cells: list[Any], wider: list[Line]) -> bool:
    """Whether a line is the header of the wider lines below it, whose commas were not quoted, rather than a title."""
    if _filled(cells) > 1:
        return _is_data(wider[0][1], loosely=True)
    return fold(as_text(cells[0])) in TEXT or 10 * sum(len(below) == 1 for _, below in wider) > len(wider)


def _filled(cells: list[Any]) -> int:
    return sum(bool(as_text(cell).strip()) for cell in cells)


def _is_comment(cells: list[Any]) -> bool:
    return as_text(cells[0]).startswith("# ")


def _is_data(cells: list[Any], loosely: bool = False) -> bool:
    """Whether a line holds what no header does: a number other than a year, or a statement rather than a question."""
    texts = [as_text(cell).strip() for cell in cells]
    if any("?" in text and len(text) < 300 for text in texts):
        return False
    if texts[:2] == ["", "0"]:  # what pandas writes above unnamed columns
        return False
    if (loosely or len(texts) == 1) and any(len(text.split()) > 3 for text in texts):
        return True
    numbers = [
        text for text in texts if re.fullmatch(r"-?\d[\d.,/-]*", text) and not re.fullmatch(r"(19|20)\d\d", text)
    ]
    statements = [text for text in texts if len(text.split()) > (4 if text.endswith((".", "!")) else 11)]
    return 3 * (len(numbers) + len(statements)) >= _filled(cells) and bool(numbers or statements)
