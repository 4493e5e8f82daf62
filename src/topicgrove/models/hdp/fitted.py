"""The topics that the HDP's sampler leaves."""

from functools import cached_property

import numpy as np

from topicgrove.models.artm.panel import Panel
from topicgrove.models.artm.placing import SharePrior
from topicgrove.models.fitted import Fitted
from topicgrove.models.lanes import padded
from topicgrove.shards.matrix import Shard

ROUNDS = 20


class FittedHDP(Fitted):
    def _shares(self, shard: Shard) -> np.ndarray:
        """The fixed point of θ_k = norm_k(αβ_k + Σ_w n_w·norm_k(φ_kw·θ_k)), from equal shares."""
        return np.ascontiguousarray(self._panel.shares(shard, ROUNDS)[:, : len(self.components_)])

    def lay_out(self) -> None:
        self._panel.lay_out()

    @cached_property
    def _panel(self) -> Panel:
        fixed = self.state["prior_"]
        prior = SharePrior(*padded(np.array([np.ones_like(fixed), fixed, np.zeros_like(fixed)])))
        return Panel(self.components_, np.arange(len(fixed)), self.components_[:0], prior)
