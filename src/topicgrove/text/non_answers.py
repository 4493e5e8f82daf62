"""Texts such as `n/a` and `no comment`, which fill a cell and say nothing."""

import re
import unicodedata
from functools import cache

from topicgrove.text.language import known_languages

_LONGEST = 40


def is_non_answer(text: str, keep: tuple[str, ...]) -> bool:
    """Such texts are too short to show their language, so every language's list applies."""
    return len(text) <= _LONGEST and _plain(text) in _non_answers(keep)


@cache
def _non_answers(keep: tuple[str, ...]) -> frozenset[str]:
    listed = (answer for language in known_languages().values() for answer in language.non_answers)
    return frozenset(map(_plain, listed)) - frozenset(map(_plain, keep))


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))
