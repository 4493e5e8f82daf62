"""Topics and their structure. Plain Python, so that a tree opens at once."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

from topicgrove.errors import InputError


@dataclass(frozen=True)
class Topic:
    id: str  # "t" and a number, so that no spreadsheet takes a path for a date
    parent: str | None  # the main parent
    level: int  # from 1
    name: str
    documents: int  # whose home is this topic or lies under it
    passages: int  # likewise; the same as `documents` unless they were split
    words: dict[str, float]  # p(word | topic), likeliest first
    tags: dict[str, float]
    other_parents: dict[str, float]  # the part of this topic that comes from each
    telling: list[int]  # the rows of its most telling passages
    component: int  # its row in the model's `components_`

    def top_words(self, n: int = 10) -> list[str]:
        return list(self.words)[:n]


@dataclass(frozen=True)
class TopicTree:
    """Topics level by level, the larger sibling first. A topic's position here is its column in tables of shares."""

    topics: tuple[Topic, ...]

    def __iter__(self) -> Iterator[Topic]:
        return iter(self.topics)

    def __len__(self) -> int:
        return len(self.topics)

    def __getitem__(self, reference: str | int) -> Topic:
        """The topic with this id (`t7` or `7`), path or name."""
        text = str(reference).strip()
        for id in (text.lower(), f"t{text}", text.rpartition("/")[2]):
            if id in self.positions:
                return self.topics[self.positions[id]]
        named = [topic for topic in self if topic.name.casefold() == text.casefold()]
        if len(named) == 1:
            return named[0]
        if named:
            raise InputError(f"Several topics are named {text!r}. Give an id: {', '.join(t.id for t in named)}.")
        raise InputError(f"There is no topic {text!r}. `topicgrove show GROVE` lists their ids and names.")

    @cached_property
    def positions(self) -> dict[str, int]:
        return {topic.id: position for position, topic in enumerate(self)}

    @cached_property
    def parent_positions(self) -> list[int]:
        """-1 at the top."""
        return [self.positions[topic.parent] if topic.parent else -1 for topic in self]

    @cached_property
    def _children(self) -> dict[str | None, list[Topic]]:
        children: dict[str | None, list[Topic]] = {}
        for topic in self:
            children.setdefault(topic.parent, []).append(topic)
        return children

    @property
    def level_sizes(self) -> list[int]:
        return [len(self.level(level)) for level in range(1, max(topic.level for topic in self) + 1)]

    def level(self, level: int) -> list[Topic]:
        return [topic for topic in self if topic.level == level]

    def children(self, parent: Topic | None = None) -> list[Topic]:
        """The children of a topic, or the top level."""
        return self._children.get(parent.id if parent else None, [])

    def lineage(self, topic: Topic) -> list[Topic]:
        """From the top down to the topic itself."""
        return [*self.lineage(self[topic.parent]), topic] if topic.parent else [topic]

    def path(self, topic: Topic) -> str:
        return "/".join(step.id for step in self.lineage(topic))

    def walk(self, parent: Topic | None = None) -> Iterator[Topic]:
        """Everything under a topic, or the whole tree, in the order of an outline."""
        for child in self.children(parent):
            yield child
            yield from self.walk(child)

    def to_json(self) -> dict[str, Any]:
        return {"topics": [asdict(topic) for topic in self]}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        return cls(tuple(Topic(**topic) for topic in saved["topics"]))
