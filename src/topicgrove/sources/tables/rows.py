"""A table's rows as documents."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from datetime import date
from itertools import chain, islice
from typing import Any

from topicgrove.errors import InputError
from topicgrove.progress import log
from topicgrove.sources import limits
from topicgrove.sources.document import Document
from topicgrove.sources.tables.columns import Requests, Roles, Sample, find_roles
from topicgrove.sources.tables.dates import DateColumn
from topicgrove.sources.tables.ids import SeenIds
from topicgrove.sources.tables.names import fold, stored_name
from topicgrove.sources.tables.table import Row, Table
from topicgrove.sources.tables.values import ColumnType, as_pair, as_tags, as_text, is_payload, is_tokens

# The columns' roles are found from so many rows, or fewer if they are long.
SAMPLE_ROWS = 1000
SAMPLE_CHARACTERS = 4_000_000
_ONE_ROW_A_FILE = "Give each file one row, and put its folder before a name that several have."


class Bag(list[str]):
    """A cell of terms that come with their counts."""

    def __init__(self, counts: Mapping[str, float]) -> None:
        super().__init__(counts)
        self.counts = counts


def documents_of(table: Table, source: str, requests: Requests, describing: bool = False) -> Iterator[Document]:
    rows = table.rows()
    first = _first_rows(rows)
    if not first:
        return
    sample: Sample = defaultdict(list)
    spelling = _Spelling(first[0][1])
    for _, row in first:
        for column, value in spelling.mended(row).items():
            sample[column].append(value)
    roles = Roles(("text",)) if table.bare else find_roles(sample, table.place, requests, describing)
    log.debug("%s: %s", table.place, roles)
    limit = None if describing or requests.options.limit is None else max(requests.options.limit, len(first))
    maker = _Maker(table, source, roles, DateColumn(requests.options.date_format))
    maker.survey(spelling.mended(row) for _, row in first)
    if table.untyped and maker.is_in_doubt:
        maker.survey(spelling.mended(row) for _, row in islice(table.rows(), len(first), limit))
    with closing(SeenIds()) as seen:
        for number, (position, row) in enumerate(chain(first, rows), 1):
            document = maker.document(spelling.mended(row), number, position)
            if roles.id and (earlier := seen.earlier(document.id, position)) is not None:
                clash = f"{table.place}: {table.unit}s {earlier} and {position} have the same id, {document.id!r}."
                remedy = f"Make the ids differ, rename the column {roles.id!r}, or name another with --id-column."
                raise InputError(f"{clash} {_ONE_ROW_A_FILE if describing else remedy}")
            yield document


def _first_rows(rows: Iterator[Row]) -> list[Row]:
    first, size = [], 0
    for row in rows:
        first.append(row)
        size += sum(len(value) for value in row[1].values() if isinstance(value, str | list))
        if len(first) == SAMPLE_ROWS or size > SAMPLE_CHARACTERS:
            break
    return first


class _Spelling:
    """Records may spell a key `Text` here and `text` there; the first spelling stands for both."""

    def __init__(self, first: Mapping[str, Any]) -> None:
        self._known = set(first)
        self._by_fold = {fold(column): column for column in reversed(list(first))}

    def mended(self, row: dict[str, Any]) -> dict[str, Any]:
        if self._known.issuperset(row):
            return row
        mended = {}
        for column, value in row.items():
            usual = column if column in self._known else self._by_fold.setdefault(fold(column), column)
            if usual == column:
                self._known.add(column)
            mended[column if usual in row else usual] = value
        return mended


class _Maker:
    """Makes the documents of one table, once it has surveyed the columns' values."""

    def __init__(self, table: Table, source: str, roles: Roles, dates: DateColumn) -> None:
        self._table, self._source, self._roles, self._dates = table, source, roles, dates
        self._types: dict[str, ColumnType] = defaultdict(lambda: ColumnType(table.untyped))
        self._not_metadata = {*roles.texts, roles.id, roles.title}

    def survey(self, rows: Iterable[dict[str, Any]]) -> None:
        for row in rows:
            for column, value in row.items():
                if column in self._not_metadata:
                    continue
                if not self._table.untyped and is_payload(value):
                    log.info(
                        "%s: left out the column %r, which holds vectors or binary data.", self._table.place, column
                    )
                    self._not_metadata.add(column)
                else:
                    self._types[column].see(value)
            if self._roles.date:
                self._dates.see(row.get(self._roles.date))

    @property
    def is_in_doubt(self) -> bool:
        """Whether further rows could change how a column is read."""
        return bool(self._roles.date) or not all(own.is_text for own in self._types.values())

    def document(self, row: dict[str, Any], number: int, position: int) -> Document:
        roles = self._roles
        text, terms = _content([row.get(column) for column in roles.texts])
        if len(text) > limits.DOCUMENT_SIZE:
            limits.check_size(len(text), self._place(position))
        id = as_text(row.get(roles.id)).strip() if roles.id else ""
        return Document(
            source=self._source,
            id=id or (f"row {number}" if roles.id else str(number)),  # among real ids, a bare number could clash
            text=text,
            title=" ".join(as_text(row.get(roles.title)).split()) if roles.title else "",
            numbered=not id,
            tags=as_tags(row.get(roles.tags)) if roles.tags else (),
            terms=terms,
            date=self._date(row.get(roles.date), position) if roles.date else None,
            metadata={
                stored_name(column): self._types[column].convert(value)
                for column, value in row.items()
                if column not in self._not_metadata
            },
            pair=as_pair(row.get(roles.pair)) if roles.pair else None,
        )

    def _date(self, value: Any, position: int) -> date | None:
        try:
            return self._dates.convert(value)
        except ValueError as error:
            if self._roles.date_is_guess:  # nobody asked for dates, and the value stays among the metadata
                return None
            raise InputError(f"{self._place(position)}: {error}") from None

    def _place(self, position: int) -> str:
        return f"{self._table.place}, {self._table.unit} {position}"


def _content(cells: list[Any]) -> tuple[str, Mapping[str, float] | None]:
    """The text of a row, and its terms if it came tokenised."""
    if len(cells) == 1 and isinstance(cells[0], str):
        return cells[0].strip(" \t\r\n"), None
    texts = []
    terms: dict[str, float] = Counter()  # type: ignore[assignment]
    all_tokens = True
    for cell in cells:
        if isinstance(cell, list | tuple) and cell and all(isinstance(part, list) for part in cell):
            cell = [token for sentence in cell for token in sentence]
        if isinstance(cell, list | tuple) and is_tokens(cell):
            terms.update(cell.counts if isinstance(cell, Bag) else Counter(filter(str.strip, cell)))
            texts.append(" ".join(cell))
        elif text := ("\n\n".join(map(as_text, cell)) if isinstance(cell, list | tuple) else as_text(cell)).strip():
            all_tokens = False
            texts.append(text)
    return "\n\n".join(texts), dict(terms) if terms and all_tokens else None
