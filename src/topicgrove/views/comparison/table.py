"""What `compare` returns."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

import polars as pl

from topicgrove.errors import InputError

Status = Literal["matched", "partly", "only", "not compared"]

_SIGNS = {"matched": "=", "partly": "~"}
_ONLY_SHOWN = 12


@dataclass(frozen=True)
class Counterpart:
    """A topic, and the topic of the other grove that is most like it, at whatever level."""

    id: str
    parent: str | None
    level: int
    name: str
    documents: int
    share: float  # of its grove's documents
    status: Status
    nearest: str | None
    nearest_name: str | None
    nearest_share: float | None
    likeness: float | None  # from 0 to 1


@dataclass(frozen=True)
class Side:
    name: str
    documents: int
    topics: list[Counterpart]  # in the order of an outline

    @property
    def only(self) -> list[Counterpart]:
        """The topics that the other grove lacks, the largest first, without those that lie under another of them."""
        covered, found = set(), []
        for topic in self.topics:
            if topic.status == "only" and topic.parent not in covered:
                found.append(topic)
            if topic.status == "only" or topic.parent in covered:
                covered.add(topic.id)
        return sorted(found, key=lambda topic: -topic.documents)


@dataclass(frozen=True, repr=False)
class Comparison:
    languages: list[str]  # those that were compared
    first: Side
    second: Side

    def to_json(self) -> dict[str, Any]:
        sides = {"first": self.first, "second": self.second}
        return {"languages": self.languages} | {
            which: asdict(side) | {"only": [topic.id for topic in side.only]} for which, side in sides.items()
        }

    def to_frame(self) -> pl.DataFrame:
        """A row for each topic of either grove."""
        rows = [{"grove": side.name} | asdict(topic) for side in (self.first, self.second) for topic in side.topics]
        return pl.DataFrame(rows, infer_schema_length=None)

    def to_text(self, depth: int = 1) -> str:
        """Each grove's topics down to `depth`, then the largest at any depth that only one has."""
        if depth < 1:
            raise InputError(f"--depth is {depth}. Give 1 or more.")
        lines = []
        for side, other in (self.first, self.second), (self.second, self.first):
            lines += [f"Topics of {side.name}, and their counterparts in {other.name}", *_table(side, depth), ""]
        lines += ["= matches   ~ is partly in   The last figure is the likeness, from 0 to 1.", ""]
        for side in self.first, self.second:
            lines += _only(side)
        return "\n".join(lines)

    def __repr__(self) -> str:
        return self.to_text()


def _table(side: Side, depth: int) -> list[str]:
    topics = [topic for topic in side.topics if topic.level <= depth]
    own = [f"{'  ' * topic.level}{topic.id} {topic.name}" for topic in topics]
    theirs = [f"{topic.nearest} {topic.nearest_name}" if topic.status in _SIGNS else "" for topic in topics]
    left, right = max(map(len, own)), max(map(len, theirs))
    lines = []
    for topic, name, other in zip(topics, own, theirs, strict=True):
        if topic.status in _SIGNS and topic.nearest:
            told = f"{_SIGNS[topic.status]} {other:{right}} {topic.nearest_share:6.1%}  {topic.likeness:.2f}"
        else:
            told = "  not in a shared language" if topic.status == "not compared" else "  only here"
        lines.append(f"{name:{left}} {topic.share:6.1%}  {told}")
    return lines


def _only(side: Side) -> list[str]:
    if not (own := side.only):
        return [f"Only in {side.name}: nothing."]
    lines = [f"Only in {side.name}, with {sum(topic.share for topic in own):.0%} of its documents:"]
    lines += [f"  {topic.id} {topic.name} ({topic.documents:,})" for topic in own[:_ONLY_SHOWN]]
    return lines + [f"  and {len(own) - _ONLY_SHOWN:,} smaller ones, which --json lists"] * (len(own) > _ONLY_SHOWN)
