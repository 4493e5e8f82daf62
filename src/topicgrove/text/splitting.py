"""Cut code points into tokens: words, and marks for what lies between them.

A word is a run of letters, digits and combining marks in any script. Addresses and encoded data are passed over.
"""

# ruff: noqa: SIM109 (comparisons compile faster than tests of membership)

import sys
import unicodedata
from functools import cache

import numpy as np

from topicgrove.jit import kernel
from topicgrove.text.language import LEMMA_MARK

# The two tokens that are not words. Each is its own hash and its own form number.
BREAK = 0  # punctuation or layout, which no phrase crosses
HYPHEN = 1

_LONGEST_WORD = 64

_OTHER, _SPACE, _MARK, _DIGIT, _LOWER, _UPPER = range(6)  # a letter without case counts as lower
_LAST_LETTER = 0x33500
_LAST_MARK = 0x1F000
_SHORT_LINE = 45  # a shorter line was ended by its writer, not by wrapping
_NEWLINE, _TAB, _FORM_FEED, _DOT, _DASH, _AT, _COLON, _SLASH, _PLUS, _SHARP, _AND = map(ord, "\n\t\f.-@:/+#&")
_APOSTROPHE, _CURLY_APOSTROPHE, _TRUE_HYPHEN, _FIXED_HYPHEN, _MIDDLE_DOT = map(ord, "'’\u2010\u2011·")
_LESS, _GREATER, _SEMICOLON, _BACKSLASH, _BLANK = map(ord, "<>;\\ ")
_A, _L, _N, _Q, _U, _W = map(ord, "alnquw")
_ELIDED_LETTERS, _VOWELS = (sum(1 << (ord(letter) & 31) for letter in letters) for letters in ("cdjlmnst", "aehiouy"))
_COM, _ORG, _NET, _EDU, _GOV = (int.from_bytes(name) for name in (b"com", b"org", b"net", b"edu", b"gov"))
_HASH_START, _HASH_FACTOR = np.uint64(0xCBF29CE484222325), np.uint64(0x9E3779B97F4A7C15)


@cache
def character_classes() -> np.ndarray:
    characters = np.arange(_LAST_LETTER, dtype=np.uint32).view("U1")
    classes = np.zeros(sys.maxunicode + 1, np.uint8)
    for test, kind in ((np.strings.isspace, _SPACE), (np.strings.isdecimal, _DIGIT), (np.strings.isalpha, _LOWER)):
        classes[:_LAST_LETTER][test(characters)] = kind
    classes[:_LAST_LETTER][np.strings.isupper(characters) & (classes[:_LAST_LETTER] == _LOWER)] = _UPPER
    rest = np.flatnonzero(classes[:_LAST_MARK] == _OTHER)
    rest = rest[(rest < 0xD800) | (rest >= 0xF900)]
    classes[[code for code in rest.tolist() if unicodedata.category(chr(code))[0] == "M"]] = _MARK
    classes[[*map(ord, "\u00ad\u200c\u200d\u2060" + LEMMA_MARK)]] = _MARK  # soft hyphen and joiners
    classes[ord("₀") : ord("₉") + 1] = _DIGIT
    classes[ord("\u200b")] = _SPACE
    return classes


@kernel
def _is_address(codes: np.ndarray, classes: np.ndarray, start: int, stop: int) -> bool:
    """Whether a run without spaces holds a URL, an e-mail address or a host name."""
    dots = 0
    for i in range(start + 1, stop - 1):
        code = codes[i]
        if code == _COLON and codes[i + 1] == _SLASH and codes[i + 2] == _SLASH:
            return True
        if classes[codes[i - 1]] < _DIGIT or classes[codes[i + 1]] < _DIGIT:
            continue
        if code == _AT:
            return True
        if code == _DOT and i >= start + 2 and i + 3 < stop:
            dots += 1
            if codes[i - 1] == _W and codes[i - 2] == _W and codes[i - 3] == _W:
                return True
            name = (codes[i + 1] | 32) << 16 | (codes[i + 2] | 32) << 8 | (codes[i + 3] | 32)
            generic = name == _COM or name == _ORG or name == _NET or name == _EDU or name == _GOV
            if generic and classes[codes[i + 4]] < _MARK and (dots > 1 or codes[i + 4] == _SLASH or name == _EDU):
                return True
    return False


@kernel
def _is_encoded(codes: np.ndarray, classes: np.ndarray, start: int, stop: int) -> bool:
    """Whether a long run without spaces changes between cases, digits and signs as Base64, uuencode and hex do."""
    pieces = length = 0
    for i in range(start, stop):
        kind, before = classes[codes[i]], classes[codes[i - 1]]
        if codes[i] > 127:
            return False
        if kind >= _DIGIT:
            length += 1
            pieces += kind != before and not (kind == _LOWER and before == _UPPER)
    return stop - start >= 24 and pieces >= 7 and length < 2.8 * pieces


@kernel
def _is_markup(codes: np.ndarray, start: int, stop: int) -> bool:
    """Whether a word is a TeX command, an HTML entity or a bare HTML tag, which survive in many a column of text."""
    before, after = codes[start - 1], codes[stop]
    if before == _LESS:
        return stop - start <= 6 and (after == _GREATER or after == _SLASH or codes[stop + 1] == _SLASH)
    if before == _SLASH:
        return codes[start - 2] == _LESS
    return (before == _AND and after == _SEMICOLON) or (before == _BACKSLASH and codes[start] >= _A)


