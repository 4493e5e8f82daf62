"""Texts such as `n/a` and `no comment`, which fill a cell and say nothing."""

import re
import unicodedata
from functools import cache

from topicgrove.text.language import known_languages

_LONGEST = 60


def is_non_answer(text: str, keep: tuple[str, ...]) -> bool:
    """Whether `text` is nothing but listed pieces. It is too short to show its language, so every list applies."""
    return len(text) <= _LONGEST and _non_answers(keep).fullmatch(_plain(text) + " ") is not None


@cache
def _non_answers(keep: tuple[str, ...]) -> re.Pattern[str]:
    listed = (answer for language in known_languages().values() for answer in language.non_answers)
    kept = set(map(_plain, keep)) - {""}
    pieces = sorted(set(map(_plain, listed)) - kept, key=len, reverse=True)
    return re.compile("".join(f"(?!{entry} $)" for entry in kept) + f"(?:(?:{'|'.join(pieces)}) )+")


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))
