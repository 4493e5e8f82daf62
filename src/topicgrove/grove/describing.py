"""From a fitted model and its placed documents to a tree of named topics."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np
import polars as pl
from scipy import sparse

from topicgrove.corpus.forgetting import FORGOTTEN
from topicgrove.corpus.vocabulary import TAG, WORD, Vocabulary
from topicgrove.grove.headings import Headings
from topicgrove.grove.placing import Placement
from topicgrove.grove.topic_table import TopicTable
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.tree.branches import Branches
from topicgrove.tree.candidates import Lexis
from topicgrove.tree.evidence import FEWEST_HEARD, Evidence, drawn
from topicgrove.tree.languages import names_by_language
from topicgrove.tree.ranking import top_terms
from topicgrove.tree.succession import branches_of, recounted
from topicgrove.tree.topic_tree import Topic, TopicTree, Wording
from topicgrove.tree.word_classes import HEAD_FIRST

if TYPE_CHECKING:
    from topicgrove.grove.grove import Grove

WORDS = 30
TAGS = 10
# A term is shown if the topic's documents hold so many tokens of it on the topic's account.
LEAST_TOKENS = 0.4
# Another parent is shown where at least this part of a topic's mass comes from it.
LEAST_PARENT_SHARE = 0.1
# A few topics are worded anew from so many of their own passages, and so many of the others'.
HEARD = 10_000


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
    languages: list[str]  # empty for tags
    _keys: list[str]
    _parts: pl.Series  # the ids of a phrase's words
    _ids: np.ndarray

    @classmethod
    def of(cls, vocabulary: Vocabulary, kept: np.ndarray) -> Self:
        terms = vocabulary.select("display", "modality", "language", "key", "parts")[kept]
        shown, modalities, languages, keys, parts = terms.get_columns()
        return cls(shown.to_list(), modalities.to_list(), languages.to_list(), keys.to_list(), parts, kept)

    def columns(self, modality: str, language: str | None = None) -> np.ndarray:
        chosen = (np.array(self.modalities) == modality) & (np.array(self.shown, object) != FORGOTTEN)
        return np.flatnonzero(chosen if language is None else chosen & (np.array(self.languages) == language))

    def lexis(self, counts: ShardedMatrix) -> Lexis:
        parts, n = pl.col("parts"), len(self.shown)
        head = pl.when(pl.col("language").is_in(HEAD_FIRST)).then(parts.list.first()).otherwise(parts.list.last())
        phrases = pl.DataFrame({"parts": self._parts, "language": self.languages}).with_row_index("phrase").drop_nulls()
        ids = pl.Series("parts", self._ids, pl.Int32).to_frame().with_row_index("word")
        words = phrases.with_columns(head=head).explode("parts").join(ids, "parts")
        heads, modifiers = (
            sparse.csr_array((np.ones(len(own), np.float32), (own["phrase"], own["word"])), (n, n))
            for own in (words.filter(parts == pl.col("head")), words.filter(parts != pl.col("head")))
        )
        is_phrase, frequencies = self._parts.is_not_null().to_numpy(), (counts.document_frequency, counts.column_totals)
        return Lexis(self.shown, self._keys, self.languages, heads, modifiers, is_phrase, *frequencies)


def describe_topics(
    grove: "Grove",
    table: TopicTable,
    components: np.ndarray,
    branches: Branches,
    counts: ShardedMatrix,
    passages: Placement,
    document_homes: np.ndarray,
) -> TopicTree:
    """The tree of these `components`, numbered from 1. `counts` and `passages` have a row for each of the grove's."""
    ids = [f"t{number}" for number in range(1, len(components) + 1)]
    members = branches.members(passages.homes).tocsc()
    evidence = Evidence(members, counts, grove.workers)
    tree = bare_tree(ids, table, components, branches, passages, document_homes)
    return TopicTree(tuple(_worded(grove, table, tree.topics, branches, members, evidence, passages.shares)))


def bare_tree(
    ids: list[str],
    table: TopicTable,
    components: np.ndarray,
    branches: Branches,
    passages: Placement,
    document_homes: np.ndarray,
) -> TopicTree:
    """The topics with their places and sizes, but without names or words."""
    others = _other_parents(table.links()[components][:, components], branches, passages.shares.column_totals)
    topics = (
        Topic(
            id=ids[topic],
            parent=ids[parent] if parent >= 0 else None,
            level=int(branches.levels[topic]),
            component=int(components[topic]),
            other_parents={ids[other]: strength for other, strength in others[topic].items()},
        )
        for topic, parent in enumerate(branches.parents)
    )
    return recounted(TopicTree(tuple(topics)), passages.homes, document_homes)


