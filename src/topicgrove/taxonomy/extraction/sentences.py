"""Cut texts into sentences, and a sentence into the tokens that patterns are matched on."""

import re
import unicodedata

from topicgrove.taxonomy.extraction.grammar import Grammar

# Anything longer is a table or a list without full stops. It is cut, which keeps the work on it linear.
LONGEST_SENTENCE = 1200
# A line of about this length, followed by another, was wrapped; a shorter or longer one ends where it seems to.
_WRAPPED = range(45, 101)

# It opens with one class of characters, for which `re` scans several times as fast as for alternatives.
_END = re.compile(r"""[.!?\n](?:(?<=\n)\s*|["”»')\]]*(\s+)(?=["“«'(]?[^\Wa-zа-яà-ÿ]))""")
_LONGEST_ABBREVIATION = 4
_LAST_WORD = re.compile(r"\w*\Z")
_BULLETS = tuple("*•=#|>")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_EXAMPLES = re.compile(
    r"\(\s*(?:such as|e\.g|i\.e|including|like|especially|for (?:ex|inst)|notably|particularly|mainly|mostly"
    r"|comme|tel(?:le)?s? qu|par ex|notamment|dont|например|таки|включая|в том числе)"
)


def sentence_spans(text: str, grammar: Grammar) -> list[tuple[int, int]]:
    spans = []
    start = line_start = 0
    for end in _END.finditer(text):
        (stop, following), gap = end.span(), end[0]
        if gap[0] == "\n":
            ends = _ends_line(stop - line_start, text[following : following + 1])
        else:
            before = text[max(stop - _LONGEST_ABBREVIATION - 1, 0) : stop]
            ends, stop = gap[0] != "." or not _ends_in_abbreviation(before, grammar), end.start(1)
        if "\n" in gap:
            ends, line_start = ends or gap.count("\n") > 1, following
        if ends:
            spans += [(start, stop)] if stop - start <= LONGEST_SENTENCE else _pieces(start, stop)
            start = following
    return spans + _pieces(start, len(text))


def _ends_in_abbreviation(text: str, grammar: Grammar) -> bool:
    if len(text) > _LONGEST_ABBREVIATION and text.isalnum():
        return False
    return _is_abbreviation(_LAST_WORD.findall(text)[0], grammar)


def _ends_line(length: int, following: str) -> bool:
    return following in _BULLETS or not (following.islower() or length in _WRAPPED)


def _pieces(start: int, stop: int) -> list[tuple[int, int]]:
    return [(first, min(first + LONGEST_SENTENCE, stop)) for first in range(start, stop, LONGEST_SENTENCE)]


def tokens_of(sentence: str, grammar: Grammar) -> list[str]:
    """Without quotation marks and asides in brackets; but examples in brackets are read as if between commas."""
    if not sentence.isascii():
        sentence = unicodedata.normalize("NFKC", sentence).replace("’", "'").replace("\u00ad", "")
    for _ in range(2):
        if "(" in sentence or "[" in sentence:
            sentence = _ASIDE.sub(_without_brackets, sentence)
    tokens = []
    for word in sentence.split():
        if word.isalnum():
            tokens.append(word)
        else:
            tokens += grammar.token.findall(word)
    return _with_initials(tokens, grammar) if "." in tokens[:-1] else tokens


def _with_initials(tokens: list[str], grammar: Grammar) -> list[str]:
    """The full stops of `Dr. J. Smith` belong to their words."""
    joined: list[str] = []
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        if token == "." and joined and _is_abbreviation(joined[-1], grammar) and _is_name(following, grammar):
            joined[-1] += token
        else:
            joined.append(token)
    return joined


def _is_name(word: str, grammar: Grammar) -> bool:
    return word[:1].isupper() and (len(word) == 1 or word.lower() not in grammar.listed)


def _is_abbreviation(word: str, grammar: Grammar) -> bool:
    return (len(word) == 1 and word.isalpha()) or word in grammar.abbreviations


def _without_brackets(aside: re.Match[str]) -> str:
    return f", {aside.group()[1:-1]} ; " if _EXAMPLES.match(aside.group()) else " "
