"""Cut texts into sentences, and a sentence into the tokens that patterns are matched on."""

import re
import unicodedata
from collections.abc import Iterator

from topicgrove.taxonomy.extraction.grammar import Grammar

# Anything longer is a table or a list without full stops. It is cut, which keeps the work on it linear.
LONGEST_SENTENCE = 1200
# A line of about this length, followed by another, was wrapped; a shorter or longer one ends where it seems to.
_WRAPPED = range(45, 101)

_END = re.compile(r"""[.!?]["”»')\]]*\s+(?=["“«'(]?[^\Wa-zа-яà-ÿ])|\n\s*""")
_LAST_WORD = re.compile(r"\w*\Z")
_BULLETS = tuple("*•=#|>")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_EXAMPLES = re.compile(
    r"\(\s*(?:such as|e\.g|i\.e|including|like|especially|for (?:ex|inst)|notably|particularly|mainly|mostly"
    r"|comme|tel(?:le)?s? qu|par ex|notamment|dont|например|таки|включая|в том числе)"
)


def sentence_spans(text: str, grammar: Grammar) -> Iterator[tuple[int, int]]:
    start = line_start = 0
    for end in _END.finditer(text):
        stop, following = end.span()
        gap = end.group()
        if gap[0] == "\n":
            ends = gap.count("\n") > 1 or _ends_line(stop - line_start, text[following : following + 1])
        else:
            word = _LAST_WORD.search(text, max(stop - 5, 0), stop).group()  # type: ignore[union-attr]
            ends = gap[0] != "." or not _is_abbreviation(word, grammar)
            ends, stop = ends or gap.count("\n") > 1, stop + len(gap.rstrip())
        if "\n" in gap:
            line_start = following
        if ends:
            yield from _pieces(start, stop)
            start = following
    yield from _pieces(start, len(text))


def _ends_line(length: int, following: str) -> bool:
    return following in _BULLETS or not (following.islower() or length in _WRAPPED)


def _pieces(start: int, stop: int) -> Iterator[tuple[int, int]]:
    for first in range(start, stop, LONGEST_SENTENCE):
        yield first, min(first + LONGEST_SENTENCE, stop)


def tokens_of(sentence: str, grammar: Grammar) -> list[str]:
    """Without quotation marks and asides in brackets; but examples in brackets are read as if between commas."""
    if not sentence.isascii():
        sentence = unicodedata.normalize("NFKC", sentence).replace("’", "'").replace("\u00ad", "")
    for _ in range(2):
        if "(" in sentence or "[" in sentence:
            sentence = _ASIDE.sub(_without_brackets, sentence)
    tokens = grammar.token.findall(sentence)
    return _with_initials(tokens, grammar) if "." in tokens[:-1] else tokens


def _with_initials(tokens: list[str], grammar: Grammar) -> list[str]:
    """The full stops of `Dr. J. Smith` belong to their words."""
    joined: list[str] = []
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        name_follows = following[:1].isupper() and (len(following) == 1 or following.lower() not in grammar.listed)
        if token == "." and name_follows and joined and _is_abbreviation(joined[-1], grammar):
            joined[-1] += token
        else:
            joined.append(token)
    return joined


def _is_abbreviation(word: str, grammar: Grammar) -> bool:
    return (len(word) == 1 and word.isalpha()) or word in grammar.abbreviations


def _without_brackets(aside: re.Match[str]) -> str:
    return f", {aside.group()[1:-1]} ; " if _EXAMPLES.match(aside.group()) else " "
