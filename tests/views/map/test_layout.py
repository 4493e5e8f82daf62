from dataclasses import replace
from itertools import combinations, pairwise, permutations

import numpy as np
import pytest
from matplotlib.path import Path

from topicgrove.tree.topic_tree import Topic, TopicTree
from topicgrove.views.map import layout
from topicgrove.views.map.layout import COAST, lay_out
from topicgrove.views.map.likeness import spectrum


def tree_of(*families, words=None):
    """A list stands for a topic with these children, and a number for a leaf of so many documents."""
    rng, topics = np.random.default_rng(0), []

    def size(node):
        return sum(map(size, node)) if isinstance(node, list) else int(node)

    queue = [(None, 1, node) for node in families]
    for number, (parent, level, node) in enumerate(queue, 1):
        own = words(number) if words else rng.integers(0, 400, 20)
        topics.append(
            Topic(f"t{number}", parent, level, "", size(node), size(node), {f"w{w}": 0.05 for w in own}, {}, {}, [], 0)
        )
        queue += [(f"t{number}", level + 1, child) for child in (node if isinstance(node, list) else [])]
    return TopicTree(tuple(topics))


def area(polygon):
    return sum((a.conjugate() * b).imag for a, b in pairwise([*polygon, polygon[0]])) / 2


def holds(polygon, points):
    return Path([(corner.real, corner.imag) for corner in polygon]).contains_points(points)


SIZES = np.random.default_rng(1).integers(10, 200, 200).tolist()
TREES = {
    "one topic": tree_of(7),
    "two": tree_of(1, 9),
    "flat": tree_of(*SIZES),
    "uneven depth": tree_of(40, [[3, [5, 6, 7]], 30], [[[12]]], [9, 9, 9, 9]),
    "three levels": tree_of(*np.reshape(SIZES, (10, 5, 4)).tolist()),
    "all alike": tree_of(*[5] * 25, words=lambda _: range(10)),
    "without words": tree_of(4, [1, 2, 3], 8, words=lambda _: []),
}


@pytest.mark.parametrize("tree", TREES.values(), ids=TREES)
def test_regions_tile_their_parents_with_areas_that_follow_their_documents(tree):
    polygons = {region.topic.id: region.polygon for region in lay_out(tree)}
    points = np.random.default_rng(0).uniform(-500, 500, (2000, 2))
    for parent in [None, *(topic for topic in tree if tree.children(topic))]:
        whole, children = polygons[parent.id] if parent else COAST, tree.children(parent)
        sizes = np.array([child.documents for child in children])
        assert [area(polygons[child.id]) / area(whole) for child in children] == pytest.approx(
            sizes / sizes.sum(), 0.01
        )
        assert np.array_equal(sum(holds(polygons[child.id], points) for child in children), holds(whole, points))


def test_a_tiny_or_empty_topic_beside_a_huge_one_keeps_a_region():
    areas = sorted(area(region.polygon) / area(COAST) for region in lay_out(tree_of(1_000_000, 1, 0)))
    assert areas[0] > 0.005 and areas[2] > 0.98


def test_the_same_tree_gives_the_same_map():
    first = lay_out(TREES["three levels"])
    layout._regions.cache_clear()
    assert lay_out(TREES["three levels"]) == first


def test_a_new_name_moves_no_region_but_a_new_size_does():
    one, other = tree_of(10, 30)
    regions, renamed, grown = (
        lay_out(TopicTree((replace(one, **change), other))) for change in ({}, {"name": "New"}, {"documents": 90})
    )
    assert [region.polygon for region in renamed] == [region.polygon for region in regions]
    assert {region.topic.name for region in renamed} == {"New", ""}
    assert {r.topic.id: area(r.polygon) / area(COAST) for r in grown} == pytest.approx({"t1": 0.75, "t2": 0.25}, 0.01)


def test_each_branch_has_its_own_hue():
    tree = TREES["three levels"]
    pairs = {(tree.lineage(region.topic)[0].id, region.hue) for region in lay_out(tree)}
    assert len(pairs) == len({hue for _, hue in pairs}) == 10


def test_topics_that_share_words_are_listed_together_and_share_a_border():
    # t1 and t7 have half of their words in common, as do t2 and t8, and so on.
    regions = lay_out(
        tree_of(*[10] * 12, words=lambda n: [*range(n % 6 * 10, n % 6 * 10 + 10), *(f"{n}{c}" for c in "abcdefghij")])
    )
    for (first, a), (second, b) in combinations(enumerate(regions), 2):
        if int(a.topic.id[1:]) % 6 == int(b.topic.id[1:]) % 6:
            assert second - first == 1
            assert sum(abs(p - q) < 1e-6 for p in a.polygon for q in b.polygon) == 2


@pytest.mark.parametrize("seed", range(5))
def test_the_spectrum_is_nearly_the_shortest_path(seed):
    roots = np.sqrt(np.random.default_rng(seed).dirichlet(np.ones(4), 7))

    def length(order):
        return np.linalg.norm(np.diff(roots[list(order)], axis=0), axis=1).sum()

    order = spectrum(roots @ roots.T)
    assert sorted(order) == list(range(7))
    assert length(order) <= 1.1 * min(map(length, permutations(range(7))))
