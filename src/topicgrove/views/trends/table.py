"""What `trends` returns."""

import textwrap
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from topicgrove.views.spreadsheet import write_csv
from topicgrove.views.trends.axis import Kind

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NAME_WIDTH = 34
_LABEL_WIDTH = 16
_FINDINGS_SHOWN = 30


@dataclass(frozen=True)
class Slope:
    """The change in share for each year, or for each unit of a number."""

    change: float
    low: float
    high: float
    q: float


@dataclass(frozen=True)
class TopicTrend:
    """Each list has an entry for each value of the column."""

    id: str
    name: str
    overall: float  # its share of all the documents that were used
    share: list[float]
    low: list[float]
    high: list[float]
    elsewhere: list[float]  # its share among the documents with any other value
    q: list[float]  # of the difference between these two: the false discovery rate at which it counts as found
    slope: Slope | None  # None for groups
    direction: str | None  # "rising" or "falling", if that was found


@dataclass(frozen=True, repr=False)
class Trends:
    by: str
    kind: Kind
    values: list[Any]
    positions: list[float] | None  # where the values lie on a scale: their documents' mean year or number
    documents: list[int]
    topics: list[TopicTrend]
    findings: list[str]
    notes: list[str]  # what was adjusted for, weighted by and left out

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def to_frame(self) -> pl.DataFrame:
        """A row for each topic and value."""
        rows = [
            {"topic": topic.id, "name": topic.name, "value": value, "documents": self.documents[place]}
            | {name: getattr(topic, name)[place] for name in ("share", "low", "high", "elsewhere", "q")}
            | ({f"slope_{name}": own for name, own in asdict(topic.slope).items()} if topic.slope else {})
            for topic in self.topics
            for place, value in enumerate(self.values)
        ]
        return pl.DataFrame(rows).rename({"slope_change": "slope"}, strict=False)

    def to_csv(self, path: str | PathLike[str]) -> None:
        path = Path(path).expanduser()
        path.parent.mkdir(parents=True, exist_ok=True)
        write_csv(self.to_frame(), path)

    def plot(self, path: str | PathLike[str] | None = None) -> "Figure":
        """Draw a panel for each topic, and write them to a PNG or SVG `path`."""
        from topicgrove.views.trends.plot import plot_trends

        return plot_trends(self, None if path is None else Path(path).expanduser())

    def to_text(self, width: int = 100) -> str:
        findings = self.findings[:_FINDINGS_SHOWN]
        if more := len(self.findings) - len(findings):
            findings.append(f"{more:,} more findings are in the JSON, and every test is in the CSV.")
        told = [textwrap.fill(line, width, subsequent_indent="  ") for line in (*findings, *self.notes)]
        return "\n".join([f"Share of each topic by {self.by}, in percent", *self._table(width), "", *told])

    def __repr__(self) -> str:
        return self.to_text()

    def _table(self, width: int) -> list[str]:
        """Values that do not fit beside one another go on in a further table below."""
        names = ["", "documents", *(_shortened(f"{topic.id} {topic.name}", _NAME_WIDTH) for topic in self.topics)]
        names = [name.ljust(max(map(len, names))) for name in names]
        tables: list[list[str]] = []
        for place, value in enumerate(self.values):
            cells = [_shortened(str(value), _LABEL_WIDTH), f"{self.documents[place]:,}"]
            cells += [f"{100 * topic.share[place]:.1f}" for topic in self.topics]
            size = max(map(len, cells)) + 2
            if not tables or len(tables[-1][0]) + size > width:
                tables.append(names)
            tables[-1] = [line + cell.rjust(size) for line, cell in zip(tables[-1], cells, strict=True)]
        return [line for table in tables for line in ("", *table)]


def _shortened(text: str, width: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else text[: width - 1] + "…"
