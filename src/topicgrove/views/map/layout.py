"""A tree as nested regions: a Voronoi treemap. It depends on the tree alone."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from topicgrove.tree.topic_tree import Topic, TopicTree
from topicgrove.views.map.cells import divide
from topicgrove.views.map.likeness import profiles, spectrum
from topicgrove.views.map.polygons import Polygon, from_disc, measure
from topicgrove.views.map.sites import arrange

# A rounded shape about 1,000 units wide, which fills a window better than an ellipse does.
COAST: Polygon = [
    complex(500 * z.real, 440 * z.imag) / (abs(z.real) ** 2.6 + abs(z.imag) ** 2.6) ** (1 / 2.6)
    for z in np.exp(2j * np.pi * (np.arange(20) + 0.5) / 20).tolist()
]
# No region is smaller than this part of its siblings' mean, so that each can be seen and clicked.
LEAST_SIZE = 0.02
FIRST_HUE = 25


@dataclass(frozen=True)
class Region:
    topic: Topic
    polygon: Polygon
    hue: int  # of its top-level branch, in degrees of OKLCH


@dataclass(frozen=True)
class _Plan:
    """Equal for trees that differ in nothing that shapes the map, such as names."""

    tree: TopicTree = field(compare=False)
    key: tuple


def lay_out(tree: TopicTree) -> list[Region]:
    """A region for each topic, level by level, with siblings in spectrum order."""
    key = tuple((topic.id, topic.parent, topic.documents, *topic.words.items(), *topic.tags.items()) for topic in tree)
    return [Region(tree[region.topic.id], region.polygon, region.hue) for region in _regions(_Plan(tree, key))]


# A large tree takes most of a second, and renaming or undoing leads to a map that was already made.
@lru_cache(4)
def _regions(plan: _Plan) -> list[Region]:
    tree, terms = plan.tree, profiles(plan.tree)
    likeness = (terms @ terms.T).toarray().round(9)
    regions: list[Region] = []
    level = _family(tree, likeness, None, np.zeros(0, int), np.zeros(0, complex))
    while level:
        regions += level
        positions = np.array([tree.positions[region.topic.id] for region in level])
        centres = np.array([measure(region.polygon)[1] for region in level])
        parents = [region for region in level if tree.children(region.topic)]
        level = [child for parent in parents for child in _family(tree, likeness, parent, positions, centres)]
    return regions


def _family(
    tree: TopicTree, likeness: np.ndarray, parent: Region | None, others: np.ndarray, centres: np.ndarray
) -> list[Region]:
    """The regions of a parent's children. `others` are the topics of the parent's level, which lie at `centres`."""
    polygon = parent.polygon if parent else COAST
    own = np.array([tree.positions[child.id] for child in tree.children(parent.topic if parent else None)])
    own = own[spectrum(likeness[np.ix_(own, own)])]
    topics = [tree.topics[position] for position in own]
    ways = centres - measure(polygon)[1]
    pulls = (likeness[np.ix_(own, others)] ** 2 * (ways / np.maximum(np.abs(ways), 1e-3))).sum(axis=1)
    sites = from_disc(arrange(likeness[np.ix_(own, own)], pulls - pulls.mean()), polygon)
    sizes = np.array([topic.documents for topic in topics], float)
    cells = divide(polygon, sites, np.maximum(sizes, LEAST_SIZE * max(sizes.mean(), 1)))
    return [
        Region(topic, cell, parent.hue if parent else (FIRST_HUE + 360 * place // len(topics)) % 360)
        for place, (topic, cell) in enumerate(zip(topics, cells, strict=True))
    ]
