"""From a fitted model and its placed documents to a tree of named topics."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from topicgrove.corpus.forgetting import FORGOTTEN
from topicgrove.corpus.vocabulary import TAG, WORD, Vocabulary
from topicgrove.grove.editing.table import TopicTable
from topicgrove.grove.placing import Placement
from topicgrove.models.ranking import top_terms
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.workers import Workers
from topicgrove.tree.branches import Branches
from topicgrove.tree.evidence import Evidence
from topicgrove.tree.naming import Candidates, name_topics
from topicgrove.tree.topic_tree import Topic, TopicTree

WORDS = 30
TAGS = 10
LEAST_TOKENS = 0.4
# Another parent is shown where at least this part of a topic's mass comes from it.
LEAST_PARENT_SHARE = 0.1
# Names are chosen among so many of the terms that mark a topic best.
NAME_CANDIDATES = 40
# How much better than a single word a phrase reads as a name.
PHRASE_APPEAL = 1.25


def lived_in(branches: Branches, homes: np.ndarray) -> tuple[np.ndarray, Branches]:
    """The model's topics that are some document's home or lie above one, in the tree's order, and their structure.

    An only child with all of its parent's documents would repeat the parent, so its own children take its place.
    """
    sizes = branches.members(homes).sum(axis=1)
    children = dict(branches.families)

    def lived_in_children(parent: int) -> list[int]:
        own = [topic for topic in children.get(parent, ()) if sizes[topic]]
        if parent >= 0 and len(own) == 1 and sizes[own[0]] == sizes[parent]:
            return lived_in_children(own[0])
        return sorted(own, key=lambda topic: -sizes[topic])

    order, parents = [-1], []
    for position, topic in enumerate(order, -1):  # grows as it is read: breadth first
        own = lived_in_children(topic)
        order += own
        parents += [position] * len(own)
    return np.array(order[1:], int), Branches(np.array(parents, int))


@dataclass(frozen=True)
class Terms:
    """The model's columns, as people read them."""

    shown: list[str]
    modalities: list[str]
    is_phrase: np.ndarray

    @classmethod
    def of(cls, vocabulary: Vocabulary, kept: np.ndarray) -> Self:
        terms = vocabulary.select("display", "modality", "parts")[kept]
        return cls(terms["display"].to_list(), terms["modality"].to_list(), terms["parts"].is_not_null().to_numpy())

    def columns(self, modality: str) -> np.ndarray:
        return np.flatnonzero((np.array(self.modalities) == modality) & (np.array(self.shown, object) != FORGOTTEN))


def describe_topics(
    model: TopicTable,
    components: np.ndarray,
    branches: Branches,
    terms: Terms,
    counts: ShardedMatrix,
    passages: Placement,
    documents: Placement,
    workers: Workers,
) -> TopicTree:
    ids = [f"t{number}" for number in range(1, len(components) + 1)]
    evidence = Evidence(branches.members(passages.homes).tocsc(), counts, workers)
    sizes, document_sizes = evidence.members.sum(axis=1), branches.members(documents.homes).sum(axis=1)
    candidates, marks = _candidates(evidence.prominence(), sizes, branches, terms)
    names, telling = name_topics(branches, candidates), evidence.telling(marks, passages.shares)
    words, tags = (
        _likeliest(model, components, terms.columns(modality), terms.shown, counts, passages.shares, n)
        for modality, n in ((WORD, WORDS), (TAG, TAGS))
    )
    others = _other_parents(model.links()[components][:, components], branches, passages.shares.column_totals)
    return TopicTree(
        tuple(
            Topic(
                id=ids[topic],
                parent=ids[parent] if parent >= 0 else None,
                level=int(branches.levels[topic]),
                name=names[topic] or ids[topic],
                documents=int(document_sizes[topic]),
                passages=int(sizes[topic]),
                words=words[topic],
                tags=tags[topic],
                other_parents={ids[other]: strength for other, strength in others[topic].items()},
                telling=telling[topic],
                component=int(components[topic]),
            )
            for topic, parent in enumerate(branches.parents)
        )
    )


def _candidates(
    prominence: sparse.csr_array, sizes: np.ndarray, branches: Branches, terms: Terms
) -> tuple[list[Candidates], sparse.csr_array]:
    """Each topic's candidates for its name, and (topics, terms): how well these mark it."""
    children = dict(branches.families)
    overall = prominence[children[-1]].sum(axis=0)
    appeal = np.where(terms.is_phrase, PHRASE_APPEAL, 1.0)
    found, marks = [], sparse.lil_array(prominence.shape, dtype=np.float32)
    for topic, size in enumerate(sizes):
        own = prominence[[topic]]
        precision = own.data / (overall[own.indices] + 1)
        mark = np.sqrt(precision * own.data / max(size, 1))
        best = np.lexsort((own.indices, -mark))[:NAME_CANDIDATES]
        columns = own.indices[best]
        marks[topic, columns] = mark[best]
        parts = children.get(topic, np.array([topic]))
        covered = prominence[parts][:, columns].toarray()
        shown = [terms.shown[column] for column in columns]
        found.append(Candidates(shown, appeal[columns], precision[best], covered, np.maximum(sizes[parts], 1)))
    return found, marks.tocsr()


def _likeliest(
    model: TopicTable,
    components: np.ndarray,
    columns: np.ndarray,
    shown: list[str],
    counts: ShardedMatrix,
    shares: ShardedMatrix,
    n: int,
) -> list[dict[str, float]]:
    """Each topic's `n` likeliest terms among the columns, as far as it holds about a token of them."""
    chosen = np.isin(np.arange(counts.n_columns), columns).astype(np.float32)
    tokens = np.concatenate([shard.csr() @ chosen for shard in counts.shards]) @ shares.csr()
    result: list[dict[str, float]] = []
    # A few topics at a time, so that no second copy of Φ is made.
    for some in np.array_split(components, -(-len(components) // 32)):
        block = model.components_[some][:, columns]
        for weights, best in zip(block, top_terms(block, n) if len(columns) else block, strict=True):
            # A topic of a few short documents has fewer than n terms of its own; the rest is smoothing.
            floor = min(LEAST_TOKENS / max(tokens[len(result)], 1e-9), weights.max(initial=0) / 2)
            result.append({})
            for term in best:
                if weights[term] > floor:
                    result[-1].setdefault(shown[columns[term]], float(f"{weights[term]:.5g}"))
    return result


def _other_parents(links: sparse.csr_array, branches: Branches, mass: np.ndarray) -> list[dict[int, float]]:
    """For each topic, p(parent | topic) of the parents that it has besides its main one."""
    joint = (links * mass[:, None]).tocoo()
    share = joint.data / np.maximum(np.bincount(joint.col, joint.data, len(mass)), 1e-30)[joint.col]
    others: list[dict[int, float]] = [{} for _ in mass]
    for link in np.argsort(-share, kind="stable"):
        if share[link] >= LEAST_PARENT_SHARE and joint.row[link] != branches.parents[joint.col[link]]:
            others[joint.col[link]][int(joint.row[link])] = round(float(share[link]), 3)
    return others
