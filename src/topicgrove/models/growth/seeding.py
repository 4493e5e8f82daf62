"""The start for an outline: its topics take the documents that their seed words lead to, and the rest are clustered."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from scipy import sparse

from topicgrove.models.growth.kinship import Kinship
from topicgrove.models.growth.nodes import Clusterer, Node
from topicgrove.models.growth.sharing import shared_out
from topicgrove.models.start.clusters import membership
from topicgrove.models.start.shape import suited_levels
from topicgrove.tree.branches import Branches

# Seeds are matched against clusters, since most documents on a subject hold none of a few given words. A topic
# claims those that match it this well against its best; a lower bar let in subjects that share one of its words.
CLAIM = 0.25
FINER = 2
# In a cluster where a smaller part of the documents holds any seed word, only those that do are claimed.
WHOLE = 0.2
# A cluster that no other topic claims goes with the claimed ones if it is this much akin to them.
AKIN = 0.6
# An empty row, or one outside the sample of a large collection.
UNSEEN = -2


def claimed(matches: sparse.csr_array, parents: np.ndarray, clusterer: Clusterer) -> np.ndarray:
    """(rows,): the outline's topic that claims each, -1 for none, or UNSEEN. `matches` is (topics, rows)."""
    rows = np.flatnonzero(np.diff(clusterer.counts.indptr))
    n_clusters = FINER * suited_levels(None, len(rows), flat=False)[-1]
    clusters = [leaf.own for leaf in clusterer.tree(rows, [min(n_clusters, len(rows))]).leaves()]
    sizes = np.array([len(own) for own in clusters])
    by_row = matches[:, np.concatenate(clusters)].tocsc()
    means = membership(np.repeat(np.arange(len(clusters)), sizes), np.repeat(1 / sizes, sizes)).T
    mean, holding = (by_row @ means).toarray(), (by_row.sign() @ means).toarray()
    best = np.maximum(mean.max(axis=1, keepdims=True), 1e-30)
    claims, whole = mean >= CLAIM * best, holding >= WHOLE
    below = Branches(parents).lineage - sparse.eye_array(len(parents))
    akin = _akin(claims & whole, clusters, clusterer) & (claims.sum(axis=0) == below.T @ claims)
    claims, whole = claims | akin, whole | akin
    claims &= below @ claims == 0  # a subtopic's claim comes before its parent's

    homes, starts = np.full(clusterer.counts.n_rows, UNSEEN), np.cumsum(sizes) - sizes
    homes[np.concatenate(clusters)] = -1
    for cluster in np.flatnonzero(claims.any(axis=0)):
        own = by_row[:, starts[cluster] : starts[cluster] + sizes[cluster]].toarray()
        eligible = claims[:, [cluster]] & ((own > 0) | whole[:, [cluster]])
        worth = np.where(eligible, (own + mean[:, [cluster]]) / best, -1)
        homes[clusters[cluster]] = np.where(eligible.any(axis=0), worth.argmax(axis=0), -1)
    return homes


def _akin(claims: np.ndarray, clusters: list[np.ndarray], clusterer: Clusterer) -> np.ndarray:
    """(topics, clusters): whether the cluster is more of what the topic has claimed."""
    kinship = Kinship(clusterer.counts, np.concatenate(clusters))
    directions, akin = np.array([kinship.direction(rows) for rows in clusters]), np.zeros_like(claims)
    for topic in np.flatnonzero(claims.any(axis=1)):
        akin[topic] = directions @ kinship.direction(np.concatenate([*compress(clusters, claims[topic])])) >= AKIN
    return akin


def outlined(homes: np.ndarray, parents: np.ndarray, asked: Sequence[int] | None, clusterer: Clusterer) -> Node:
    """The outline's topics over their rows, with subtopics found in each, beside the topics found in the other rows."""
    nodes, branches = [Node() for _ in range(len(parents) + 1)], Branches(parents)
    for topic, parent in enumerate(parents):
        nodes[parent].children.append(nodes[topic])
    owners = np.unique(homes[homes != UNSEEN])
    groups, depths = [np.flatnonzero(homes == owner) for owner in owners], np.append(branches.levels, 0)[owners]

    levels = suited_levels(asked, int(np.count_nonzero(np.diff(clusterer.counts.indptr))), flat=clusterer.flat)
    levels += levels[-1:] * (depths.max() + (not clusterer.flat) - len(levels))
    # Down to its own level, a topic of the outline is one topic, however many groups lie under it.
    holds = branches.lineage[:, owners[owners >= 0]].sum(axis=1) > 0
    spare = [np.sum(depths > level) - np.sum(holds & (branches.levels == level + 1)) for level in range(len(levels))]
    parts = np.array(shared_out(np.add(levels, spare).tolist(), np.array([len(rows) for rows in groups]), depths))
    for owner, rows, depth, own in zip(owners, groups, depths, parts.T, strict=True):
        nodes[owner].children += clusterer.part(rows, own[depth:].tolist() or [1]).children
    return nodes[-1].pruned()
