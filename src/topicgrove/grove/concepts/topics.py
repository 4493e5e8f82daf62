"""Clusters of the hyperbolic space, set beside the grove's topics.

A term belongs to topics as the documents that give evidence of it do. A cluster is matched with the topic of its own
level with which it has the highest F1 over those terms.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.metrics import adjusted_mutual_info_score

from topicgrove.errors import InputError
from topicgrove.taxonomy.counts import positions
from topicgrove.taxonomy.hyperbolic.clusters import cluster_tree

if TYPE_CHECKING:
    from topicgrove.grove.concepts.taxonomy import Taxonomy

_SHOWN_TERMS = 10


@dataclass(frozen=True)
class EmbeddedTopics:
    clusters: pl.DataFrame  # id, parent, level, name, size, terms; and the matched topic, topic_name, share and f1
    agreement: list[float]  # at each level, the adjusted mutual information of the terms' clusters and main topics


def embedded_topics(taxonomy: "Taxonomy", depth: int) -> EmbeddedTopics:
    if depth < 1:
        raise InputError(f"Ask for 1 or more levels, not {depth}.")
    space, tree = taxonomy.space, taxonomy.grove.tree
    levels = tree.level_sizes[:depth]
    clusters = cluster_tree(space, levels)
    rows, agreement = [], []
    for level in range(1, len(levels) + 1):
        term_topic = _term_topic(taxonomy, level)
        topic_sizes, labels = term_topic.sum(axis=0), np.zeros(len(space.terms), int)
        for place, cluster in enumerate(clusters):
            if cluster.level == level:
                labels[cluster.rows] = place
                shared = term_topic[cluster.rows].sum(axis=0)
                f1 = 2 * shared / (topic_sizes + len(cluster.rows))
                topic = tree.topics[f1.argmax()]
                terms = [space.terms[row] for row in cluster.rows[:_SHOWN_TERMS]]
                parent = f"c{cluster.parent + 1}" if cluster.parent >= 0 else None
                own = f"c{place + 1}", parent, level, terms[0], len(cluster.rows), terms
                rows.append((*own, topic.id, topic.name, shared[f1.argmax()] / len(cluster.rows), f1.max()))
        placed = np.diff(term_topic.indptr) > 0
        agreement.append(float(adjusted_mutual_info_score(term_topic.argmax(axis=1)[placed], labels[placed])))
    columns = ["id", "parent", "level", "name", "size", "terms", "topic", "topic_name", "share", "f1"]
    frame = pl.DataFrame(rows, columns, schema_overrides={"parent": pl.String}, orient="row")
    return EmbeddedTopics(frame, agreement)


def _term_topic(taxonomy: "Taxonomy", level: int) -> sparse.csr_array:
    """Each term's shares of the level's topics, in the tree's order. A home that ends higher up stands for itself."""
    tree, mentions = taxonomy.grove.tree, taxonomy.mentions.filter(pl.col("home") >= 0)
    lifted = np.array([tree.positions[tree.lineage(topic)[:level][-1].id] for topic in tree])
    rows = positions(mentions["term"], pl.Series(taxonomy.space.terms))
    entries = 1 / np.bincount(rows)[rows], (rows, lifted[mentions["home"].to_numpy()])
    return sparse.csr_array(entries, shape=(len(taxonomy.space.terms), len(tree)))
