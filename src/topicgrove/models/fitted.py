"""What a fit leaves behind: enough to place documents, without the estimator and so without scikit-learn."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from topicgrove.models.training import State
from topicgrove.models.weights import TermWeights
from topicgrove.shards.matrix import Shard


@dataclass(frozen=True, eq=False)
class Fitted(ABC):
    """An estimator's parameters and its `state()`, whose arrays may be read-only memory maps."""

    parameters: dict[str, Any]
    state: State

    @property
    def components_(self) -> np.ndarray:
        return self.state["components_"]

    @property
    def parents_(self) -> np.ndarray:
        return self.state["parents_"]

    def shares(self, shard: Shard) -> np.ndarray:
        """(documents, topics) float32: how much of each topic a document holds, the topic's subtopics included.

        The top level sums to 1, or to 0 for a document without usable terms. A row depends on that document's
        unweighted counts and the fitted model alone, bit for bit. Safe to call from several threads.
        """
        return self._shares(TermWeights(self.parameters["weights"], self.state["rarity_"]).apply(shard))

    @abstractmethod
    def _shares(self, shard: Shard) -> np.ndarray:
        """From weighted counts."""

    def links(self) -> sparse.csr_array:
        """(topics, topics): p(child | parent), with parents in the rows, for main parents and any others."""
        parents, children, strength = self._links()
        return sparse.csr_array((strength, (parents.astype(int), children.astype(int))), (len(self.parents_),) * 2)

    def _links(self) -> np.ndarray:
        """(3, links): parent, child, p(child | parent). A flat model has none."""
        return np.zeros((3, 0))

    def lay_out(self) -> None:  # noqa: B027
        """Before many documents are placed, make once what every thread or machine would otherwise make."""
