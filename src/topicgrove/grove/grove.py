"""An open grove, and what can be done with it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, cast

from topicgrove.errors import InputError
from topicgrove.grove.parts import Parts
from topicgrove.grove.summary import counted
from topicgrove.progress import log, show_progress, someone_watches

if TYPE_CHECKING:
    import numpy as np
    import polars as pl

    from topicgrove.grove.concepts.taxonomy import Taxonomy
    from topicgrove.grove.draft import Draft
    from topicgrove.grove.editing.editor import Editor
    from topicgrove.grove.growing.changes import Changes
    from topicgrove.grove.joining.encoder import Network
    from topicgrove.grove.placed import Placed
    from topicgrove.grove.scoring.report import Report
    from topicgrove.grove.searching.details import Details
    from topicgrove.grove.searching.narrowing import Filters
    from topicgrove.grove.searching.searcher import Searcher
    from topicgrove.search.results import Results


class Grove(Parts):
    """A tree of named topics with every document placed in it. Get one from `topicgrove.build` or `topicgrove.open`."""

    _encoder: "Network | str | None" = None

    @property
    def encoder(self) -> "Network | None":
        """What encodes new texts and queries: the one set here, by name or as an object, else the build's named one.

        It is never downloaded here, since the name may come from whoever sent the grove.
        """
        from topicgrove.grove.joining.encoder import network_of

        return network_of(self.settings.joining.encoder if self._encoder is None else self._encoder)

    @encoder.setter
    def encoder(self, encoder: "Network | str | None") -> None:
        self._encoder = encoder
        vars(self).pop("search_encoder", None)

    @cached_property
    def search_encoder(self) -> "Network | None":
        """The encoder, if it can be had here. Whoever is sent a grove can search it without."""
        try:
            return self.encoder
        except InputError as error:
            log.warning("Searching by words, without the grove's encoder. %s", error)
            return None

    def __repr__(self) -> str:
        from topicgrove.tree.outline import outline

        return f"Grove of {counted(self.summary.documents, 'document')}\n{outline(self.tree, depth=1)}"

    def _repr_html_(self) -> str:
        """Its map, for notebooks. Views depend on groves and not the reverse, so this one is found by name."""
        return import_module("topicgrove.views.map.standalone").notebook_html(self)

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
    def passages(self) -> "pl.DataFrame":
        """A row for each passage: its document's `id` and `source`, `page`, `start`, `stop`, `path` and `home`."""
        return self.placed_passages.homes()

    @cached_property
    def vocabulary(self) -> "pl.DataFrame":
        """A row for each of the model's terms: `term`, `key`, `modality`, `language`, `documents` and `count`."""
        import polars as pl

        terms, counts = self.model_terms, self.corpus.counts
        described = self.corpus.vocabulary.select("display", "key", "modality", "language")[terms]
        return described.rename({"display": "term"}).with_columns(
            pl.col("modality").cast(pl.String),
            documents=counts.document_frequency[terms],
            count=counts.column_totals[terms],
        )

    @property
    def topic_term(self) -> "np.ndarray":
        """p(term | topic), with the rows of `topics` and a column for each row of `vocabulary`."""
        return self.topic_table.words([topic.component for topic in self.tree])

    def text(self, id: str, source: str | None = None) -> str:
        """A stored document's text. An id that several sources use needs its source."""
        return self.shelf.text(self.shelf.find(str(id), source))

    def search(
        self, query: str, *, limit: int = 10, offset: int = 0, vector: Any = None, **filters: "Unpack[Filters]"
    ) -> "Results":
        """The documents that hold these words. The filters are `topic`, `source`, `language` and `where`.

        In a grove built with `vectors`, `vector` is the query's.
        """
        return self.searcher.search(query, limit, offset, filters, vector)

    def search_like(
        self, example: Any, *, limit: int = 10, offset: int = 0, vectors: Any = None, **filters: "Unpack[Filters]"
    ) -> "Results":
        """The documents most like a text, a file given as a `pathlib.Path`, or several of them taken together."""
        return self.searcher.like(example, limit, offset, filters, vectors)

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
        """The homes of new documents, given as to `build`: `id`, `source`, `path` and `home`. Changes nothing.

        Like `add` and `shares`, it takes `vectors` in a grove that was built with them.
        """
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
            base = Grove(change.base, self._threads, self)
            base.encoder = self._encoder
            draft = Draft(change, self._threads, base)
            yield draft
            snapshot = change.base if draft.grove is base else draft.commit()
        self.__dict__ = vars(Grove(snapshot, self._threads, base)) | {"_encoder": self._encoder}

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
    def searcher(self) -> "Searcher":
        from topicgrove.grove.searching.searcher import Searcher
        from topicgrove.search.index import Index

        return Searcher(self, Index(self._snapshot.part("index")))

    def placing(self, sources: Any, **reading: Any) -> "Placed":
        """The shares and homes of new documents."""
        from topicgrove.grove.newcomers import place_sources

        return place_sources(self, sources, reading)
