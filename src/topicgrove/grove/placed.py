"""Documents with their homes and shares, as tables. Stored and new documents are told of in the same way."""

from dataclasses import dataclass

import polars as pl

from topicgrove.grove.placing import Placement
from topicgrove.tree.topic_tree import TopicTree


@dataclass(frozen=True)
class Placed:
    keys: pl.DataFrame  # the columns that say which document, or passage, each row is
    placement: Placement
    tree: TopicTree

    def homes(self) -> pl.DataFrame:
        """The keys, with the `path` of each home and its last topic's name, `home`; both empty where there is none."""
        paths = [self.tree.path(topic) for topic in self.tree]
        ends = pl.DataFrame({"path": ["", *paths], "home": ["", *(topic.name for topic in self.tree)]})
        return self.keys.hstack(ends[self.placement.homes + 1])

    def shares(self, level: int | None = None) -> pl.DataFrame:
        """The keys, with a column of shares for each topic of the level, or of all levels."""
        topics = list(self.tree) if level is None else self.tree.level(level)
        columns = [self.tree.positions[topic.id] for topic in topics]
        values = self.placement.shares.csr()[:, columns].toarray()
        return self.keys.hstack(pl.DataFrame(values, [topic.id for topic in topics], orient="row"))
