"""What a grove has stored. Each part is read when it is first used, so that showing a tree does not load its model."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from topicgrove.grove.settings import Settings
from topicgrove.grove.summary import Summary
from topicgrove.store.snapshot import Segment, Snapshot
from topicgrove.tree.edits import Edit, given_names, log_from_json, with_names
from topicgrove.tree.topic_tree import TopicTree

if TYPE_CHECKING:
    import polars as pl

    from topicgrove.corpus.corpus import Corpus
    from topicgrove.grove.joining.rows import Rows
    from topicgrove.grove.placed import Placed
    from topicgrove.grove.placing import Placement
    from topicgrove.grove.shelf import Shelf
    from topicgrove.grove.topic_table import TopicTable
    from topicgrove.models.base import TopicModel
    from topicgrove.models.fitted import Fitted
    from topicgrove.models.joining.bridge import Bridge
    from topicgrove.models.joining.compass import Compass
    from topicgrove.models.training import Step
    from topicgrove.shards.matrix import ShardedMatrix
    from topicgrove.shards.workers import Workers


# What is read from one part alone, and so holds for as long as that part keeps its segments.
_READ_FROM = {"shelf": "documents", "corpus": "corpus", "fitted_model": "model", "model_terms": "model"}


class Parts:
    def __init__(self, snapshot: Snapshot, threads: int | None = None, earlier: "Parts | None" = None) -> None:
        """Segments never change, so what an `earlier` generation has checked and read of them is taken over."""
        self._snapshot, self._threads = snapshot, threads
        if earlier:
            held = {segment.path: segment for segment in earlier.snapshot.segments.values()}
            segments = {name: held.get(segment.path, segment) for name, segment in snapshot.segments.items()}
            self._snapshot = replace(snapshot, segments=segments)
            for name, part in _READ_FROM.items():
                if name in vars(earlier) and self._snapshot.part(part) == earlier.snapshot.part(part):
                    vars(self)[name] = vars(earlier)[name]

    @property
    def path(self) -> Path:
        return self._snapshot.path

    @cached_property
    def tree(self) -> TopicTree:
        edited = self.noted("edited")
        return with_names(TopicTree.from_json(edited) if edited else self.fitted_tree, given_names(self.edits))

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
    def languages(self) -> "pl.Series":
        """Each document's language as it was detected. In `documents`, a source's own column may have that name."""
        import polars as pl

        codes = self._part("corpus").json("corpus.json")["languages"]
        places = np.concatenate([segment.array("languages.npy") for segment in self._snapshot.part("corpus")])
        return pl.Series(codes).gather(places[self.shelf.passages["document"].is_first_distinct().to_numpy()])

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

        return revive(self._part("model").json("model.json"), self.fitted_model.state)

    @cached_property
    def fitted_model(self) -> "Fitted":
        """What the `model` has learnt. It places documents, and spares the import of scikit-learn."""
        from topicgrove.models.registry import fitted

        part = self._part("model")
        description = part.json("model.json")
        return fitted(description, {name: part.array(f"{name}.npy") for name in description["arrays"]})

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
        from topicgrove.shards.matrix import ShardedMatrix
        from topicgrove.shards.stack import stacked

        shares = stacked([ShardedMatrix.read(*place) for place in self._placed(rows, edited)])
        return Placement(shares, self.homes(rows, edited=edited))

    def homes(self, rows: str, *, edited: bool = True) -> np.ndarray:
        """Those of `placement`, without its shares."""
        return np.concatenate([segment.array(f"{own}homes.npy") for segment, own in self._placed(rows, edited)])

    def _placed(self, rows: str, edited: bool) -> list[tuple[Segment, str]]:
        """Each segment, and its folder for these rows. One whose passages are whole documents holds only the first."""
        segments = self._snapshot.part("edited" if edited and self._snapshot.has("edited") else "placements")
        return [(segment, f"{rows}/" if f"{rows}/homes.npy" in segment else "passages/") for segment in segments]

    @cached_property
    def topic_table(self) -> "TopicTable":
        from topicgrove.grove.topic_table import Blends, TopicTable

        blends = Blends.open(self._part("edited_topics")) if self._snapshot.has("edited_topics") else None
        return TopicTable(self.fitted_model, blends)

    @cached_property
    def vectors(self) -> "Rows | None":
        """Each passage's vector from the encoder, or as it was given."""
        from topicgrove.grove.joining.rows import Rows

        return Rows.of(self._snapshot, "vectors")

    @cached_property
    def points(self) -> "Rows | None":
        """Each passage's point in the space that the languages share, if pairs or vectors gave the grove one."""
        from topicgrove.grove.joining.rows import Rows

        return Rows.of(self._snapshot, "points")

    @cached_property
    def bridge(self) -> "Bridge":
        from topicgrove.grove.joining.points import Bridge, opened

        return opened(Bridge, self._part("bridge"))

    @cached_property
    def compass(self) -> "Compass | None":
        if not self._snapshot.has("bridge"):
            return None
        from topicgrove.grove.joining.points import Compass, opened

        return opened(Compass, self._part("bridge"))

    def _part(self, name: str) -> Segment:
        return self._snapshot.part(name)[-1]
