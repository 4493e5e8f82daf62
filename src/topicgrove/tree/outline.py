"""A tree as lines of text."""

from collections.abc import Iterator

from topicgrove.tree.topic_tree import Topic, TopicTree

WIDTH = 100


def outline(tree: TopicTree, under: Topic | None = None, depth: int | None = None, width: int = WIDTH) -> str:
    """A line for each topic under `under`, `depth` levels down: its id, name, documents and as many words as fit."""
    rows = list(_rows(tree, under, depth or len(tree), None))
    left = max((len(label) for label, _ in rows), default=0)
    lines = []
    for label, topic in rows:
        line = f"{label:{left}} {topic.documents:7,}  "
        words = topic.top_words()
        while words and len(line + ", ".join(words)) > width:
            words.pop()
        lines.append((line + ", ".join(words)).rstrip())
    return "\n".join(lines)


def _rows(tree: TopicTree, parent: Topic | None, depth: int, margin: str | None) -> Iterator[tuple[str, Topic]]:
    children = tree.children(parent) if depth else []
    for child in children:
        branch, below = ("└─ ", "   ") if child is children[-1] else ("├─ ", "│  ")
        yield f"{'' if margin is None else margin + branch}{child.id} {child.name}", child
        yield from _rows(tree, child, depth - 1, "" if margin is None else margin + below)
