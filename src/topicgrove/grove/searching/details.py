"""A document's own page: its shares, the tags that suit it, and the topic of each of its words."""

import datetime
from collections import defaultdict
from dataclasses import asdict, dataclass, field, fields
from typing import Any

import numpy as np
from scipy import sparse

from topicgrove.grove.searching.searcher import Searcher
from topicgrove.search.colouring import located_terms, own_parts, word_topics
from topicgrove.search.results import TopicShare, topic_shares
from topicgrove.sources.document import Scalar

SUGGESTED = 5
# A tag is suggested only if it is at least this likely, beside the likeliest one.
_LEAST_TAG = 0.25


@dataclass(frozen=True)
class Details:
    id: str
    source: str
    title: str
    path: str
    date: datetime.date | None
    tags: tuple[str, ...]
    metadata: dict[str, Scalar]
    text: str = field(repr=False)
    shares: tuple[TopicShare, ...] = field(repr=False)  # level by level, the largest first
    suggested_tags: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        return {own.name: getattr(self, own.name) for own in fields(self)} | {
            "date": self.date and self.date.isoformat(),
            "tags": list(self.tags),
            "shares": [asdict(topic) for topic in self.shares],
            "suggested_tags": list(self.suggested_tags),
        }


def details(searcher: Searcher, document: int) -> Details:
    grove = searcher.grove
    stored, shares = grove.shelf.documents.row(document, named=True), searcher.shares_of(document)
    metadata = grove.shelf.metadata.row(document, named=True) if grove.shelf.metadata.width else {}
    return Details(
        id=stored["id"],
        source=stored["source"],
        title=stored["title"],
        path=searcher.path(grove.placed.placement.homes[document]),
        date=stored["date"],
        tags=tuple(stored["tags"]),
        metadata={name: value for name, value in metadata.items() if value is not None},
        text=grove.shelf.text(document),
        shares=topic_shares(grove.tree, shares),
        suggested_tags=_suggested(searcher, document, shares, stored["tags"]),
    )


def _suggested(searcher: Searcher, document: int, shares: np.ndarray, own: list[str]) -> tuple[str, ...]:
    """The likeliest tags, Σ_t p(tag | t) θ_t, that it lacks. Where no document has tags, its topics' words in it."""
    tree, has_tags = searcher.grove.tree, any(topic.tags for topic in searcher.grove.tree)
    parts = own_parts(shares, searcher.branches)
    likely: dict[str, float] = defaultdict(float)
    for position in np.flatnonzero(parts):
        topic = tree.topics[position]
        for term, probability in (topic.tags if has_tags else topic.words).items():
            likely[term] += probability * parts[position]
    if has_tags:
        taken, least = {tag.casefold() for tag in own}, _LEAST_TAG * max(likely.values(), default=0)
        likely = {tag: value for tag, value in likely.items() if tag.casefold() not in taken and value >= least}
    else:
        rows = searcher.ranker.counts.take(searcher.rows_of(document))
        terms, weights = searcher.ranker.key_terms(sparse.csr_array(np.ones((1, rows.shape[0]))) @ rows)
        shown = searcher.grove.corpus.vocabulary.displays.gather(terms)
        likely = {
            term: weight * likely[term] ** 0.25 for term, weight in zip(shown, weights, strict=True) if likely[term]
        }
    return tuple(sorted(likely, key=lambda term: -likely[term])[:SUGGESTED])


def colouring(searcher: Searcher, document: int, level: int) -> list[list[Any]]:
    grove, rows = searcher.grove, searcher.rows_of(document)
    grove.tree.level(level)  # which refuses one that the tree lacks
    text, passages = grove.shelf.text(document), grove.shelf.passages[rows]
    texts = [text[start:stop] for start, stop in passages.select("start", "stop").iter_rows()]
    languages = grove.corpus.row_languages[rows]
    components = np.array([topic.component for topic in grove.tree])
    sizes = np.array([topic.passages for topic in grove.tree], float)
    coloured = []
    for row, start, (spans, terms) in zip(
        rows,
        passages["start"],
        located_terms(texts, languages, searcher.glossary, grove.corpus.vocabulary),
        strict=True,
    ):
        columns = np.searchsorted(grove.model_terms, terms).clip(max=len(grove.model_terms) - 1)
        modelled = grove.model_terms[columns] == terms
        columns, places = np.unique(columns[modelled], return_inverse=True)
        shares = searcher.placement.shares.shard(row, row + 1).csr().toarray()[0]
        topic_term = grove.topic_table.words(components, columns)
        topics = word_topics(topic_term, shares, sizes, searcher.branches, level)[places]
        for (left, right), topic in zip((spans[modelled] + start).tolist(), topics.tolist(), strict=True):
            if topic >= 0:
                coloured.append([left, right, grove.tree.topics[topic].id])
    return coloured
