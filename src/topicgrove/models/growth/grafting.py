"""Where a branch of new documents joins a tree: inside a topic that it belongs to, or beside them all."""

from dataclasses import dataclass

import numpy as np

from topicgrove.models.growth.kinship import Kinship
from topicgrove.models.growth.nodes import Node

# Kinships, read off trees of posts, news and encyclopedias: of a topic with a fresh sample of its subject, and of a
# subtopic with the rest of its parent.
SAME = 0.7
RELATED = 0.35
# A branch with less than this part of the mean size of a level's topics does not stand among them.
SLIGHT = 0.1


@dataclass(frozen=True)
class Grafter:
    kinship: Kinship
    weights: np.ndarray  # for each row of the counts, the documents that it stands for

    def size(self, node: Node) -> float:
        return float(self.weights[node.rows].sum())

    def graft(self, branches: list[Node], parent: Node) -> None:
        """Put each branch somewhere under `parent`. They are compared with what was there, not with each other."""
        if not parent.children:
            parent.children, parent.own = [Node(own=parent.own), *branches], parent.own[:0]
            return
        hosts = list(parent.children)
        sizes, kin = [self.size(host) for host in hosts], self._kin(branches, hosts)
        guests: dict[int, list[Node]] = {}
        for branch, own in zip(branches, kin, strict=True):
            best, size = int(own.argmax()), self.size(branch)
            # A branch never enters a smaller topic than itself, whose words it would drown, unless they are the same.
            fits = (own[best] >= RELATED and size <= sizes[best]) or size < SLIGHT * np.mean(sizes)
            if own[best] >= SAME:
                guests.setdefault(best, []).extend(branch.children or [branch])
            elif fits and hosts[best].children:
                guests.setdefault(best, []).append(branch)
            else:
                parent.children.append(branch)
        for host, own_guests in guests.items():
            self.graft(own_guests, hosts[host])

    def _kin(self, branches: list[Node], hosts: list[Node]) -> np.ndarray:
        return self.kinship.directions(branches) @ self.kinship.directions(hosts).T
