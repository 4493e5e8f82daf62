"""The tree that the nested HDP's inference leaves."""

from functools import cached_property

import numpy as np
from scipy import sparse

from topicgrove.models.fitted import Fitted
from topicgrove.models.nhdp.local import Topics, local_step
from topicgrove.models.nhdp.shape import Shape
from topicgrove.shards.matrix import Shard, ShardedMatrix


class FittedNestedHDP(Fitted):
    def _shares(self, shard: Shard) -> np.ndarray:
        """The part of a document's tokens that its subtree puts at or under each node; 0 outside the subtree."""
        positive, shape = ShardedMatrix.of(shard.csr()).shard(0, shard.n_rows), self._topics.shape
        found = local_step(positive, self._topics, self.parameters["subtree_size"])
        chosen = found.doc_nodes >= 0
        documents = np.nonzero(chosen)[0]
        held = found.doc_counts[chosen]
        own = held / np.bincount(documents, held)[documents], (documents, found.doc_nodes[chosen])
        return (sparse.csr_array(own, shape=(shard.n_rows, len(shape))) @ shape.lineage).astype(np.float32).toarray()

    def _links(self) -> np.ndarray:
        """Each child's part of the tokens that pass through its parent."""
        children = np.flatnonzero(self.parents_ >= 0)
        parents, mass = self.parents_[children], (self.state["sizes_"] @ self._topics.shape.lineage)[children]
        return np.array([parents, children, mass / np.bincount(parents, mass)[parents]])

    @cached_property
    def _topics(self) -> Topics:
        shape = Shape(self.parents_)
        return Topics(shape, shape.popularity(self.state["usage_"]), np.ascontiguousarray(self.components_.T))
