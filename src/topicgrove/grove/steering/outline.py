"""The topics that a user asks for, from a small text file or a mapping."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from topicgrove.errors import InputError
from topicgrove.sources.inputs import existing
from topicgrove.tree.edits import checked_name

MOST_TOPICS, MOST_DEPTH, MOST_BYTES = 500, 5, 2**20
_LINE = re.compile(
    r"(?P<indent>\s*)(?:(?P<heading>#+)\s*|[-*+•]\s+|\d+(?:(?P<sub>(?:\.\d+)+)[.)]?|[.)])\s+)?(?P<text>.*)"
)
_MARKS = re.compile(r"^[-=*_]{3,} *$|\*\*", re.MULTILINE)  # bold type, rules and underlining
_BELOW_HEADINGS = 100


@dataclass(frozen=True)
class Wish:
    name: str  # empty where only seed words were given
    seeds: tuple[str, ...]
    parent: int  # a place among the wishes before it, -1 at the top

    def __str__(self) -> str:
        return self.name or ", ".join(self.seeds)


def wishes_of(outline: str | PathLike[str] | Mapping[str, Any]) -> list[Wish]:
    is_file = isinstance(outline, str | PathLike)
    place = str(outline) if is_file else "outline"
    entries = _lines(existing(outline)) if isinstance(outline, str | PathLike) else _items(outline, 0)
    wishes: list[Wish] = []
    above: list[tuple[int, int]] = []  # the margin and the place of each topic that the next could lie under
    for margin, name, seeds in entries:
        above = [own for own in above if own[0] < margin]
        wish = Wish(name and checked_name(name), seeds, above[-1][1] if above else -1)
        if name and any(
            (other.name.casefold(), other.parent) == (wish.name.casefold(), wish.parent) for other in wishes
        ):
            raise InputError(f"{place}: {wish} is listed twice. Put its words on one line.")
        above.append((margin, len(wishes)))
        wishes.append(wish)
        if len(wishes) > MOST_TOPICS or len(above) > MOST_DEPTH:
            raise InputError(
                f"{place}: an outline has at most {MOST_TOPICS} topics in {MOST_DEPTH} levels. Shorten it."
            )
    if not wishes:
        raise InputError(f"{place}: it lists no topic. Give one on each line, as in `Space: orbit, launch`.")
    return wishes


def _lines(path: Path) -> Iterator[tuple[int, str, tuple[str, ...]]]:
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path}: over {MOST_BYTES:,} bytes is too long for an outline. Is it the right file?")
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: is not UTF-8 text. Save it as UTF-8.") from None
    for line in filter(None, map(_LINE.fullmatch, _MARKS.sub("", text).expandtabs(4).splitlines())):
        name, colon, seeds = line["text"].partition(":")
        if not colon and "," in name:
            name, seeds = "", name
        if name.strip() or _words(seeds):
            margin = len(line["heading"] or "") or _BELOW_HEADINGS + len(line["indent"]) + (line["sub"] or "").count(
                "."
            )
            yield margin, name.strip(), _words(seeds)


def _items(outline: Any, depth: int) -> Iterator[tuple[int, str, tuple[str, ...]]]:
    if not isinstance(outline, Mapping):
        raise InputError("An outline is a file's path, or a mapping from names to seed words or to further mappings.")
    for name, under in outline.items():
        if isinstance(under, Mapping):
            yield depth, str(name), ()
            yield from _items(under, depth + 1)
        else:
            yield depth, str(name), _words(under if isinstance(under, str) else ",".join(under or ()))


def _words(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split("[,;]", text))))
