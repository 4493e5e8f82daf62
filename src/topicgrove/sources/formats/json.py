"""JSON Lines, and JSON that holds a list of records or texts."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import orjson

from topicgrove.errors import InputError
from topicgrove.sources import limits
from topicgrove.sources.files import File, wrong_encoding
from topicgrove.sources.formats.objects import as_record, records_in
from topicgrove.sources.options import ReadOptions
from topicgrove.sources.tables.table import Row, Table

_LENIENT = json.JSONDecoder(strict=False)


def read_json_lines(file: File, options: ReadOptions) -> Table:
    return _whole(file, options) if _opening(file, options) in ("[", "{") else _by_line(file, options)


def read_json(file: File, options: ReadOptions) -> Table:
    """A .json file is often JSON Lines: it is if its first line is a whole value and more follows."""
    lines = (line for _, line in _lines(file, options, limits.FILE_SIZE))
    try:
        _LENIENT.decode(_decoded(next(lines, "")))
    except (ValueError, RecursionError):
        return _whole(file, options)
    return _by_line(file, options) if next(lines, None) else _whole(file, options)


def _opening(file: File, options: ReadOptions) -> str:
    """A lone bracket if the file is laid out as one value, whatever its name says."""
    text = file.opening(options.encoding)
    return "[" if re.match(r"\[\s*\{", text) else text.partition("\n")[0].strip()


def _by_line(file: File, options: ReadOptions) -> Table:
    def rows() -> Iterator[Row]:
        for number, line in _lines(file, options, limits.DOCUMENT_SIZE):
            try:
                record = as_record(orjson.loads(line), file.place, "line", number)
            except orjson.JSONDecodeError:
                record = None
            # orjson rounds an integer of over 64 bits, which may be an id.
            if record is None or any(type(cell) is float and abs(cell) >= 2**63 for cell in record.values()):
                record = as_record(_parse(line, file, number), file.place, "line", number, foreign=True)
            yield number, record

    return Table(file.place, rows, "line")


def _whole(file: File, options: ReadOptions) -> Table:
    encoding = file.encoding(options.encoding)
    try:
        text = file.read().decode(encoding)
    except UnicodeError:
        raise wrong_encoding(file.place, encoding) from None
    records = records_in(_parse(text, file, 1), file.place, options) if text.strip() else []

    def rows() -> Iterator[Row]:
        for number, record in enumerate(records, 1):
            yield number, as_record(record, file.place, "record", number, foreign=True)

    return Table(file.place, rows, "record")


def _lines(file: File, options: ReadOptions, longest: int) -> Iterator[tuple[int, bytes | str]]:
    """The lines that hold something. UTF-8 stays bytes, which orjson reads without a copy."""
    if file.encoding(options.encoding) != "utf-8":
        yield from ((number, line) for number, line in enumerate(file.lines(options.encoding), 1) if not line.isspace())
        return
    with file.open() as stream:
        for number, line in enumerate(iter(partial(stream.readline, longest + 1), b""), 1):
            if len(line) > longest:
                limits.check_size(len(line), f"{file.place}, line {number}")
            if not line.isspace():
                yield number, line


def _decoded(line: bytes | str) -> str:
    return (line if isinstance(line, str) else line.decode()).removeprefix("\ufeff")


def _parse(text: bytes | str, file: File, first_line: int) -> Any:
    """What orjson refuses but programs write: NaN, half an emoji, a raw tab. Or else where the fault is."""
    try:
        return _LENIENT.decode(_decoded(text).rstrip().removesuffix(","))
    except UnicodeError:
        raise wrong_encoding(f"{file.place}, line {first_line}", "utf-8") from None
    except json.JSONDecodeError as error:
        line, cause = first_line + error.lineno - 1, f"{error.msg.removesuffix(' at')} at column {error.colno}"
    except (ValueError, RecursionError):
        line, cause = first_line, f"a number is too long, or values are nested over {limits.NESTING} deep"
    raise InputError(f"{file.place}, line {line}: is not valid JSON ({cause}). Correct or remove it.")
