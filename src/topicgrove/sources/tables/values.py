"""A cell as text, as tags, or as a metadata value of its column's type."""

import json
import math
import re
from collections.abc import Sequence
from datetime import date, datetime, time
from typing import Any

from topicgrove.sources.document import Scalar

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")  # longer ones are codes, and would not survive a spreadsheet
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]*)\.[0-9]+")
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null"}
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
        return value.decode(errors="replace")
    if isinstance(value, list | tuple):
        if any(isinstance(item, dict | list) for item in value):
            return json.dumps(value, ensure_ascii=False, default=str)
        return "; ".join(map(as_text, value))
    return str(value)


def is_tokens(items: Sequence[Any]) -> bool:
    """Whether a list holds terms, of which some may be phrases, rather than sentences."""
    return all(isinstance(item, str) for item in items) and sum(item.count(" ") for item in items) < 2 * len(items)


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


class ColumnType:
    """The narrowest of bool, int, float and str that holds a column's values with nothing lost."""

    def __init__(self, untyped: bool) -> None:
        self._untyped = untyped
        self._seen: set[type] = set()
        self._decimals: set[int] = set()
        self._padded = False
        self._text = False

    def see(self, value: Any) -> None:
        if str in self._seen:
            return
        number = self._parsed(value)
        if number is not None:
            self._seen.add(type(number))
        if self._untyped and isinstance(value, str) and isinstance(number, float):
            self._decimals.add(len(value.strip().partition(".")[2]))
            self._padded |= repr(number) != value.strip()

    def settle(self) -> None:
        # 4.50 beside 3.25 is a price, but 1.10 beside 1.9 is a version, and 1.200 may be over a thousand.
        lossy = self._padded and (len(self._decimals) > 1 or self._decimals == {3})
        self._text = lossy or str in self._seen or (bool in self._seen and len(self._seen) > 1)

    def convert(self, value: Any) -> Scalar:
        if self._text:
            return as_text(value).strip() or None
        scalar = self._parsed(value)
        return float(scalar) if float in self._seen and type(scalar) is int else scalar

    def _parsed(self, value: Any) -> Scalar:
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
        if _INTEGER.fullmatch(text):
            return int(text)
        if _DECIMAL.fullmatch(text) and repr(float(text)).rstrip("0") == text.rstrip("0"):
            return float(text)
        return None if text.lower() in _MISSING else _TRUTH.get(text.lower(), text)
