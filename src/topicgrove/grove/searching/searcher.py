"""Searches of one grove. It only ever remembers more, so any number of threads may search at once."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from topicgrove.errors import InputError
from topicgrove.grove.placing import are_whole
from topicgrove.grove.searching.narrowing import Filters, Narrower
from topicgrove.search.index import Index
from topicgrove.search.query import QueryReader
from topicgrove.search.ranking import POOL, Nearness, Ranker, Ranking
from topicgrove.search.results import Hit, Results, TopicShare, topic_shares
from topicgrove.search.snippets import snippets
from topicgrove.search.words import Glossary
from topicgrove.sources.document import PAGE_BREAK
from topicgrove.tree.succession import branches_of
from topicgrove.tree.topic_tree import Topic

if TYPE_CHECKING:
    from topicgrove.grove.grove import Grove
    from topicgrove.grove.searching.across import Across

# The regions that hold the answers are the homes of so many leading documents.
REGION_DOCUMENTS = 100
# Snippets are cut for so many documents at a time, which bounds the memory that a long page takes.
_SNIPPET_BATCH = 50
# The terms that are marked in the snippet of a related document.
_SHARED_TERMS = 12
# So many characters of a text, about 100 pages, are searched for a place that has all of a query's words.
_PATIENCE = 250_000


class Searcher:
    def __init__(self, grove: "Grove", index: Index) -> None:
        self.grove = grove
        self.placement = grove.placement("passages")
        self.document_of = grove.shelf.document_of
        self.branches = branches_of(grove.tree)
        self.glossary = Glossary(grove.corpus)
        self.ranker = Ranker(index, grove.corpus.counts, self.placement.shares, self.document_of)
        self._reader = QueryReader(grove.corpus, self.glossary, index)
        self._narrower = Narrower(grove, self.placement.homes, self.document_of)
        self._browsed: dict[str, tuple[np.ndarray, np.ndarray]] = {}

    def search(self, text: str, limit: int, offset: int, filters: Filters, vector: Any = None) -> Results:
        page = _page(limit, offset)
        if not isinstance(text, str):
            raise InputError("A query is one text. To search by a file or by documents, use `search_like`.")
        allowed = self._narrower.allowed(filters)
        # Where languages are joined, the filter says nothing of the query's own.
        query = self._reader.read(text, None if self._across else self._narrower.language(filters))
        scores, wider = self.ranker.word_scores(query), query
        if self._across:
            scores, wider = self._across.widened(query, vector, scores, allowed)
        elif vector is not None and not self.grove.vectors:
            raise InputError("This grove was built without vectors or an encoder, so it has no use for a vector.")
        ranking = self.ranker.by_scores(scores, allowed, page.stop)
        marked = dict(zip(wider.terms.tolist(), wider.weights.tolist(), strict=True))
        return replace(self._results(ranking, page, marked, _PATIENCE), missing=query.missing)

    def like(self, given: Any, limit: int, offset: int, filters: Filters, vectors: Any = None) -> Results:
        from topicgrove.grove.searching.examples import examples

        page, allowed = _page(limit, offset), self._narrower.allowed(filters)
        own = examples(self.grove, given, vectors)
        nearness = self._across.nearness(own.points[:], own.counts) if self._across and own.points else None
        return self._like(own.counts, own.placed(self.grove).placement.shares.column_totals, nearness, allowed, page)

    def related(self, document: int, limit: int, offset: int, filters: Filters) -> Results:
        page, allowed, rows = _page(limit, offset), self._narrower.allowed(filters), self.rows_of(document)
        others = np.ones(len(self.document_of), bool) if allowed is None else allowed.copy()
        others[rows] = False
        counts, points = self.ranker.counts.take(rows), self.grove.points
        nearness = self._across.nearness(points[rows], counts, document) if self._across and points else None
        return self._like(counts, self.shares_of(document), nearness, others, page)

    def browse(self, topic: str, limit: int, offset: int, filters: Filters) -> Results:
        page, own, allowed = _page(limit, offset), self.grove.tree[topic], self._narrower.allowed(filters)
        if own.id not in self._browsed:
            self._browsed[own.id] = self._scored(own)
        rows, scores = self._browsed[own.id]
        if allowed is not None:
            rows, scores = rows[allowed[rows]], scores[allowed[rows]]
        return self._results(Ranking.of(rows, scores, self.document_of, max(page.stop, POOL)), page, {})

    def rows_of(self, document: int) -> np.ndarray:
        """Its passages."""
        return np.arange(*np.searchsorted(self.document_of, [document, document + 1]))

    def shares_of(self, document: int) -> np.ndarray:
        return self.grove.placed.placement.shares.shard(document, document + 1).csr().toarray()[0]

    def path(self, home: int) -> str:
        return self.grove.tree.path(self.grove.tree.topics[home]) if home >= 0 else ""

    def _scored(self, topic: Topic) -> tuple[np.ndarray, np.ndarray]:
        rows = np.flatnonzero(self._listed(topic))
        scores = 0.9 * self.ranker.tellingness(rows, self.grove.tree.positions[topic.id])
        # The tree's own telling documents lead, so that every view agrees on them.
        for rank, row in enumerate(topic.telling):
            scores[rows == row] = 1 - rank / 10 / len(topic.telling)
        return rows, scores

    def _listed(self, topic: Topic) -> np.ndarray:
        """(passages,): those that may stand for the documents whose home is in the topic, or else for its visitors."""
        inside, tree = self._narrower.living_in(topic.id), self.grove.tree
        if are_whole(self.document_of) or not topic.documents:
            return inside
        residents = self.branches.members(self.grove.placed.placement.homes)[[tree.positions[topic.id]]]
        # A home follows the mean of the passages' shares, so it can be in a topic where none of them is.
        has_none = np.bincount(self.document_of, inside) == 0
        return (residents.toarray()[0] > 0)[self.document_of] & (inside | has_none[self.document_of])

    def _like(
        self,
        rows: sparse.csr_array,
        shares: np.ndarray,
        nearness: Nearness | None,
        allowed: np.ndarray | None,
        page: slice,
    ) -> Results:
        counts = sparse.csr_array(np.ones((1, rows.shape[0]), np.float32)) @ rows
        ranking = self.ranker.by_likeness(counts, shares, nearness, allowed)
        terms, weights = (column[:_SHARED_TERMS] for column in self.ranker.key_terms(counts))
        parts = self.grove.corpus.vocabulary.phrase_parts[terms]
        marked = dict(zip(parts.indices.tolist(), np.repeat(weights / 2, np.diff(parts.indptr)).tolist(), strict=True))
        marked |= dict(zip(terms.tolist(), weights.tolist(), strict=True))
        return self._results(ranking, page, marked)

    def _results(self, ranking: Ranking, page: slice, marked: Mapping[int, float], patience: int = 0) -> Results:
        rows, scores = ranking.rows[page], ranking.scores[page]
        batches = (slice(start, start + _SNIPPET_BATCH) for start in range(0, len(rows), _SNIPPET_BATCH))
        hits = [hit for batch in batches for hit in self._hits(rows[batch], scores[batch], marked, patience)]
        return Results(ranking.total, tuple(hits), self._regions(ranking), page.start)

    def _hits(self, rows: np.ndarray, scores: np.ndarray, marked: Mapping[int, float], patience: int) -> list[Hit]:
        shelf = self.grove.shelf
        passages = [shelf.passages.row(row, named=True) for row in rows.tolist()]
        whole = [shelf.text(passage["document"]) for passage in passages]
        texts = [text[passage["start"] : passage["stop"]] for text, passage in zip(whole, passages, strict=True)]
        languages = self.grove.corpus.row_languages[rows].tolist()
        cut = snippets(texts, languages, self._held(rows, marked), self.glossary, patience)
        hits, keys = [], shelf.documents.select("id", "source", "title")
        for row, score, passage, text, snippet in zip(rows, scores.tolist(), passages, whole, cut, strict=True):
            page = text.count(PAGE_BREAK, 0, passage["start"] + snippet.position) + 1 if PAGE_BREAK in text else None
            id, source, title = keys.row(passage["document"])
            path = self.path(self.placement.homes[row])
            hits.append(Hit(id, source, title, round(score, 6), path, page, snippet.text, snippet.marks))
        return hits

    def _held(self, rows: np.ndarray, marked: Mapping[int, float]) -> list[dict[int, float]]:
        """Those of the marked terms that are words, not phrases, and that each row holds."""
        terms, parts = np.array(list(marked), int), self.grove.corpus.vocabulary.phrase_parts
        words = terms[(np.diff(parts[terms].indptr) == 0) & self.grove.corpus.vocabulary.is_counted[terms]]
        counts = self.ranker.counts.take(rows)
        holds = (counts + counts @ parts)[:, words].toarray() > 0
        return [{word: marked[word] for word in words[own].tolist()} for own in holds]

    def _regions(self, ranking: Ranking) -> tuple[TopicShare, ...]:
        homes = self.placement.homes[ranking.rows[:REGION_DOCUMENTS]]
        # Squared, so that a few real answers are not outvoted by many that merely hold one word.
        votes = ranking.scores[:REGION_DOCUMENTS].astype(float) ** 2
        held = self.branches.lineage @ np.bincount(homes[homes >= 0], votes[homes >= 0], len(self.grove.tree))
        in_level = np.bincount(self.branches.levels, held)[self.branches.levels]
        return topic_shares(self.grove.tree, held / np.maximum(in_level, 1e-300))

    @cached_property
    def _across(self) -> "Across | None":
        if not self.grove.points:
            return None
        from topicgrove.grove.searching.across import Across

        return Across(self.grove, self.grove.points, self.ranker)


def _page(limit: int, offset: int) -> slice:
    if not all(isinstance(number, Integral) and number >= 0 for number in (limit, offset)):
        raise InputError(f"The limit is {limit!r} and the offset {offset!r}. Give whole numbers that are not negative.")
    return slice(offset, offset + limit)
