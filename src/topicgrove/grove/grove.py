"""An open grove. Each part is read when it is first used, so that showing a tree does not load its model."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, cast

import numpy as np

from topicgrove.grove.settings import Settings
from topicgrove.grove.summary import Summary
from topicgrove.progress import show_progress, someone_watches
from topicgrove.store.snapshot import Segment, Snapshot
from topicgrove.tree.edits import Edit, given_names, log_from_json, with_names
from topicgrove.tree.topic_tree import TopicTree

if TYPE_CHECKING:
    import polars as pl

    from topicgrove.corpus.corpus import Corpus
    from topicgrove.grove.concepts.taxonomy import Taxonomy
    from topicgrove.grove.draft import Draft
    from topicgrove.grove.editing.editor import Editor
    from topicgrove.grove.editing.table import TopicTable
    from topicgrove.grove.growing.changes import Changes
    from topicgrove.grove.placed import Placed
    from topicgrove.grove.placing import Placement
    from topicgrove.grove.scoring.report import Report
    from topicgrove.grove.searching.details import Details
    from topicgrove.grove.searching.narrowing import Filters
    from topicgrove.grove.searching.searcher import Searcher
    from topicgrove.grove.shelf import Shelf
    from topicgrove.models.base import TopicModel
    from topicgrove.models.training import Step
    from topicgrove.search.results import Results
    from topicgrove.shards.matrix import ShardedMatrix
    from topicgrove.shards.workers import Workers


class Grove:
    """A tree of named topics with every document placed in it. Get one from `topicgrove.build` or `topicgrove.open`."""

    def __init__(self, snapshot: Snapshot, threads: int | None = None) -> None:
        self._snapshot = snapshot
        self._threads = threads

    def __repr__(self) -> str:
        from topicgrove.tree.outline import outline

        return f"Grove of {self.summary.documents:,} documents\n{outline(self.tree, depth=1)}"

    def _repr_html_(self) -> str:
        """Its map, for notebooks. Views depend on groves and not the reverse, so this one is found by name."""
        return import_module("topicgrove.views.map.standalone").notebook_html(self)

    @property
    def path(self) -> Path:
        return self._snapshot.path

    @cached_property
    def tree(self) -> TopicTree:
        return with_names(TopicTree.from_json(self.noted("edited") or self.noted("tree")), given_names(self.edits))

    @cached_property
    def edits(self) -> list[Edit]:
        """The edits that stand, oldest first."""
        return log_from_json(self.noted("edits") or [])

    @cached_property
    def fitted_tree(self) -> TopicTree:
        """The tree as the model gave it, before anybody's edits."""
        return TopicTree.from_json(self.noted("tree"))

    def noted(self, name: str) -> Any:
        """One of the small JSON files that are kept beside the tree, or None."""
        part = self._part("tree")
        return part.json(f"{name}.json") if f"{name}.json" in part else None

    @property
    def snapshot(self) -> Snapshot:
        return self._snapshot

    @cached_property
    def summary(self) -> Summary:
        """What became of every input document."""
        return Summary(**self._part("tree").json("summary.json"))

    @cached_property
    def settings(self) -> Settings:
        return Settings.of(**self._part("tree").json("settings.json"))

    @cached_property
    def topics(self) -> "pl.DataFrame":
        """A row for each topic: `id`, `parent`, `level`, `name`, `documents`, `words`, `tags`, `other_parents`."""
        from topicgrove.grove.frames import topics_frame

        return topics_frame(self.tree)

    @cached_property
    def documents(self) -> "pl.DataFrame":
        """A row for each document: `id`, `title`, `path`, `home`, `source`, `language` and the sources' columns."""
        from topicgrove.grove.frames import documents_frame

        return documents_frame(self.shelf, self.placed.homes(), self.languages)

    @cached_property
    def languages(self) -> "pl.Series":
        """Each document's language as it was detected. In `documents`, a source's own column may have that name."""
        import polars as pl

        return pl.Series(self.corpus.languages[self.shelf.passages["document"].is_first_distinct().to_numpy()])

    @cached_property
    def passages(self) -> "pl.DataFrame":
        """A row for each passage: its document's `id` and `source`, `page`, `start`, `stop`, `path` and `home`."""
        return self.placed_passages.homes()

    def text(self, id: str, source: str | None = None) -> str:
        """A stored document's text. An id that several sources use needs its source."""
        return self.shelf.text(self.shelf.find(str(id), source))

    def search(self, query: str, *, limit: int = 10, offset: int = 0, **filters: "Unpack[Filters]") -> "Results":
        """The documents that hold these words. The filters are `topic`, `source`, `language` and `where`."""
        return self.searcher.search(query, limit, offset, filters)

    def search_like(self, example: Any, *, limit: int = 10, offset: int = 0, **filters: "Unpack[Filters]") -> "Results":
        """The documents most like a text, a file given as a `pathlib.Path`, or several of them taken together."""
        return self.searcher.like(example, limit, offset, filters)

    def related(self, id: str, source: str | None = None, limit: int = 10, offset: int = 0, **more: Any) -> "Results":
        """The documents most like a stored one, from any source. The other filters are those of `search`."""
        return self.searcher.related(self.shelf.find(str(id), source), limit, offset, cast("Filters", more))

    def browse(self, topic: str, limit: int = 10, offset: int = 0, **more: Any) -> "Results":
        """The documents that live in a topic, the most telling first. The other filters are those of `search`."""
        return self.searcher.browse(topic, limit, offset, cast("Filters", more))

    def document(self, id: str, source: str | None = None) -> "Details":
        """A stored document's text, metadata, shares and suggested tags."""
        from topicgrove.grove.searching.details import details

        return details(self.searcher, self.shelf.find(str(id), source))

    def colouring(self, id: str, source: str | None = None, level: int = 1) -> list[list[Any]]:
        """`[start, stop, topic id]` for each word of a stored text that clearly comes from one topic of the level."""
        from topicgrove.grove.searching.details import colouring

        return colouring(self.searcher, self.shelf.find(str(id), source), level)

    def place(self, sources: Any, **reading: Any) -> "pl.DataFrame":
        """The homes of new documents, given as to `build`: `id`, `source`, `path` and `home`. Changes nothing."""
        return self.placing(sources, **reading).homes()

    def shares(self, sources: Any = None, *, level: int | None = None, **reading: Any) -> "pl.DataFrame":
        """How much of each topic the stored documents hold, or new ones: `id`, `source` and a column a topic."""
        return (self.placed if sources is None else self.placing(sources, **reading)).shares(level)

    def dropped(self) -> "pl.DataFrame":
        """The terms that were kept out of topics, and why."""
        from topicgrove.corpus.pruning import prune

        return prune(self.corpus, self.settings.pruning).dropped()

    def score(self, **options: Any) -> "Report":
        """Measure the topics and edges. The options are the flags of `topicgrove score`."""
        from topicgrove.grove.scoring.score import score

        return score(self, **options)

    def add(
        self, sources: Any, *, replace: bool = False, freeze: bool = False, concatenate: bool = False, **reading: Any
    ) -> "Changes":
        """Add documents, given as to `build`. The options are the flags of `topicgrove add`.

        Like `remove` and `edit`, this changes the grove's folder at once.
        """
        from topicgrove.grove.growing.adding import add_documents

        return add_documents(self, sources, reading, replace=replace, freeze=freeze, concatenate=concatenate)

    def remove(self, ids: str | int | Iterable[str | int], source: str | None = None) -> "Changes":
        """Take a document, or several, out of every file of the grove. An id that several sources use needs one."""
        from topicgrove.grove.growing.removing import remove_documents

        return remove_documents(
            self, map(str, [ids] if isinstance(ids, str) or not isinstance(ids, Iterable) else ids), source
        )

    @property
    def edit(self) -> "Editor":
        """Has `rename`, `merge`, `split`, `move`, `hide`, `refile` and `undo`."""
        from topicgrove.grove.editing.editor import Editor

        return Editor(self)

    @contextmanager
    def changing(self) -> Iterator["Draft"]:
        """A draft of the folder as it now stands. If the block ends well it is committed, and this grove becomes it."""
        from topicgrove.grove.draft import Draft
        from topicgrove.store.change import amending

        with show_progress(someone_watches()), amending(self.path) as change:
            draft = Draft(change, self._threads, change.base)
            yield draft
            snapshot = change.base if draft.grove.snapshot is change.base else draft.commit()
        self.__dict__ = vars(Grove(snapshot, self._threads))

    def build_taxonomy(self, **options: Any) -> "Taxonomy":
        """Find the is-a pairs and store them in the grove. The options are the flags of `topicgrove taxonomy build`."""
        from topicgrove.grove.concepts.building import Options, build_taxonomy

        build_taxonomy(self, Options(**options))
        return self.taxonomy

    @cached_property
    def taxonomy(self) -> "Taxonomy":
        """What the things in the documents are, once `build_taxonomy` has been run."""
        from topicgrove.grove.concepts.taxonomy import Taxonomy

        return Taxonomy(Grove(self._snapshot, self._threads))

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write the grove to a folder. A grove that is already there is replaced only with `overwrite`.

        From then on that is its folder, to which later changes go.
        """
        from topicgrove.store.change import replacing

        if self._snapshot.is_current(Path(path).expanduser()):
            return
        with replacing(Path(path), overwrite=overwrite) as change:
            parts = self._snapshot.manifest.parts
            copies = {part: [change.copy(part, segment) for segment in self._snapshot.part(part)] for part in parts}
            self._snapshot = change.commit(copies)

    @cached_property
    def workers(self) -> "Workers":
        from topicgrove.shards.workers import Workers

        return Workers.of(self._threads)

    @cached_property
    def shelf(self) -> "Shelf":
        from topicgrove.grove.shelf import Shelf

        return Shelf(*self._snapshot.part("documents"))

    @cached_property
    def corpus(self) -> "Corpus":
        """The unpruned counts, a row for each passage, and the vocabulary."""
        from topicgrove.corpus.corpus import Corpus

        return Corpus.open(*self._snapshot.part("corpus"))

    @cached_property
    def model(self) -> "TopicModel":
        """The fitted estimator. Its columns are `model_terms`, and each fitted topic's `component` is its row."""
        from topicgrove.models.registry import revive

        part = self._part("model")
        description = part.json("model.json")
        return revive(description, {name: part.array(f"{name}.npy") for name in description["arrays"]})

    @cached_property
    def model_terms(self) -> np.ndarray:
        """The vocabulary's id of each of the model's columns."""
        return self._part("model").array("terms.npy")

    @cached_property
    def model_counts(self) -> "ShardedMatrix":
        """The counts of the model's terms, a row for each passage."""
        from topicgrove.grove.model_counts import masked

        return masked(self.corpus.counts, self.model_terms, self.workers)

    @cached_property
    def trace(self) -> "list[Step]":
        from topicgrove.models.training import Step

        return [Step(**step) for step in self._part("model").json("trace.json")]

    @cached_property
    def placed(self) -> "Placed":
        """The stored documents' shares and homes."""
        from topicgrove.grove.placed import Placed

        return Placed(self.shelf.documents.select("id", "source"), self.placement("documents"), self.tree)

    @cached_property
    def placed_passages(self) -> "Placed":
        spans = self.shelf.passages
        keys = self.placed.keys[spans["document"]].hstack(spans.select("page", "start", "stop"))
        return replace(self.placed, keys=keys, placement=self.placement("passages"))

    def placement(self, rows: str, *, edited: bool = True) -> "Placement":
        """The shares and homes of the "documents" or the "passages", among the topics of `tree` or of `fitted_tree`."""
        from topicgrove.grove.placing import Placement

        part = "edited" if edited and self._snapshot.has("edited") else "placements"
        return Placement.open(self._snapshot.part(part), rows)

    @cached_property
    def topic_table(self) -> "TopicTable":
        """The words and links of the topics, by each one's `component`: the model's own, unless they were edited."""
        from topicgrove.grove.editing.table import EditedTable

        return EditedTable.open(self._part("edited_topics")) if self._snapshot.has("edited") else self.model

    @cached_property
    def searcher(self) -> "Searcher":
        from topicgrove.grove.searching.searcher import Searcher
        from topicgrove.search.index import Index

        return Searcher(self, Index(self._snapshot.part("index")))

    def placing(self, sources: Any, **reading: Any) -> "Placed":
        """The shares and homes of new documents."""
        from topicgrove.grove.newcomers import place_sources

        return place_sources(self, sources, reading)

    def _part(self, name: str) -> Segment:
        return self._snapshot.part(name)[-1]
