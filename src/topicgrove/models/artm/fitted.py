"""Levels of topics, as regularised EM leaves them."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from topicgrove.models.artm.modalities import weighted
from topicgrove.models.fitted import Fitted
from topicgrove.shards.matrix import Shard
from topicgrove.tree.branches import Branches

if TYPE_CHECKING:
    from topicgrove.models.artm.panel import Panel

# Rounds that find a document's shares once the topics are fitted; more no longer moved homes.
ROUNDS = 15
# So that the top level cannot rule out every branch that the leaves allow.
LEAST_SAY = np.float32(1e-6)


class FittedLevels(Fitted):
    def _shares(self, shard: Shard) -> np.ndarray:
        """A branch's share is the geometric mean of what its leaves get and what it gets among the top topics alone.

        The leaves know more, but change more from one sample to the next.
        """
        shard = weighted(shard, self.state["modality_weight_"])
        leaves, *top = (panel.shares(shard, ROUNDS) for panel in self._panels)
        shares = self._branches.summed(leaves)
        if not top:
            return shares
        n_top = len(self._top)
        factor = np.sqrt((top[0][:, :n_top] + LEAST_SAY) / np.maximum(shares[:, :n_top], np.float32(1e-30)))
        leaves[:, : len(self._branch_of)] *= factor.take(self._branch_of, axis=1)
        return self._branches.summed(leaves)

    def _links(self) -> np.ndarray:
        return self.state["links_"]

    def lay_out(self) -> None:
        for panel in self._panels:
            panel.lay_out()

    @cached_property
    def _branches(self) -> Branches:
        return Branches(self.parents_)

    @cached_property
    def _top(self) -> np.ndarray:
        return np.flatnonzero(self.parents_ < 0)

    @cached_property
    def _branch_of(self) -> np.ndarray:
        """(leaves,): the top topic above each."""
        return self._branches.lineage[self._top].argmax(axis=0)[self._branches.leaves]

    @cached_property
    def _panels(self) -> "list[Panel]":
        from topicgrove.models.artm.panel import Panel  # with Numba, which reading the topics does without
        from topicgrove.models.artm.placing import SharePrior

        prior = SharePrior(*self.state["share_prior_"])
        leaves = Panel(self.components_, self._branches.leaves, self.state["background_"], prior)
        return [leaves, leaves.among(self._top)] if len(self._top) < len(self.parents_) else [leaves]
