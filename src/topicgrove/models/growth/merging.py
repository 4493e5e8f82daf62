"""The start for a collection that has grown: its tree as it was, deeper and broader where the newcomers need it."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from scipy.cluster import hierarchy

from topicgrove.models.growth.admission import FEWEST, admit
from topicgrove.models.growth.grafting import Grafter
from topicgrove.models.growth.kinship import Kinship
from topicgrove.models.growth.nodes import Clusterer, Node
from topicgrove.models.start.shape import suited_levels

# A leaf is divided when newcomers have made it so many times as large as it was and as the usual leaf should be.
SWOLLEN, CROWDED = 1.25, 2.0
# Or, however slowly it grew, so many times the usual leaf.
OVERCROWDED = 6.0
# Leaves that are this much akin are one subject, cut in two only to fill a level.
TWINS = 0.9
# When a collection outgrows its depth, a topic with so many leaves gets them in groups of about so many.
WIDE, GROUP = 6, 3


def merged(tree: Node, n_base: int, new_rows: np.ndarray, clusterer: Clusterer) -> Node:
    """Grow `tree`, which holds a sample of `n_base` documents, to hold the new rows, none of which is empty."""
    if not len(new_rows):
        return tree
    # Someone who asked for a coarse or a fine tree gets new branches of the same grain.
    grain = len(list(tree.leaves())) / suited_levels(None, n_base, flat=clusterer.flat)[-1]
    whole = _levels(n_base + len(new_rows), grain, clusterer.flat)
    had_height = tree.height
    height = 1 if clusterer.flat else max(had_height, len(whole) + 1)
    newcomers = clusterer.tree(new_rows, _levels(len(new_rows), grain, clusterer.flat))

    weights = np.zeros(clusterer.counts.n_rows)
    weights[tree.rows], weights[newcomers.rows] = n_base / len(tree.rows), len(new_rows) / len(newcomers.rows)
    kinship = Kinship(clusterer.counts, np.flatnonzero(weights))
    grafter = Grafter(tree, kinship, weights)
    before = {leaf: grafter.size(leaf) for leaf in tree.leaves()}

    # Judged while the branches are whole: what admission leaves of one would not show where it belongs.
    hosts = grafter.hosts(newcomers.children)
    admit(tree, newcomers, kinship)
    usual = weights.sum() / whole[-1]
    for leaf, had in before.items():
        size = grafter.size(leaf)
        if size > had and size >= min(max(SWOLLEN * had, CROWDED * usual), OVERCROWDED * usual):
            leaf.children = clusterer.tree(np.sort(leaf.own), [round(size / usual)]).children
            leaf.own = leaf.own[:0]
            _without_twins(leaf, kinship)
    for host in dict.fromkeys(hosts.values()):
        guests = Node([part for it in newcomers.children if hosts.get(it) is host for part in it.children or [it]])
        if _without_twins(guests, kinship):
            grafter.graft(guests.children, host)
    if strangers := _without_twins(Node([it for it in newcomers.children if it not in hosts]), kinship):
        grafter.graft(grafter.gathered(strangers), tree.pruned())
    if len(whole) > had_height:
        for topic in tree.pruned().children:
            _deepen(topic, kinship)
    tree.pruned().limit(height)
    return tree


def _levels(n_documents: int, grain: float, flat: bool) -> Sequence[int]:
    *upper, leaves = suited_levels(None, n_documents, flat=flat)
    leaves = int(np.clip(round(leaves * grain), 1, max(n_documents // FEWEST, 1)))
    return [*(size for size in upper if 2 * size <= leaves), leaves]


def _deepen(node: Node, kinship: Kinship) -> None:
    """Put a level between a topic and its leaves, where they are many."""
    if node.height > 1:
        for child in node.children:
            _deepen(child, kinship)
    elif len(node.children) >= WIDE:
        merges = hierarchy.ward(kinship.directions(node.children))
        labels = hierarchy.fcluster(merges, round(len(node.children) / GROUP), "maxclust")
        node.children = [Node(list(compress(node.children, labels == label))) for label in np.unique(labels)]


def _without_twins(node: Node, kinship: Kinship) -> list[Node]:
    """Join the twins among the leaves under the node, and return its children."""
    inner = [child for child in node.children if child.children]
    leaves = [child for child in node.children if not child.children]
    for child in inner:
        _without_twins(child, kinship)
    if len(leaves) > 1:
        node.children = inner + kinship.joined(leaves, lambda _: TWINS, lambda twins: Node(own=Node(twins).rows))
    return node.pruned().children
