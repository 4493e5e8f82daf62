"""From counts to shares and homes. What a build stores and what `place` answers both come from here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from scipy import sparse

from topicgrove.grove.model_counts import lengths
from topicgrove.progress import stage
from topicgrove.shards.matrix import Shard, ShardedMatrix, compressed
from topicgrove.shards.workers import Workers
from topicgrove.tree.branches import Branches
from topicgrove.tree.succession import branches_of
from topicgrove.tree.topic_tree import TopicTree

if TYPE_CHECKING:
    from topicgrove.grove.grove import Grove
    from topicgrove.grove.joining.pairs import Sharing
    from topicgrove.grove.joining.rows import Rows
    from topicgrove.models.fitted import Fitted
    from topicgrove.models.joining.compass import Compass

# A smaller share goes to its siblings, which keeps the stored shares sparse.
LEAST_SHARE = 1e-3


def are_whole(document_of: np.ndarray) -> bool:
    """Whether every passage is a whole document."""
    return len(document_of) == document_of[-1] + 1


@dataclass(frozen=True)
class Placement:
    shares: ShardedMatrix  # (rows, topics)
    homes: np.ndarray  # (rows,): the topic where each home ends, -1 for none

    @classmethod
    def of(cls, blocks: Iterator[np.ndarray], branches: Branches, folder: Path | None = None) -> Self:
        """Gather dense blocks of shares, in `folder` or else in memory."""
        homes = []

        def sparse_blocks() -> Iterator[sparse.csr_array]:
            for block in blocks:
                homes.append(branches.homes(block))
                yield compressed(block)

        shares = ShardedMatrix.gather(sparse_blocks(), folder)
        if folder:
            np.save(folder / "homes.npy", np.concatenate(homes))
        return cls(shares, np.concatenate(homes))

    def of_documents(
        self,
        document_of: np.ndarray,
        lengths: np.ndarray,
        sharing: "Sharing | None",
        branches: Branches,
        folder: Path | None,
    ) -> Self:
        """From passages to their documents, whose shares are the mean of theirs, weighted by their `lengths`."""
        if are_whole(document_of):
            return self
        weights = np.where(lengths > 0, lengths, 1) * (self.homes >= 0)
        weights = (weights / np.maximum(np.bincount(document_of, weights), 1e-30)[document_of]).astype(np.float32)

        def blocks() -> Iterator[np.ndarray]:
            # The documents that begin in each shard of passages.
            bounds = np.unique([*(document_of[shard.first_row] for shard in self.shares.shards), document_of[-1] + 1])
            for first, last in pairwise(bounds.tolist()):
                rows = slice(*np.searchsorted(document_of, [first, last]).tolist())
                mean = sparse.csr_array((weights[rows], (document_of[rows] - first, np.arange(rows.stop - rows.start))))
                yield (mean @ self.shares.shard(rows.start, rows.stop).csr()).toarray()

        return self.of(sharing.shared(self.of(blocks(), branches)) if sharing else blocks(), branches, folder)

    def only(self, kept: np.ndarray, folder: Path) -> Self:
        """The rows that are marked."""
        shards = (shard for shard in self.shares.shards if kept[shard.rows].any())
        return self.given((shard.csr()[kept[shard.rows]] for shard in shards), self.homes[kept], folder)

    @classmethod
    def given(cls, blocks: Iterable[sparse.csr_array], homes: np.ndarray, folder: Path | None = None) -> Self:
        """From blocks of shares whose homes are known."""
        shares = ShardedMatrix.gather(blocks, folder)
        if folder:
            np.save(folder / "homes.npy", homes)
        return cls(shares, homes)


def keep_placements(grove: "Grove", kept: np.ndarray, folder: Path) -> None:
    """Write the segment of fitted placements that holds the documents marked `kept`."""
    passages = kept[grove.shelf.document_of]
    grove.placement("passages", edited=False).only(passages, folder / "passages")
    if passages.sum() > kept.sum():
        grove.placement("documents", edited=False).only(kept, folder / "documents")


@dataclass(frozen=True)
class Placer:
    """Places passages among all of the model's topics."""

    model: "Fitted"
    workers: Workers
    compass: "Compass | None" = None  # given with points, which then have a say

    @cached_property
    def branches(self) -> Branches:
        return Branches(np.asarray(self.model.parents_))

    def blocks(self, counts: ShardedMatrix, points: "Rows | None" = None) -> Iterator[np.ndarray]:
        """The shares of each shard of `counts`, which has the model's terms as its columns."""
        with stage("Placing", counts.n_rows) as advance:
            for number, found in enumerate(self.workers.spread(self._shares, counts.shards)):
                block = found.toarray()
                if self.compass and points:
                    shard = counts.shards[number]
                    tokens = shard.csr().sum(axis=1)
                    block = self._sparser(
                        self.compass.blended(block, tokens, points[shard.rows], self.branches.lineage)
                    )
                advance(len(block))
                yield block

    def _shares(self, shard: Shard) -> sparse.csr_array:
        return compressed(self._sparser(self.model.shares(shard)))

    def _sparser(self, shares: np.ndarray) -> np.ndarray:
        # With very many topics the largest share itself can be small; a home must not be lost to that.
        least = np.minimum(LEAST_SHARE, shares.max(axis=1) / 100)
        return self.branches.without(shares, least=least)

    def among(
        self,
        counts: ShardedMatrix,
        points: "Rows | None",
        document_of: np.ndarray,
        sharing: "Sharing | None",
        tree: TopicTree,
        folder: Path | None = None,
    ) -> Placement:
        """The documents among the topics of a fitted tree: in `folder`, with their passages, or else in memory."""
        branches, components = branches_of(tree), np.array([topic.component for topic in tree])
        blocks = self.narrowed(Placement.of(self.blocks(counts, points), self.branches).shares, components)
        if sharing and are_whole(document_of):
            blocks, sharing = sharing.shared(Placement.of(blocks, branches)), None
        passages = Placement.of(blocks, branches, folder and folder / "passages")
        return passages.of_documents(document_of, lengths(counts), sharing, branches, folder and folder / "documents")

    def narrowed(self, shares: ShardedMatrix, components: np.ndarray) -> Iterator[np.ndarray]:
        """Shares among the model's topics as shares among the tree's, which are these `components` of the model."""
        dropped = self.branches.lineage[:, components].sum(axis=1) == 0

        def narrow(shard: Shard) -> np.ndarray:
            block = shard.csr().toarray()
            return (self.branches.without(block, dropped) if dropped.any() else block).take(components, axis=1)

        return self.workers.map(narrow, shares.shards)
