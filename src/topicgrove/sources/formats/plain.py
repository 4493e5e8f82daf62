"""Plain text: a file as one document, or as a document on each line."""

from collections.abc import Iterator

from topicgrove.errors import InputError
from topicgrove.sources.files import File
from topicgrove.sources.options import ReadOptions
from topicgrove.sources.tables.table import Row, Table


def read_text(file: File, options: ReadOptions) -> tuple[str, str]:
    text = file.text(options.encoding)
    if text.count("\0") > 1 + len(text) // 1000:
        raise InputError(f"{file.place}: is not text. Give it the suffix of its real format, or name its --encoding.")
    return text.strip(" \t\n"), ""


def read_lines(file: File, options: ReadOptions) -> Table:
    def rows() -> Iterator[Row]:
        # An empty line is a document too, so that ids are line numbers.
        for number, line in enumerate(file.lines(options.encoding), 1):
            yield number, {"text": line}

    return Table(file.place, rows, "line", bare=True)
