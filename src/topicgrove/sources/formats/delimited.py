"""CSV and TSV, with any of the usual separators."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from topicgrove.errors import InputError
from topicgrove.progress import log
from topicgrove.sources import limits
from topicgrove.sources.files import File
from topicgrove.sources.kinds import suffix_of
from topicgrove.sources.options import ReadOptions
from topicgrove.sources.tables.grid import LAYOUT_LINES, Header, Line, as_row, body, extent, find_header
from topicgrove.sources.tables.names import known_names
from topicgrove.sources.tables.table import Row, Table

_SAMPLE_CHARACTERS = 1_000_000
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)  # Excel's way of naming the separator
_SPACE_AFTER_QUOTE = re.compile(r'(?<!")" ++$')
_NO_SEPARATOR = "\x1f"
_QUOTING = 'Put a cell that holds a separator, a quote or a line break in quotes, and double each " within it.'


@dataclass(frozen=True)
class _Dialect:
    separator: str
    quoted: bool = True

    def parse(self, text: Iterable[str], place: str) -> Iterator[Line]:
        csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_SIZE))
        reader = csv.reader(
            (_SPACE_AFTER_QUOTE.sub('"', line) if line.endswith((" \n", " ")) else line for line in text),
            delimiter=self.separator,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=True,
            strict=True,
        )
        number = 1
        try:
            for cells in reader:
                if number > 1 or not _SEPARATOR_LINE.fullmatch(self.separator.join(cells)):
                    yield number, cells
                number = reader.line_num + 1
        except csv.Error as error:
            if "field limit" in str(error):
                limits.check_size(limits.DOCUMENT_SIZE + 1, f"{place}, line {number}")
            raise InputError(f"{place}, line {number}: a quote is not closed, or is out of place. {_QUOTING}") from None


def read_csv(file: File, options: ReadOptions) -> Table:
    dialect = _dialect(file, options)

    def lines() -> Iterator[Line]:
        return dialect.parse(file.lines(options.encoding), file.place)

    top = list(islice(lines(), LAYOUT_LINES))
    header = find_header(top, options)
    width = len(header.cells) or len(header.names)
    # Cells under no name are real columns only if the header line has room for them.
    room = max([width, *(len(cells) for number, cells in top if number == header.line)])
    header = Header(header.line, header.cells, header.names[:room])
    if room == 1:  # a list of texts, in which a comma is only a comma
        dialect = _Dialect(_NO_SEPARATOR, dialect.quoted)
    if header.line > 1 and options.header_row is None:
        log.info("%s: the header ends on line %d; --header-row names another.", file.place, header.line)
    short = sum(len(cells) < width for _, cells in body(top, header))
    ragged = short >= max(3, len(top) // 10)  # some programs leave out the empty cells at the end of a row

    def rows() -> Iterator[Row]:
        for number, cells in body(lines(), header):
            if len(cells) < width and cells[0].startswith("# " if ragged else "#"):
                continue
            if (len(cells) > room and extent(cells) > room) or (len(cells) < width and not ragged):
                raise InputError(
                    f"{file.place}, line {number}: the header has {width} cells, but this row has {len(cells)}. "
                    + _QUOTING
                )
            yield as_row((number, cells), header)

    return Table(file.place, rows, "line", untyped=True)


def _dialect(file: File, options: ReadOptions) -> _Dialect:
    """The dialect under which the start of the file looks most like a table."""
    sample, size = [], 0
    for line in file.lines(options.encoding):
        sample.append(line)
        if (size := size + len(line)) > _SAMPLE_CHARACTERS:
            break
    if sample and (named := _SEPARATOR_LINE.fullmatch(sample[0])):
        return _Dialect(named[1])
    tabs = [_Dialect("\t"), _Dialect("\t", quoted=False)]  # many TSV files know no quoting
    others = [_Dialect(separator) for separator in ",;|"]
    candidates = others + tabs if suffix_of(file.name) == "csv" else tabs + others
    return max(candidates, key=lambda dialect: _fit(dialect, sample, size > _SAMPLE_CHARACTERS, options))


def _fit(dialect: _Dialect, sample: list[str], cut: bool, options: ReadOptions) -> tuple[bool, float, bool, int]:
    """Whether a header shows, the share of rows of the usual width, whether quotes make sense, and that width."""
    rows, sound = [], True
    unread = iter(sample)
    try:
        for _, cells in islice(dialect.parse(unread, ""), 10 * LAYOUT_LINES):
            if extent(cells):
                rows.append(cells)
    except InputError:
        sound = cut and next(unread, None) is None  # the sample may end within a quoted cell
    width, count = max(Counter(map(len, rows)).items(), key=lambda item: item[::-1], default=(1, 0))
    has_header = any(len(cells) > 1 and known_names(cells, options) > (len(cells) != width) for cells in rows[:10])
    if width == 1 and not has_header:
        return False, 0.5, sound, 1  # one column, unless some separator gives most rows one width
    return has_header, count / len(rows), sound, width
