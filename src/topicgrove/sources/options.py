"""What a user can say about how sources are read. A field `foo_bar` is the flag `--foo-bar`."""

from dataclasses import dataclass, field
from pathlib import Path

from topicgrove.errors import InputError
from topicgrove.sources.kinds import KINDS


@dataclass(frozen=True)
class ReadOptions:
    text_columns: tuple[str, ...] = field(
        default=(), metadata={"help": "the column that holds the text; repeat it to join several"}
    )
    id_column: str | None = field(default=None, metadata={"help": "the column that identifies each document"})
    title_column: str | None = field(default=None, metadata={"help": "the column of titles"})
    date_column: str | None = field(default=None, metadata={"help": "the column of dates"})
    tags_column: str | None = field(default=None, metadata={"help": "a column of tags to model beside the words"})
    pair_column: str | None = field(
        default=None, metadata={"help": "a column in which a document and its translations have the same value"}
    )
    metadata: Path | None = field(default=None, metadata={"help": "a table that describes the files, a row for each"})
    limit: int | None = field(default=None, metadata={"help": "read only the first so many documents"})
    format: str | None = field(
        default=None, metadata={"help": f"the format, where a file's name does not tell: {', '.join(KINDS)}"}
    )
    encoding: str | None = field(default=None, metadata={"help": "the encoding, if not Unicode, such as cp1252"})
    sheet: str | None = field(default=None, metadata={"help": "the sheet to read from a workbook"})
    header_row: int | None = field(
        default=None, metadata={"help": "the line of a CSV file or sheet that names the columns; 0 if none does"}
    )
    date_format: str | None = field(
        default=None, metadata={"help": "how dates are written: day-first, month-first or a strptime pattern"}
    )
    tokenised: bool = field(
        default=False, metadata={"help": "the text is terms separated by spaces; take them as they are"}
    )

    def __post_init__(self) -> None:
        columns = self.text_columns
        object.__setattr__(self, "text_columns", (columns,) if isinstance(columns, str) else tuple(columns or ()))
        if self.metadata is not None:
            object.__setattr__(self, "metadata", Path(self.metadata))
        if self.limit is not None and self.limit < 1:
            raise InputError(f"--limit is {self.limit}. Give 1 or more, or leave it out to read every document.")
        if self.header_row is not None and self.header_row < 0:
            raise InputError(f"--header-row is {self.header_row}. Give a line's number, or 0 if there is no header.")
        if self.format is not None and self.format not in KINDS:
            raise InputError(f"--format {self.format} is not known. Choose one of: {', '.join(KINDS)}.")
        if self.date_format not in (None, "day-first", "month-first") and "%" not in str(self.date_format):
            raise InputError(
                f"--date-format {self.date_format} is not known. "
                "Give day-first, month-first or a pattern such as %d/%m/%Y."
            )
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise InputError(f"--encoding {self.encoding} is not known. Try utf-8, utf-16, cp1252 or cp1251.") from None
