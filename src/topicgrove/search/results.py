"""What a search returns."""

import html
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import polars as pl

from topicgrove.tree.topic_tree import TopicTree

_REGIONS_SHOWN = 3
_COLUMNS = {"id": str, "source": str, "title": str, "score": float, "path": str, "page": int, "snippet": str}


@dataclass(frozen=True)
class Hit:
    id: str
    source: str
    title: str
    score: float  # from 0 to 1, comparable within one search
    path: str  # the home of the document, or of its passage that was found
    page: int | None  # from 1, in a document that has pages
    snippet: str
    marks: tuple[tuple[int, int], ...]  # the matches, in code points of the snippet

    def marked(self, mark: Callable[[str], str], plain: Callable[[str], str] = str) -> str:
        """The snippet, with its matches passed through `mark` and the rest through `plain`."""
        parts: list[str] = []
        done = 0
        for start, stop in self.marks:
            parts += plain(self.snippet[done:start]), mark(self.snippet[start:stop])
            done = stop
        return "".join([*parts, plain(self.snippet[done:])])


@dataclass(frozen=True)
class TopicShare:
    id: str
    name: str
    level: int
    share: float


def topic_shares(tree: TopicTree, shares: np.ndarray) -> tuple[TopicShare, ...]:
    """The topics that have a share, level by level, the largest first."""
    held = [(tree.topics[position], float(shares[position])) for position in np.flatnonzero(shares)]
    found = [TopicShare(topic.id, topic.name, topic.level, share) for topic, share in held]
    return tuple(sorted(found, key=lambda topic: (topic.level, -topic.share)))


@dataclass(frozen=True, repr=False)
class Results:
    """One page of documents, best first. It can be indexed and iterated."""

    total: int  # on all pages
    documents: tuple[Hit, ...]
    topics: tuple[TopicShare, ...]  # the regions that hold the answers; shares sum to 1 within a level
    offset: int = 0
    missing: tuple[str, ...] = ()  # the query's words that the index lacks

    def __len__(self) -> int:
        return len(self.documents)

    def __iter__(self) -> Iterator[Hit]:
        return iter(self.documents)

    def __getitem__(self, place: int) -> Hit:
        return self.documents[place]

    def to_json(self) -> dict[str, Any]:
        return {
            "total": self.total,
            "documents": [asdict(hit) | {"marks": [list(mark) for mark in hit.marks]} for hit in self],
            "topics": [asdict(topic) for topic in self.topics],
            "missing": list(self.missing),
        }

    def to_frame(self) -> pl.DataFrame:
        """A row for each document."""
        return pl.DataFrame({name: [getattr(hit, name) for hit in self] for name in _COLUMNS}, _COLUMNS)

    def to_text(self, width: int = 100, mark: Callable[[str], str] = str, plain: Callable[[str], str] = str) -> str:
        lines: list[str] = []
        for number, hit in enumerate(self, self.offset + 1):
            snippet = textwrap.fill(hit.marked(mark, plain), width, initial_indent="    ", subsequent_indent="    ")
            lines += filter(None, [plain(f"{number:>2}. {self._heading(hit)}"), snippet])
        return "\n".join([*lines, "", *map(plain, self._summary())]).lstrip("\n")

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        items = "".join(
            f"<li><b>{html.escape(self._heading(hit))}</b><br>"
            f"{hit.marked(lambda word: f'<mark>{html.escape(word)}</mark>', html.escape)}</li>"
            for hit in self
        )
        summary = "<br>".join(map(html.escape, self._summary()))
        # The classes keep a notebook from setting text between dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore"><ol start="{self.offset + 1}">{items}</ol>{summary}</div>'

    def _heading(self, hit: Hit) -> str:
        source = f"{hit.source}: " if any(other.source != hit.source for other in self) else ""
        page = f", page {hit.page}" if hit.page else ""
        return "  ".join(filter(None, [" ".join(hit.title.split()), f"[{source}{hit.id}{page}]", hit.path]))

    def _summary(self) -> list[str]:
        counted = f"{self.total:,} document{'s' * (self.total != 1)}"
        if not self.total:
            lines = ["Nothing was found."]
        elif 0 < len(self) < self.total:
            lines = [f"{self.offset + 1:,} to {self.offset + len(self):,} of {counted}."]
        else:
            lines = [f"{counted}."]
        if self.missing:
            lines.append(f"Not found: {', '.join(self.missing)}")
        for level in sorted({topic.level for topic in self.topics}):
            leading = [topic for topic in self.topics if topic.level == level and topic.share >= 0.005]
            named = (f"{topic.id} {topic.name} ({topic.share:.0%})" for topic in leading[:_REGIONS_SHOWN])
            lines.append(f"Level {level}: {'; '.join(named)}")
        return lines
