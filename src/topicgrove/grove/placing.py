"""From counts to shares and homes. What a build stores and what `place` answers both come from here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from scipy import sparse

from topicgrove.grove.model_counts import lengths
from topicgrove.progress import stage
from topicgrove.shards.folder import Folder
from topicgrove.shards.matrix import Shard, ShardedMatrix, compressed
from topicgrove.shards.stack import stacked
from topicgrove.shards.workers import Workers
from topicgrove.tree.branches import Branches
from topicgrove.tree.topic_tree import TopicTree

if TYPE_CHECKING:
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
        weights = weights / np.maximum(np.bincount(document_of, weights), 1e-30)[document_of]
        mean = sparse.csr_array((weights.astype(np.float32), (document_of, np.arange(len(document_of)))))
        shares = ShardedMatrix.of(mean @ self.shares.csr())
        blocks = (shard.csr().toarray() for shard in shares.shards)
        return self.of(sharing.shared(self.of(blocks, branches)) if sharing else blocks, branches, folder)

    @classmethod
    def open(cls, segments: Sequence[Folder], name: str) -> Self:
        """The "passages" or the "documents". A segment in which they are the same holds only the first."""
        places = [(segment, name if f"{name}/homes.npy" in segment else "passages") for segment in segments]
        shares = stacked([ShardedMatrix.read(segment, f"{own}/") for segment, own in places])
        return cls(shares, np.concatenate([segment.array(f"{own}/homes.npy") for segment, own in places]))

    @classmethod
    def given(cls, blocks: Iterable[sparse.csr_array], homes: np.ndarray, folder: Path | None = None) -> Self:
        """From blocks of shares whose homes are known."""
        shares = ShardedMatrix.gather(blocks, folder)
        if folder:
            np.save(folder / "homes.npy", homes)
        return cls(shares, homes)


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
        branches, components = Branches(np.array(tree.parent_positions)), np.array([topic.component for topic in tree])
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
