"""Vowpal Wabbit's text format, as BigARTM uses it: `id word:2 word |@tags tag`. Each namespace is a column."""

import math
import re
from collections.abc import Iterator
from itertools import islice

from topicgrove.errors import InputError
from topicgrove.sources.files import File
from topicgrove.sources.options import ReadOptions
from topicgrove.sources.tables.names import LIKELY_TEXT, TEXT, fold
from topicgrove.sources.tables.rows import SAMPLE_ROWS, Bag
from topicgrove.sources.tables.table import Row, Table

_WORDS = {"", "defaultclass", "word", "words", "lemmatized"} | TEXT | LIKELY_TEXT
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?")

_Namespaces = dict[str, dict[str, float]]


def read_vowpal(file: File, options: ReadOptions) -> Table:
    def parsed() -> Iterator[tuple[int, str, _Namespaces]]:
        for number, line in enumerate(file.lines(options.encoding), 1):
            if not line.isspace():
                yield number, *_parse(line, f"{file.place}, line {number}")

    sample = list(islice(parsed(), SAMPLE_ROWS))
    # BigARTM starts a line with an id, Vowpal Wabbit itself with a label: a number, which repeats.
    heads = [head for _, head, _ in sample if head]
    labelled = len(set(heads)) < len(heads) and all(map(_NUMBER.fullmatch, heads))
    names = list(dict.fromkeys(name for _, _, namespaces in sample for name in namespaces))
    wanted = [name for name in names if fold(name) in _WORDS]
    if options.text_columns:
        wanted = [name for name in wanted if not name]
    elif len(names) == 1:
        wanted = names
    main = wanted[0] if wanted else ""

    def rows() -> Iterator[Row]:
        for number, head, namespaces in parsed():
            cells = {"text" if name == main else name or "words": Bag(terms) for name, terms in namespaces.items()}
            yield number, {"label" if labelled else "id": head, **cells} if heads else cells

    return Table(file.place, rows, "line")


def _parse(line: str, place: str) -> tuple[str, _Namespaces]:
    first, *sections = line.split("|")
    head, *features = first.split() or [""]
    if sections and features and _NUMBER.fullmatch(head):
        if features[-1].startswith("'") or not first[-1].isspace():  # Vowpal Wabbit's tag names the example
            head, features = features[-1].removeprefix("'"), []
        elif len(features) <= 2 and all(map(_NUMBER.fullmatch, features)):  # its importance and base
            features = []
    namespaces: _Namespaces = {}
    _add(namespaces, "", features, place)
    for section in sections:
        features = section.split()
        name = features.pop(0).partition(":")[0].removeprefix("@") if section[:1].strip() else ""
        _add(namespaces, "" if name == "default_class" else name, features, place)
    return head, namespaces


def _add(namespaces: _Namespaces, name: str, features: list[str], place: str) -> None:
    for feature in features:
        term, _, weight = feature.rpartition(":")
        term, count = (term, float(weight)) if term and _NUMBER.fullmatch(weight) else (feature, 1.0)
        if not 0 <= count < math.inf:
            raise InputError(f"{place}: {feature!r} has a count below zero or without end. Correct it.")
        if count:
            terms = namespaces.setdefault(name, {})
            terms[term] = terms.get(term, 0) + count
