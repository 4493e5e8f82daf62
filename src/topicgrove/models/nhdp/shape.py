"""The shape of the global tree. Nodes are numbered level by level, with siblings side by side."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse, special

from topicgrove.tree.branches import Branches

# The concentration of the global sticks over a node's children: the paper's α.
ALPHA = 5.0


@dataclass(frozen=True)
class Shape:
    parents: np.ndarray  # ascending, from -1 for the top level

    def __len__(self) -> int:
        return len(self.parents)

    @cached_property
    def child_starts(self) -> np.ndarray:
        """Node i's children run from entry i + 1 to entry i + 2; the top level begins at entry 0."""
        return np.searchsorted(self.parents, np.arange(-1, len(self) + 1)).astype(np.int64)

    @cached_property
    def lineage(self) -> sparse.csr_array:
        """(nodes, nodes): 1 at each node's own column and at its ancestors'."""
        return sparse.csr_array(Branches(self.parents).lineage.T, dtype=np.float64)

    def popularity(self, usage: np.ndarray) -> np.ndarray:
        """stick_i(u, α): each node's expected log weight among its siblings, which are taken by falling usage."""
        order = np.lexsort((-usage, self.parents))
        first, last = self.child_starts[self.parents + 1], self.child_starts[self.parents + 2] - 1
        used, so_far = usage[order], np.cumsum(usage[order])
        later = ALPHA + so_far[last] - so_far
        whole = special.digamma(1 + used + later)
        rest = special.digamma(later) - whole
        earlier = np.cumsum(rest) - rest
        result = np.empty(len(self))
        result[order] = special.digamma(1 + used) - whole + earlier - earlier[first]
        return result

    def with_ancestors(self, marked: np.ndarray) -> np.ndarray:
        return np.flatnonzero(marked @ self.lineage)

    def only(self, nodes: np.ndarray) -> "Shape":
        """The tree of these nodes, which ascend and include their ancestors."""
        parents = self.parents[nodes]
        return Shape(np.where(parents < 0, -1, np.searchsorted(nodes, parents)))
