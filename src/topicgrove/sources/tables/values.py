"""A cell as text, as tags, as a pair, or as a metadata value of its column's type."""

import json
import math
import re
import unicodedata
from collections.abc import Sequence
from datetime import date, datetime, time
from functools import cached_property
from typing import Any

from topicgrove.sources.document import Scalar
from topicgrove.sources.tables.numbers import DECIMAL_MARKS, parse_number

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "#div/0!", "#value!", "#ref!", "#num!"}
_SHORT, _REMEMBERED = 30, 500
_SHORTEST_VECTOR, _LONGEST_BINARY_KEY = 32, 256
_TRUTH = {"true": True, "false": False}


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, float):
        return "" if math.isnan(value) else str(int(value)) if value.is_integer() and abs(value) < 1e16 else str(value)
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() and not value.tzinfo else value.isoformat()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")  # so that binary ids stay distinct
    if isinstance(value, list | tuple):
        if any(isinstance(item, dict | list) for item in value):
            return json.dumps(value, ensure_ascii=False, default=str)
        return "; ".join(map(as_text, value))
    return str(value)


def is_tokens(items: Sequence[Any]) -> bool:
    """Whether a list holds terms, of which some may be phrases, rather than sentences."""
    return all(isinstance(item, str) for item in items) and sum(item.count(" ") for item in items) < 2 * len(items)


def is_vector(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) >= _SHORTEST_VECTOR and set(map(type, value)) == {float}


def is_payload(value: Any) -> bool:
    """Whether a cell is an embedding or a picture, which describes nothing and would outweigh the texts."""
    return is_vector(value) or (isinstance(value, bytes) and len(value) > _LONGEST_BINARY_KEY)


def as_tags(value: Any) -> tuple[str, ...]:
    """A list, or a cell such as `a; b`, `a|b`, `a, b` or `['a', 'b']`."""
    if not isinstance(value, list | tuple):
        text = as_text(value).strip()
        if text.startswith("[") and text.endswith("]"):
            value = [double or single for double, single in re.findall(r""""([^"]*)"|'([^']*)'""", text)]
            value = value or text[1:-1].split(",")
        else:
            value = re.split(r"[;|\n]" if re.search(r"[;|\n]", text) else ",", text)
    return tuple(dict.fromkeys(filter(None, (as_text(tag).strip() for tag in value))))


def as_pair(value: Any) -> str | None:
    """What translations share, or None. A column of numbers with gaps is saved by pandas as 7.0, and by R with NA."""
    text = unicodedata.normalize("NFC", as_text(value).strip())
    if text.lower() in _MISSING or text.lower() in ("none", "false", "<na>") or not text.strip("-–—?._ "):
        return None
    return text.removesuffix(".0") if re.fullmatch(r"\d+\.0", text) else text


class ColumnType:
    """The narrowest of bool, int, float and str that holds a column's values with nothing lost.

    It is shown the values first, and then asked to convert them.
    """

    def __init__(self, untyped: bool) -> None:
        self._untyped = untyped
        self._seen: dict[str, set[type]] = {mark: set() for mark in DECIMAL_MARKS}  # under each decimal mark
        self._marks_disagree = False
        self._plain = True  # no comma so far
        self._decimals: set[int] = set()
        self._padded = False
        self._known: dict[str, Scalar] = {}  # most columns repeat a few values, which need be parsed only once

    def see(self, value: Any) -> None:
        if isinstance(value, str) and len(value) < _SHORT:
            if value in self._known:
                return
            if len(self._known) < _REMEMBERED:
                self._known[value] = None
        readings = {mark: self._parsed(value, mark) for mark, seen in self._seen.items() if str not in seen}
        for mark, reading in readings.items():
            if reading is not None:
                self._seen[mark].add(type(reading))
        if readings and isinstance(value, str):
            self._marks_disagree |= len(set(readings.values())) > 1
            self._plain &= "," not in value
            if fraction := re.fullmatch(r"-?\d+\.(\d+)", value.strip()):
                self._decimals.add(len(fraction[1]))
                self._padded |= fraction[1].endswith("0") and fraction[1] != "0"

    @property
    def is_text(self) -> bool:
        """Whatever values follow."""
        return all(str in seen for seen in self._seen.values())

    @cached_property
    def _mark(self) -> str | None:
        """The decimal mark under which every value makes sense, or None for a column that stays text."""
        marks = [mark for mark, seen in self._seen.items() if seen <= {int, float} or seen == {bool}]
        # 1,200 may be a little over one or over a thousand. So may 1.200, but 1.234 is at least written back as it was.
        if len(marks) == 2 and self._marks_disagree and (self._padded or not self._plain):
            return None
        if marks == ["."] and self._padded and len(self._decimals) > 1:  # 4.50 is a price, but beside 1.9, 1.10 is not
            return None
        return marks[0] if marks else None

    def convert(self, value: Any) -> Scalar:
        if self._mark is None:
            return as_text(value).strip() or None
        is_known = isinstance(value, str) and value in self._known
        if is_known and self._known[value] is not None:
            return self._known[value]
        scalar = self._parsed(value, self._mark)
        if float in self._seen[self._mark] and type(scalar) is int:
            scalar = float(scalar)
        if is_known:
            self._known[value] = scalar
        return scalar

    def _parsed(self, value: Any, mark: str) -> Scalar:
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, int):
            return value if abs(value) < 2**63 else str(value)
        if isinstance(value, float):
            if self._untyped and value.is_integer() and abs(value) < 1e15:
                return int(value)  # a sheet stores every number as a float
            return value if math.isfinite(value) else None
        text = as_text(value).strip()
        if not self._untyped:
            return text or None
        if (number := parse_number(text, mark)) is not None:
            return number
        return None if text.lower() in _MISSING else _TRUTH.get(text.lower(), text)
