"""A tree of clusters that can be cut and grafted, and its way to and from a `Start`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

import numpy as np

from topicgrove.models.start.shape import suited_levels
from topicgrove.models.start.tree import MOST_DOCUMENTS, Space, Start, graph_start, stacked_levels
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.workers import Workers

if TYPE_CHECKING:
    from topicgrove.models.base import TopicModel

NO_ROWS = np.zeros(0, np.int64)


@dataclass(eq=False)
class Node:
    """A leaf has documents of its own, and any other node has children instead."""

    children: list["Node"] = field(default_factory=list)
    own: np.ndarray = field(default_factory=NO_ROWS.copy)  # rows of the counts

    @classmethod
    def of(cls, parents: np.ndarray, rows: np.ndarray, homes: np.ndarray) -> Self:
        """The root above these topics. Rows whose home is no leaf, and topics without rows, are left out."""
        nodes = [cls() for _ in range(len(parents) + 1)]
        for topic, parent in enumerate(parents):
            nodes[parent].children.append(nodes[topic])
        order = np.argsort(homes, kind="stable")
        bounds = np.searchsorted(homes[order], np.arange(len(parents) + 1))
        for topic, node in enumerate(nodes[:-1]):
            if not node.children:
                node.own = rows[order[bounds[topic] : bounds[topic + 1]]]
        return nodes[-1].pruned()

    @property
    def rows(self) -> np.ndarray:
        return np.concatenate([leaf.own for leaf in self.leaves()])

    @property
    def height(self) -> int:
        return max((child.height + 1 for child in self.children), default=0)

    @property
    def n_leaves(self) -> int:
        return len(list(self.leaves()))

    def leaves(self) -> Iterator["Node"]:
        if not self.children:
            yield self
        for child in self.children:
            yield from child.leaves()

    def pruned(self) -> Self:
        """Drop whatever holds no document, and let a node that is an only child give way to its content."""
        self.children = [child for child in self.children if child.pruned().children or len(child.own)]
        for child in self.children:
            if len(child.children) == 1:
                child.own, child.children = child.children[0].own, child.children[0].children
        return self

    def limit(self, height: int) -> None:
        """Lower the tree to this height: leaves that lie too deep become siblings of what lay above them."""
        if height == 1:
            self.children = [leaf for child in self.children for leaf in child.leaves()]
        for child in self.children:
            if child.children:
                child.limit(height - 1)

    def start(self) -> Start:
        """A leaf that lies higher than the others is repeated down to their level."""
        levels, nodes = [], [self]
        for _ in range(self.height):
            nodes = [below for node in nodes for below in node.children or [node]]
            levels.append(np.repeat(np.arange(len(nodes)), [len(node.rows) for node in nodes]))
        order = np.argsort(self.rows)
        return stacked_levels([level[order] for level in levels], self.rows[order])


@dataclass(frozen=True)
class Clusterer:
    """The graph start, on some of the rows."""

    counts: ShardedMatrix
    flat: bool
    seed: int
    workers: Workers
    space: Space | None = None

    @classmethod
    def of(cls, model: "TopicModel", counts: ShardedMatrix, space: Space | None = None) -> Self:
        return cls(counts, not model.is_tree, model.seed(), Workers.of(model.n_jobs), space)

    def tree(self, rows: np.ndarray, levels: Sequence[int]) -> Node:
        """The rows cannot be empty ones. Of very many, the tree holds a sample."""
        rows = self.sample(rows, MOST_DOCUMENTS)
        if levels[-1] == 1 or len(rows) == 1:
            return Node([Node(own=rows)])
        some = ShardedMatrix.of(self.counts.take(rows))
        space = self.space
        within = None if space is None else lambda own, rng: space(rows[own], rng)
        start = graph_start(some, levels, self.seed, self.workers, even=self.flat, space=within)
        return Node.of(start.parents, rows[start.rows], start.leaves)

    def part(self, rows: np.ndarray, levels: Sequence[int]) -> Node:
        """A tree of at most so many topics at each level, which need not grow from one level to the next."""
        return self.tree(rows, suited_levels(sorted(set(levels)), len(rows), flat=self.flat))

    def sample(self, rows: np.ndarray, most: int) -> np.ndarray:
        if len(rows) <= most:
            return rows
        return np.sort(np.random.default_rng([self.seed, len(rows)]).choice(rows, most, replace=False))