def reworded(grove: "Grove", tree: TopicTree, passages: Placement, stale: np.ndarray) -> TopicTree:
    """The tree with new names, words and telling passages for the topics marked `stale`.

    Only they, the topics above them and the children of both are looked at, in a sample of the passages.
    """
    if not stale.any():
        return tree
    whole = branches_of(tree)
    shown = np.flatnonzero(np.append(whole.lineage @ stale > 0, True)[whole.parents])
    places = np.full(len(tree) + 1, -1)
    places[shown] = np.arange(len(shown))
    branches = Branches(places[whole.parents[shown]])
    for below in np.flatnonzero(places[:-1] < 0):  # parents come first
        places[below] = places[whole.parents[below]]
    homes = places[passages.homes]
    rows, weights = _heard(homes, stale[shown] @ branches.lineage > 0)
    members = branches.members(homes).tocsc()
    counts = ShardedMatrix.of(grove.corpus.counts.take(rows)[:, grove.model_terms])
    evidence = Evidence(sparse.csc_array(members[:, rows] * weights), counts, grove.workers)
    shares, topics = ShardedMatrix.of(passages.shares.take(rows)[:, shown]), list(tree)
    worded = _worded(grove, grove.topic_table, [topics[own] for own in shown], branches, members, evidence, shares)
    for position, topic in zip(shown.tolist(), worded, strict=True):
        if stale[position]:
            topics[position] = replace(topic, telling=rows[topic.telling].tolist())
    return TopicTree(tuple(topics))


def _heard(homes: np.ndarray, is_close: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A sample of the rows that have homes, and how many each speaks for. The homes that are close get more say."""
    rows = np.flatnonzero(homes >= 0)
    sizes = np.bincount(homes[rows], minlength=len(is_close))
    most = np.where(is_close, HEARD / is_close.sum(), sizes * HEARD / len(rows))
    chosen, weights = drawn(homes[rows], np.minimum(sizes, np.maximum(np.ceil(most), FEWEST_HEARD)))
    return rows[chosen], weights


def _worded(
    grove: "Grove",
    table: TopicTable,
    topics: Sequence[Topic],
    branches: Branches,
    members: sparse.csc_array,
    evidence: Evidence,
    shares: ShardedMatrix,
) -> Iterator[Topic]:
    """`members` has a column for each of the grove's passages, and `shares` a row for each of the evidence's."""
    terms, headings, counts = Terms.of(grove.corpus.vocabulary, grove.model_terms), Headings.of(grove), evidence.counts
    prominence = evidence.prominence() + members[:, headings.rows].tocsr() @ headings.prominence
    spoken = _sizes_by_language(terms, counts, evidence.members)
    names, marks = names_by_language(prominence, spoken, branches, terms.lexis(counts))
    telling = replace(evidence, members=evidence.members.sign()).telling(marks, shares)
    components = np.array([topic.component for topic in topics])

    def likeliest(columns: np.ndarray, n: int) -> list[dict[str, float]]:
        return _likeliest(table, components, columns, terms.shown, counts, shares, n)

    words = {code: likeliest(terms.columns(WORD, code), WORDS) for code in spoken}
    tags = likeliest(terms.columns(TAG), TAGS)
    for place, topic in enumerate(topics):
        language, *further = names[place]
        yield replace(
            topic,
            name=names[place][language] or topic.id,
            words=words[language][place],
            tags=tags[place],
            telling=telling[place],
            language=language,
            translations={code: Wording(names[place][code], words[code][place]) for code in further},
        )


def _sizes_by_language(terms: Terms, counts: ShardedMatrix, members: sparse.csc_array) -> dict[str, np.ndarray]:
    """Each topic's passages in each language. A passage's words are all terms of its language."""
    codes, places = np.unique(terms.languages, return_inverse=True)
    spoken = [code for code in codes.tolist() if code]
    if len(spoken) < 2:
        return {"".join(spoken): members.sum(axis=1)}
    term_language = sparse.csr_array((np.ones(len(places), np.float32), places, np.arange(len(places) + 1)))
    sizes = sum(members[:, shard.rows] @ (shard.csr() @ term_language).sign() for shard in counts.shards)
    return {code: own for code, own in zip(codes.tolist(), sparse.csr_array(sizes).toarray().T, strict=True) if code}


def _likeliest(
    table: TopicTable,
    components: np.ndarray,
    columns: np.ndarray,
    shown: list[str],
    counts: ShardedMatrix,
    shares: ShardedMatrix,
    n: int,
) -> list[dict[str, float]]:
    """Each topic's `n` likeliest terms among the columns, as far as it holds about a token of them."""
    if not len(columns):
        return [{} for _ in components]
    chosen = np.isin(np.arange(counts.n_columns), columns).astype(np.float32)
    held = np.concatenate([shard.csr() @ chosen for shard in counts.shards])
    tokens = np.sum([held[shard.rows] @ shard.csr() for shard in shares.shards], axis=0)
    result: list[dict[str, float]] = []
    # A few topics at a time, so that no second copy of Φ is made.
    for some in np.array_split(components, -(-len(components) // 32)):
        block = table.words(some)[:, columns]
        block = block / np.maximum(block.sum(axis=1, keepdims=True), 1e-30)
        for weights, best in zip(block, top_terms(block, n), strict=True):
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
