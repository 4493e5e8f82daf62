"""The start for a collection that has grown: its tree as it was, deeper and broader where the newcomers need it."""

from collections.abc import Iterator, Sequence

import numpy as np

from topicgrove.models.growth.admission import FEWEST, admit
from topicgrove.models.growth.grafting import Grafter
from topicgrove.models.growth.kinship import Kinship
from topicgrove.models.growth.nodes import Clusterer, Node
from topicgrove.models.growth.shaping import deepen, narrow, thin, without_twins
from topicgrove.models.start.shape import suited_levels

# A leaf is divided when newcomers have made it so many times as large as it was and as the usual leaf should be.
SWOLLEN, CROWDED = 1.25, 2.0
# Or, however slowly it grew, so many times the usual leaf.
OVERCROWDED = 6.0
# Additions widen the top level to so many topics, which with a summary still fit a terminal's 24 lines.
WIDEST = 20


def merged(tree: Node, n_base: int, new_rows: np.ndarray, clusterer: Clusterer) -> Node:
    """Grow `tree`, which holds a sample of `n_base` documents, to hold the new rows, none of which is empty."""
    if not len(new_rows):
        return tree
    # Someone who asked for a coarse or a fine tree gets new branches of the same grain.
    grain = tree.n_leaves / suited_levels(None, n_base, flat=clusterer.flat)[-1]
    whole = _levels(n_base + len(new_rows), grain, clusterer.flat)
    newcomers = clusterer.tree(new_rows, _levels(len(new_rows), grain, clusterer.flat))

    weights = np.zeros(clusterer.counts.n_rows)
    weights[tree.rows], weights[newcomers.rows] = n_base / len(tree.rows), len(new_rows) / len(newcomers.rows)
    kinship = Kinship(clusterer.counts, np.flatnonzero(weights))
    height, width = max(tree.height, len(whole)), max(len(tree.children), whole[0], WIDEST)
    for topic in tree.children if height > tree.height else ():
        deepen(topic, kinship)
    grafter = Grafter(tree.pruned(), kinship, weights)
    before = {leaf: weights[kinship.distinct(leaf.own)].sum() for leaf in tree.leaves()}

    # Judged while the branches are whole: what admission leaves of one would not show where it belongs.
    hosts = grafter.hosts(newcomers.children)
    admit(tree, newcomers, kinship)
    usual = weights.sum() / whole[-1]
    for leaf, had in before.items():
        size = weights[kinship.distinct(leaf.own)].sum()  # copies of a text are nothing to divide a leaf by
        if size > had and size >= min(max(SWOLLEN * had, CROWDED * usual), OVERCROWDED * usual):
            leaf.children = clusterer.tree(np.sort(leaf.own), [round(size / usual)]).children
            leaf.own = leaf.own[:0]
            without_twins(leaf, kinship)

    # The unfamiliar get the leaves that a build of the whole would have more. With as many as in a tree of their own
    # they would outnumber the base's topics, and the grain would get finer with every addition.
    is_new = np.zeros(len(weights), bool)
    is_new[newcomers.rows] = True
    leaf_size = np.clip(weights[is_new].sum() / max(whole[-1] - tree.n_leaves, 1), usual, CROWDED * usual)
    _graft(newcomers, hosts, tree, grafter, kinship)
    for topic in tree.pruned().children:
        _gather(topic, is_new, grafter)
    for branch, level in _new_branches(tree.pruned(), is_new):
        thin(branch, height - level, leaf_size / weights[branch.rows[0]], kinship)
    if not clusterer.flat:
        narrow(tree.pruned(), width, kinship)
    # What is crowded, or new within an old topic, may go one level below what suits the whole.
    tree.pruned().limit(1 if clusterer.flat else max(height, len(whole) + 1))
    return tree


def _levels(n_documents: int, grain: float, flat: bool) -> Sequence[int]:
    *upper, leaves = suited_levels(None, n_documents, flat=flat)
    leaves = int(np.clip(round(leaves * grain), 1, max(n_documents // FEWEST, 1)))
    return [*(size for size in upper if 2 * size <= leaves), leaves]


def _graft(newcomers: Node, hosts: dict[Node, Node], tree: Node, grafter: Grafter, kinship: Kinship) -> None:
    for host in dict.fromkeys(hosts.values()):
        guests = Node([part for it in newcomers.children if hosts.get(it) is host for part in it.children or [it]])
        if without_twins(guests, kinship):
            grafter.graft(guests.children, host)
    if strangers := without_twins(Node([it for it in newcomers.children if it not in hosts]), kinship):
        grafter.graft(grafter.gathered(strangers), tree.pruned())


def _gather(topic: Node, is_new: np.ndarray, grafter: Grafter) -> None:
    """A new subject within an old topic comes in pieces. Related ones get one head."""
    new = [child for child in topic.children if is_new[child.rows].all()]
    if old := [child for child in topic.children if child not in new]:
        topic.children = old + (grafter.gathered(new) if new else [])
    for child in old:
        _gather(child, is_new, grafter)


def _new_branches(node: Node, is_new: np.ndarray, level: int = 1) -> Iterator[tuple[Node, int]]:
    """The largest branches that hold only such rows, each with its level."""
    for child in node.children:
        if is_new[child.rows].all():
            yield child, level
        else:
            yield from _new_branches(child, is_new, level + 1)
