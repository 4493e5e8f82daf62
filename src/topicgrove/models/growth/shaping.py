"""Giving a branch the depth and the number of leaves that suit the tree it is in."""

from itertools import chain

import numpy as np

from topicgrove.models.growth.kinship import Kinship
from topicgrove.models.growth.nodes import Node
from topicgrove.models.start.shape import MOST_AT_TOP

# Leaves that are this much akin are one subject, cut in two only to fill a level.
TWINS = 0.9
# And those that are less akin than this are different subjects, each worth a leaf however small.
DISTINCT = 0.15
# When a collection outgrows its depth, a topic with so many leaves gets them in groups of about so many.
WIDE, GROUP = 6, 3


def deepen(node: Node, kinship: Kinship) -> None:
    """Put a level between a topic and its leaves, where they are many."""
    if node.height > 1:
        for child in node.children:
            deepen(child, kinship)
    elif len(node.children) >= WIDE:
        node.children = _grouped(node.children, round(len(node.children) / GROUP), kinship)


def narrow(tree: Node, most: int, kinship: Kinship) -> None:
    """Give the smallest and most akin of the top-level topics heads in common, until there are at most so many."""
    if len(tree.children) > most:
        tree.children = _grouped(tree.children, most, kinship)


def thin(node: Node, height: int, leaf_rows: float, kinship: Kinship) -> None:
    """Bring a branch down to this height, and join related leaves until they have about `leaf_rows` each.

    Upper topics are the steadier ones, so those below them go, unless that leaves more children than fit on a screen.
    """
    if height > 1 and node.height > 1:
        if node.height > height:
            most_rows = MOST_AT_TOP ** (height - 1) * leaf_rows
            parts = (child.children if len(child.rows) > most_rows else [] for child in node.children)
            node.children = [part for child, own in zip(node.children, parts, strict=True) for part in own or [child]]
        for child in node.children:
            thin(child, height - 1, leaf_rows, kinship)
    elif node.children:
        subjects = kinship.joined(list(node.leaves()), lambda _: DISTINCT, Node)
        groups = (_grouped(list(it.leaves()), max(round(len(it.rows) / leaf_rows), 1), kinship) for it in subjects)
        node.children = [Node(own=group.rows) for group in chain.from_iterable(groups)]


def without_twins(node: Node, kinship: Kinship) -> list[Node]:
    """Join the twins among the leaves under the node, and return its children."""
    inner = [child for child in node.children if child.children]
    leaves = [child for child in node.children if not child.children]
    for child in inner:
        without_twins(child, kinship)
    if len(leaves) > 1:
        node.children = inner + kinship.joined(leaves, lambda _: TWINS, lambda twins: Node(own=Node(twins).rows))
    return node.pruned().children


def _grouped(nodes: list[Node], most: int, kinship: Kinship) -> list[Node]:
    """At most so many parents for the nodes, by Ward's linkage.

    Nodes weigh by their sizes, which SciPy's cannot do. Otherwise the large ones end in one group, beside a few strays.
    """
    directions, groups = kinship.directions(nodes), [[node] for node in nodes]
    kin, sizes = (directions @ directions.T).astype(float), np.array([len(node.rows) for node in nodes], float)
    np.fill_diagonal(kin, 1)
    while len(groups) > most:
        costs = (np.add.outer(kin.diagonal(), kin.diagonal()) - 2 * kin) / np.add.outer(1 / sizes, 1 / sizes)
        np.fill_diagonal(costs, np.inf)
        kept, gone = pair = sorted(divmod(int(costs.argmin()), len(groups)))
        kin[kept] = np.average(kin[pair], axis=0, weights=sizes[pair])
        kin[:, kept] = np.average(kin[:, pair], axis=1, weights=sizes[pair])
        groups[kept] += groups.pop(gone)
        sizes[kept] += sizes[gone]
        kin, sizes = np.delete(np.delete(kin, gone, 0), gone, 1), np.delete(sizes, gone)
    return [Node(group) for group in groups]
