"""People's edits. They are kept as a log, and replayed over whatever tree the model last gave.

Plain Python, since a tree is opened with its names replayed.
"""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from topicgrove.errors import InputError
from topicgrove.tree.topic_tree import TopicTree

LONGEST_NAME = 200

Key = list[str]  # a document's source and id


@dataclass(frozen=True)
class Rename:
    topic: str
    name: str

    def __str__(self) -> str:
        return f"rename {self.topic} to {self.name}"


@dataclass(frozen=True)
class Merge:
    topic: str  # which stays
    others: list[str]

    def __str__(self) -> str:
        return f"merge {', '.join(self.others)} into {self.topic}"


@dataclass(frozen=True)
class Move:
    topic: str
    parent: str | None

    def __str__(self) -> str:
        return f"move {self.topic} {f'under {self.parent}' if self.parent else 'to the top'}"


@dataclass(frozen=True)
class Hide:
    topic: str

    def __str__(self) -> str:
        return f"hide {self.topic}"


@dataclass(frozen=True)
class Regroup:
    """The split of a topic that has children: new siblings take some of them."""

    topic: str
    children: dict[str, list[str]]  # of each new sibling

    def __str__(self) -> str:
        return f"split {', '.join(self.children)} off {self.topic}"


@dataclass(frozen=True)
class Split:
    """The split of a leaf: each document goes to the part whose examples it is most like."""

    topic: str
    examples: dict[str, list[Key]]  # of the topic itself, and then of each new sibling

    def __str__(self) -> str:
        return f"split {', '.join(list(self.examples)[1:])} off {self.topic}"


@dataclass(frozen=True)
class Refile:
    topic: str
    document: Key

    def __str__(self) -> str:
        return f"refile {self.document[1]} of {self.document[0]} under {self.topic}"


Edit = Rename | Merge | Move | Hide | Regroup | Split | Refile
_KINDS = {kind.__name__.lower(): kind for kind in Edit.__args__}


def log_to_json(edits: Iterable[Edit]) -> list[dict[str, Any]]:
    return [{"edit": type(edit).__name__.lower(), **asdict(edit)} for edit in edits]


def log_from_json(saved: Iterable[dict[str, Any]]) -> list[Edit]:
    return [_KINDS[entry["edit"]](**{key: value for key, value in entry.items() if key != "edit"}) for entry in saved]


def checked_name(name: str) -> str:
    tidy = " ".join(str(name).split())
    if not tidy or len(tidy) > LONGEST_NAME or any(unicodedata.category(sign) in ("Cc", "Cs") for sign in tidy):
        raise InputError(f"A topic's name must be text of 1 to {LONGEST_NAME} characters, without control characters.")
    return tidy


def given_names(edits: Iterable[Edit]) -> dict[str, str]:
    """By id. A merged topic without a name of its own takes that of one which it has absorbed."""
    names: dict[str, str] = {}
    for edit in edits:
        if isinstance(edit, Rename):
            names[edit.topic] = edit.name
        elif isinstance(edit, Merge):
            for other in edit.others:
                if other in names:
                    names.setdefault(edit.topic, names.pop(other))
    return names


def with_names(tree: TopicTree, names: Mapping[str, str]) -> TopicTree:
    """The tree with these names, by id. Another topic that has one of them is told apart by its id."""
    taken = {name.casefold() for id, name in names.items() if name and id in tree.positions}

    def name(id: str, own: str) -> str:
        return names.get(id) or (f"{own} ({id})" if own.casefold() in taken else own)

    return TopicTree(tuple(replace(topic, name=name(topic.id, topic.name)) for topic in tree)) if taken else tree
