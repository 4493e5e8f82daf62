"""Topics and their structure. Plain Python, so that a tree opens at once."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from topicgrove.errors import InputError


@dataclass(frozen=True)
class Wording:
    """A topic as the documents of one language put it."""

    name: str
    words: dict[str, float]


@dataclass(frozen=True)
class Topic:
    id: str  # "t" and a number, so that no spreadsheet takes a path for a date
    parent: str | None  # the main parent
    level: int  # from 1
    name: str = ""
    documents: int = 0  # whose home is this topic or lies under it
    passages: int = 0  # likewise; the same as `documents` unless they were split
    words: dict[str, float] = field(default_factory=dict)  # p(word | topic), likeliest first
    tags: dict[str, float] = field(default_factory=dict)
    other_parents: dict[str, float] = field(default_factory=dict)  # the part of this topic that comes from each
    telling: list[int] = field(default_factory=list)  # the rows of its most telling passages
    component: int = 0  # its row in the grove's `topic_table`
    language: str = ""  # of its name and words: the grove's largest language, unless it has too few documents in that
    translations: dict[str, Wording] = field(default_factory=dict)  # in its other languages

    @property
    def wordings(self) -> dict[str, Wording]:
        return {self.language: Wording(self.name, self.words), **self.translations}

    @property
    def names(self) -> list[str]:
        return [wording.name for wording in self.wordings.values()]

    def in_language(self, code: str) -> Self:
        """With its name and words in that language, if it has any."""
        if code not in self.translations:
            return self
        others = self.wordings
        own = others.pop(code)
        return replace(self, name=own.name, words=own.words, language=code, translations=others)

    def worded_as(self, other: "Topic") -> Self:
        """With its names, words and telling passages."""
        fields = "name", "words", "tags", "telling", "language", "translations"
        return replace(self, **{name: getattr(other, name) for name in fields})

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

    def __repr__(self) -> str:
        from topicgrove.tree.outline import outline

        return outline(self)

    def __getitem__(self, reference: Topic | str | int) -> Topic:
        """The topic with this id (`t7` or `7`), path, or name in any language."""
        text = reference.id if isinstance(reference, Topic) else str(reference).strip()
        for id in (text.lower(), f"t{text}", text.rpartition("/")[2]):
            if id in self.positions:
                return self.topics[self.positions[id]]
        named = [topic for topic in self if topic.name.casefold() == text.casefold()]
        named = named or [topic for topic in self if text.casefold() in map(str.casefold, topic.names)]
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

    @cached_property
    def languages(self) -> list[str]:
        """Those in which some topic has a name. The language of most main names comes first."""
        main = Counter(topic.language for topic in self)
        return sorted(dict.fromkeys(code for topic in self for code in topic.wordings), key=lambda code: -main[code])

    def in_language(self, language: str | None) -> Self:
        """The tree as read in a language, such as `fr`. A topic with too few documents in it stays as it is."""
        if not language:
            return self
        code = language.strip().lower().replace("_", "-").partition("-")[0]
        if code not in self.languages:
            raise InputError(f"No topic is named in {language!r}. Choose among: {', '.join(self.languages)}.")
        return type(self)(tuple(topic.in_language(code) for topic in self))

    @property
    def level_sizes(self) -> list[int]:
        return [len(self.level(level)) for level in range(1, max(topic.level for topic in self) + 1)]

    def level(self, level: int) -> list[Topic]:
        if topics := [topic for topic in self if topic.level == level]:
            return topics
        raise InputError(f"There is no level {level}. This grove has levels 1 to {len(self.level_sizes)}.")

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
        def plain(topic: Topic) -> dict[str, Any]:
            return vars(topic) | {"translations": {code: vars(own) for code, own in topic.translations.items()}}

        return {"topics": list(map(plain, self))}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        def revived(topic: dict[str, Any]) -> Topic:
            fields = dict(topic)
            fields["translations"] = {code: Wording(**own) for code, own in topic.get("translations", {}).items()}
            return Topic(**fields)

        return cls(tuple(map(revived, saved["topics"])))
