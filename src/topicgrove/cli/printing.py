"""Results on stdout."""

import io
import json
import re
import shutil
import sys
from typing import Any

# A terminal obeys control characters, and documents can hold any.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def utf8_stdout() -> Any:
    """stdout, set to UTF-8 whatever the locale, as programs that read the results expect."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    return sys.stdout


def print_text(text: str) -> None:
    print(printable(text), file=utf8_stdout())


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=1, default=str), file=utf8_stdout())


def width() -> int:
    return shutil.get_terminal_size((120, 24)).columns
