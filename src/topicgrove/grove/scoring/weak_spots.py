"""Where to look first: the topics and edges that do worst for their level, in plain words."""

from dataclasses import dataclass
from itertools import combinations

import polars as pl

from topicgrove.tree.topic_tree import Topic, TopicTree

NAMED = 5  # of each kind
TWIN_SHARE = 0.7  # siblings with so much of their top words in common read as one topic
UNSTABLE = 0.5  # below this F1, most of a topic's documents go other ways with another seed


@dataclass(frozen=True)
class WeakSpot:
    kind: str  # "topic", "edge", "twins" or "unstable"
    topics: list[str]  # their ids; of an edge, the parent's and the child's
    text: str


def weak_spots(tree: TopicTree, topics: pl.DataFrame, edges: pl.DataFrame) -> list[WeakSpot]:
    edges = edges.filter("main").join(
        topics.select("nearest_parent", "nearest_embed_sim", child="id"), "child", maintain_order="left"
    )
    return [
        *(_incoherent(tree, row) for row in _worst(topics, "npmi")),
        *(_loose(tree, row) for row in _worst(edges, "embed_sim")),
        *_twins(tree),
        *_unstable(tree, topics),
    ]


def _worst(scores: pl.DataFrame, measure: str) -> list[dict]:
    """The rows furthest below their level's median, as broad topics score lower than narrow ones."""
    scores = scores.with_columns(usual=pl.col(measure).median().over("level"))
    below = scores.filter(pl.col(measure).round(2) < pl.col("usual").round(2))
    return below.sort(pl.col(measure) - pl.col("usual"), maintain_order=True).head(NAMED).to_dicts()


def _incoherent(tree: TopicTree, row: dict) -> WeakSpot:
    topic = tree[row["id"]]
    how = "no more than by chance" if row["npmi"] <= 0 else "less than most"
    return WeakSpot(
        "topic",
        [topic.id],
        f"{_named(topic)}: its words occur together {how} (NPMI {row['npmi']:.2f}; {row['usual']:.2f} is usual at "
        f"level {topic.level}): {', '.join(topic.top_words())}.",
    )


def _loose(tree: TopicTree, row: dict) -> WeakSpot:
    parent, child, nearest = (tree[row[column]] for column in ("parent", "child", "nearest_parent"))
    other = f"It is nearer to {_named(nearest)} ({row['nearest_embed_sim']:.2f})."
    return WeakSpot(
        "edge",
        [parent.id, child.id],
        f"{_named(child)} is less like its parent {_named(parent)} than most (EmbedSim {row['embed_sim']:.2f}; "
        f"{row['usual']:.2f} is usual). {'No other parent suits it better.' if nearest is parent else other}",
    )


def _twins(tree: TopicTree) -> list[WeakSpot]:
    found = []
    for parent in (None, *tree):
        for (one, words), (other, others) in combinations([(t, set(t.top_words())) for t in tree.children(parent)], 2):
            shared, most = len(words & others), max(len(words), len(others), 1)
            if shared / most >= TWIN_SHARE:
                text = f"{_named(one)} and {_named(other)} have {shared} of their {most} top words in common."
                found.append((shared / most, WeakSpot("twins", [one.id, other.id], text)))
    return [spot for _, spot in sorted(found, key=lambda item: -item[0])[:NAMED]]


def _unstable(tree: TopicTree, topics: pl.DataFrame) -> list[WeakSpot]:
    if "recurrence" not in topics:
        return []
    rows = topics.filter(pl.col("recurrence") < UNSTABLE).sort("level", "recurrence", maintain_order=True).head(NAMED)
    return [
        WeakSpot("unstable", [id], f"{_named(tree[id])}: other seeds group its documents differently (F1 {f1:.2f}).")
        for id, f1 in rows.select("id", "recurrence").iter_rows()
    ]


def _named(topic: Topic) -> str:
    return f"{topic.id} “{topic.name}”"
