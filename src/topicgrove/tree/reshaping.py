"""What a log of edits does to the structure of a fitted tree.

Every topic that there ever was has a plot: the shares and the documents that are its own and no child's. Most edits
only hand plots to other topics, so they move no document against its neighbours, and counts add up exactly.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from topicgrove.tree.edits import Edit, Hide, Key, Merge, Move, Refile, Regroup, Rename, Split
from topicgrove.tree.topic_tree import TopicTree


@dataclass(frozen=True)
class Division:
    """What lies in the plots `pooled` is dealt out again, to the plots `parts`."""

    pooled: list[int]
    parts: list[int]
    examples: list[list[Key]]  # of each part


@dataclass(frozen=True)
class Transfer:
    document: Key
    plot: int


class Reshaping:
    def __init__(self, fitted: TopicTree, edits: Iterable[Edit]) -> None:
        self.parents = {topic.id: topic.parent for topic in fitted}  # of the topics that there are now
        self.plots = dict(fitted.positions)
        self.owners: list[str | None] = list(self.parents)  # of each plot; None for one that is hidden at the top
        self.steps: list[Division | Transfer] = []  # those that depend on the documents, in order
        self.lapsed = [edit for edit in edits if not self._apply(edit)]

    def lineage(self, topic: str | None) -> Iterator[str]:
        """From the topic up to the top."""
        while topic is not None:
            yield topic
            topic = self.parents[topic]

    def children(self, parent: str | None) -> list[str]:
        return [topic for topic, own in self.parents.items() if own == parent]

    def _apply(self, edit: Edit) -> bool:
        """Whether it could be done. A refit may have ended a topic that it names."""
        topic = edit.topic
        if topic not in self.parents:
            return False
        match edit:
            case Rename():
                pass
            case Merge(others=others):
                living = [other for other in others if other in self.parents and other not in self.lineage(topic)]
                for other in living:
                    self._absorb(other, topic)
                return bool(living)
            case Move(parent=parent):
                if parent is not None and (parent not in self.parents or topic in self.lineage(parent)):
                    return False
                self.parents[topic] = parent
            case Hide():
                if self.children(None) == [topic]:
                    return False
                self._collapse(topic)
                self._absorb(topic, self.parents[topic])
            case Regroup(children=groups):
                for sibling, children in groups.items():
                    self._found(sibling, self.parents[topic])
                    self.parents |= {child: sibling for child in children if self.parents.get(child) == topic}
            case Split(examples=examples):
                # The user's division stands, even where a refit has since given the leaf children.
                self._collapse(topic)
                pooled = [plot for plot, owner in enumerate(self.owners) if owner == topic]
                for sibling in list(examples)[1:]:
                    self._found(sibling, self.parents[topic])
                self.steps.append(Division(pooled, [self.plots[part] for part in examples], list(examples.values())))
            case Refile(document=document):
                self.steps.append(Transfer(document, self.plots[topic]))
        return True

    def _found(self, topic: str, parent: str | None) -> None:
        self.parents[topic], self.plots[topic] = parent, len(self.owners)
        self.owners.append(topic)

    def _absorb(self, topic: str, heir: str | None) -> None:
        self.parents |= dict.fromkeys(self.children(topic), heir)
        self.owners = [heir if owner == topic else owner for owner in self.owners]
        del self.parents[topic]

    def _collapse(self, topic: str) -> None:
        while children := self.children(topic):
            self._absorb(children[0], topic)
