"""Shares and homes under the edits. Stored documents and those given to `place` both pass through here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from topicgrove.grove.placing import Placement
from topicgrove.shards.matrix import Shard, compressed
from topicgrove.text.ranges import ranges
from topicgrove.tree.branches import Branches
from topicgrove.tree.reshaping import Division, Reshaping, Transfer

if TYPE_CHECKING:
    from topicgrove.grove.grove import Grove

# What is left of a parent's share after its children's is rounding, up to here.
ROUNDING = 1e-5
# A document's share of a split topic goes to the parts as this power of its cosines with them.
SHARPNESS = 4

Counts = Callable[[np.ndarray], sparse.csr_array]  # of the model's terms, in the given rows


def of_documents(passages: Counts, document_of: np.ndarray) -> Counts:
    def summed(documents: np.ndarray) -> sparse.csr_array:
        firsts, lasts = np.searchsorted(document_of, [documents, documents + 1])
        rows, bounds = ranges(firsts, lasts - firsts), np.append(0, np.cumsum(lasts - firsts))
        shape = len(documents), len(rows)
        return sparse.csr_array((np.ones(len(rows), np.float32), np.arange(len(rows)), bounds), shape) @ passages(rows)

    return summed


def stored_counts(grove: "Grove", first_row: int = 0) -> Counts:
    return lambda rows: grove.corpus.counts.take(rows + first_row)[:, grove.model_terms]


@dataclass(frozen=True)
class Divider:
    term_counts: np.ndarray  # (parts, terms): of each part's examples
    idf: np.ndarray
    centres: np.ndarray  # (terms, parts)

    @classmethod
    def of(cls, examples: Sequence[sparse.csr_array]) -> "Divider":
        every = sparse.vstack(examples, format="csr")
        idf = np.log((1 + every.shape[0]) / np.maximum(np.bincount(every.indices, minlength=every.shape[1]), 1))
        weighted = [part.log1p() * idf for part in examples]
        sums = np.array([part.T @ (1 / np.maximum(np.sqrt(part.power(2).sum(axis=1)), 1e-12)) for part in weighted])
        centres = sums.T / np.maximum(np.linalg.norm(sums, axis=1), 1e-12)
        return cls(np.array([part.sum(axis=0) for part in examples]), idf, centres)

    def parts(self, counts: sparse.csr_array) -> np.ndarray:
        """(rows, parts), summing to 1. A row that is like none goes to the first."""
        likeness = (counts.sorted_indices().log1p() @ (self.centres * self.idf[:, None])) ** SHARPNESS
        likeness[:, 0] += ~likeness.any(axis=1)
        return likeness / reduce(np.add, likeness.T)[:, None]


class Replay:
    def __init__(self, grove: "Grove") -> None:
        self._grove = grove
        self.shape = Reshaping(grove.fitted_tree, grove.edits)

    @cached_property
    def steps(self) -> list[tuple[Division, Divider] | tuple[Transfer, int]]:
        """Each with what it needs of the documents: the examples' terms, or the document's row."""
        grove, steps = self._grove, self.shape.steps
        counts = of_documents(stored_counts(grove), grove.shelf.document_of)
        moved = iter(grove.shelf.rows_of([step.document for step in steps if isinstance(step, Transfer)]).tolist())
        return [
            (step, Divider.of([counts(grove.shelf.rows_of(keys)) for keys in step.examples]))
            if isinstance(step, Division)
            else (step, next(moved))
            for step in steps
        ]

    @cached_property
    def to_own(self) -> sparse.csr_array:
        """(fitted topics, plots): takes the children's shares from each topic's."""
        parents = np.array(self._grove.fitted_tree.parent_positions)
        children, shape = np.flatnonzero(parents >= 0), (len(parents), len(self.shape.owners))
        taken = sparse.csr_array((np.ones(len(children)), (children, parents[children])), shape)
        return sparse.csr_array(sparse.eye_array(*shape) - taken, dtype=np.float32)

    def in_plots(
        self, fitted: Placement, counts: Counts, stored_as: np.ndarray | None = None, folder: Path | None = None
    ) -> Placement:
        """Own shares and homes among the plots. `stored_as` has each row's document, if the rows are the grove's."""
        homes, steps, to_own = np.array(fitted.homes), self.steps, self.to_own
        is_pooled = np.zeros(to_own.shape[1] + 1, bool)  # the last is for no home
        is_pooled[[plot for step, _ in steps if isinstance(step, Division) for plot in step.pooled]] = True
        moved = [document for _, document in steps if isinstance(document, int)]
        stored_as = np.full(len(homes), -2) if stored_as is None else stored_as

        def block(shard: Shard) -> sparse.csr_array:
            own = shard.csr() @ to_own
            own.data[own.data < ROUNDING] = 0
            is_touched = (
                (own @ is_pooled[:-1] > 0) | is_pooled[homes[shard.rows]] | np.isin(stored_as[shard.rows], moved)
            )
            touched = np.flatnonzero(is_touched)
            rows, shares = touched + shard.first_row, own[touched].toarray()
            own_homes = homes[rows]
            for step in steps:
                match step:
                    case (Division() as division, Divider() as divider):
                        _divide(shares, own_homes, division, divider, lambda some: counts(rows[some]))
                    case (Transfer(plot=plot), int(document)):
                        for row in np.flatnonzero(stored_as[rows] == document):
                            _transfer(shares[row], own_homes[row], plot)
                            own_homes[row] = plot
            homes[rows] = own_homes
            order = np.where(is_touched, shard.n_rows + np.cumsum(is_touched) - 1, np.arange(shard.n_rows))
            own = sparse.vstack([own, compressed(shares)], format="csr")[order]
            own.eliminate_zeros()
            return own.sorted_indices()

        return Placement.given(self._grove.workers.map(block, fitted.shares.shards), homes, folder)

    def in_topics(self, plots: Placement, ids: list[str], branches: Branches, folder: Path | None = None) -> Placement:
        """From the plots to the topics `ids`, which are those that had documents when the edits were last replayed."""
        topic_of = self.topic_of(ids)
        shown = np.flatnonzero(topic_of[:-1] >= 0)
        held = sparse.csr_array(
            (np.ones(len(shown), np.float32), (shown, topic_of[shown])), (plots.shares.n_columns, len(ids))
        )
        to_shares, homes = held @ branches.lineage.T, topic_of[plots.homes]
        is_shown = (topic_of[:-1] >= 0).astype(np.float32)

        def block(shard: Shard) -> sparse.csr_array:
            scale = (homes[shard.rows] >= 0) / np.maximum(shard.csr() @ is_shown, np.float32(1e-30))
            shares = shard.csr() @ to_shares
            shares.data *= np.repeat(scale, np.diff(shares.indptr))
            shares.eliminate_zeros()
            return shares.sorted_indices()

        return Placement.given(self._grove.workers.map(block, plots.shares.shards), homes, folder)

    def topic_of(self, ids: list[str]) -> np.ndarray:
        """For each plot, and last for none: its owner's place in `ids`, else the nearest ancestor's; -1 if hidden."""
        places = {id: place for place, id in enumerate(ids)}

        def place(owner: str | None) -> int:
            return next((places[id] for id in self.shape.lineage(owner) if id in places), 0 if owner else -1)

        return np.array([*map(place, self.shape.owners), -1], np.int32)


def _divide(own: np.ndarray, homes: np.ndarray, division: Division, divider: Divider, counts: Counts) -> None:
    pool, lives_there = reduce(np.add, own.T[division.pooled]), np.isin(homes, division.pooled)
    if len(rows := np.flatnonzero((pool > 0) | lives_there)):
        parts = divider.parts(counts(rows))
        own[:, division.pooled] = 0
        own[rows[:, None], division.parts] = parts * pool[rows, None]
        homes[lives_there] = np.array(division.parts)[parts[lives_there[rows]].argmax(axis=1)]


def _transfer(own: np.ndarray, home: int, plot: int) -> None:
    """What the document held of its home, it now holds of the plot."""
    if home < 0:
        own[plot] = 1
    elif home != plot:
        own[plot], own[home] = own[plot] + own[home], 0