@kernel
def _word_end(codes: np.ndarray, classes: np.ndarray, start: int) -> int:
    """Where the word at `start` ends, given the signs that words hold: O'Brien, e-mail, F-16, U.S, AT&T, C++."""
    i = start
    while True:
        letters = 0
        while classes[codes[i]] >= _MARK:
            letters += classes[codes[i]] != _MARK
            i += 1
        code, before, after = codes[i], classes[codes[i - 1]], classes[codes[i + 1]]
        if classes[code] == _SPACE or (before == _DIGIT and (code != _DASH or classes[codes[start]] != _DIGIT)):
            return i
        if code == _APOSTROPHE or code == _CURLY_APOSTROPHE:
            inside = after >= _LOWER
            last, previous, following = codes[i - 1] | 32, codes[i - 2] | 32, codes[i + 1]
            elides = last < 128 and i - start == 1 and _ELIDED_LETTERS >> (last & 31) & 1 == 1
            elides |= i - start > 1 and ((previous == _Q and last == _U) or (previous == _L and last == _L))
            elides |= i - start == 2 and previous == _U and last == _N
            if inside and elides and (following > 127 or _VOWELS >> (following & 31) & 1 == 1):
                return i + 1  # l'école, qu'il and dell'arte are two words each
        elif code == _DASH or code == _TRUE_HYPHEN or code == _FIXED_HYPHEN:
            inside = after >= _LOWER if before == _DIGIT else after == _DIGIT or (after >= _LOWER and letters <= 2)
        elif code == _DOT:
            inside = letters == 1 and after >= _LOWER and classes[codes[i + 2]] < _MARK
        elif code == _PLUS and codes[i + 1] == _PLUS:
            return i + 2 if classes[codes[i + 2]] < _MARK else i
        elif code == _SHARP:
            return i + 1 if letters == 1 and after < _MARK else i
        else:
            inside = (code == _AND and before == after == _UPPER) or (code == _MIDDLE_DOT and codes[i + 1] == _L)
        if not inside:
            return i
        i += 1


@kernel
def _hashed(value: np.uint64, code: int) -> np.uint64:
    return (value ^ (value >> np.uint64(32)) ^ np.uint64(code)) * _HASH_FACTOR


@kernel
def split(
    codes: np.ndarray,
    classes: np.ndarray,
    text_stops: np.ndarray,
    hashes: np.ndarray,
    spans: np.ndarray,
    bounds: np.ndarray,
) -> None:
    """Write each token's hash and span in `codes`, and in `bounds` where each text's tokens end.

    The texts are set off by newlines, with four before the first and after the last. Each one opens with a BREAK.
    """
    n, i = 0, bounds[0] + 4  # not a constant, for which Numba would compile the callees a second time
    for text in range(len(text_stops)):
        stop = text_stops[text]
        hashes[n] = BREAK
        n += 1
        line = run = checked = i  # a run is what lies between spaces
        run_token = n
        while i < stop:
            start, code = i, codes[i]
            kind, mark = classes[code], -1
            if kind == _SPACE:
                i += 1
                if code == _NEWLINE:
                    mark = BREAK if i - line < _SHORT_LINE else -1
                    line = i
                elif code == _TAB or code == _FORM_FEED:
                    mark = BREAK
                run, run_token = i, n
            elif kind >= _DIGIT:
                value = _HASH_START
                while classes[code] >= _MARK:
                    value = _hashed(value, code)
                    i += 1
                    code = codes[np.uint64(i)]  # unsigned, which saves the test for a negative index
                if classes[code] == _OTHER and (classes[codes[i + 1]] != _SPACE or code == _SHARP):
                    for _ in range(_word_end(codes, classes, start) - i):
                        value = _hashed(value, codes[i])
                        i += 1
                if i - start > _LONGEST_WORD or (classes[codes[start - 1]] == _OTHER and _is_markup(codes, start, i)):
                    mark = BREAK
                else:
                    hashes[n], spans[n, 0], spans[n, 1] = value, start, i
                    n += 1
            else:
                i += 1
                dash = code == _DASH or code == _TRUE_HYPHEN or code == _FIXED_HYPHEN
                joins = dash and classes[codes[start - 1]] >= _MARK and classes[codes[i]] >= _DIGIT
                mark = HYPHEN if joins else BREAK
            if kind != _SPACE and i > checked and (i - start >= 24 or (kind < _DIGIT and classes[codes[i]] != _SPACE)):
                checked = i
                while classes[codes[checked]] != _SPACE:
                    checked += 1
                if _is_address(codes, classes, run, checked) or _is_encoded(codes, classes, run, checked):
                    n, i, mark = run_token, checked, BREAK
            if mark >= 0 and hashes[n - 1] != BREAK:
                hashes[n] = mark
                n += 1
            if codes[i] == _BLANK:  # the usual case, which is thus spared a round of its own
                i += 1
                run, run_token = i, n
        bounds[text + 1] = n
        i = stop + 1
