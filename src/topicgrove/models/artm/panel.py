"""Fitted topics among which documents are shared out, laid out as the kernel reads them."""

from dataclasses import dataclass

import numpy as np

from topicgrove.models.artm.levels import term_blocks
from topicgrove.models.artm.placing import SharePrior, expect
from topicgrove.models.lanes import padded_zeros
from topicgrove.shards.matrix import Shard


@dataclass
class Panel:
    topic_term: np.ndarray
    topics: np.ndarray  # its rows that take part
    background: np.ndarray  # (topics, terms), which come after them
    prior: SharePrior
    _term_topic: np.ndarray | None = None

    def shares(self, shard: Shard, rounds: int) -> np.ndarray:
        """θ, padded to lanes. For a few documents, a panel that is not yet laid out takes only their terms."""
        if self._term_topic is None and len(shard.data) < shard.n_columns // 4:
            columns, own = shard.own_columns()
            shard, term_topic = Shard(0, shard.indptr, own, shard.data, len(columns)), self._rows(columns)
        else:
            term_topic = self.lay_out()
        return expect(shard, term_topic, self.prior.scale, self.prior.offsets(shard), rounds).doc_topic

    def lay_out(self) -> np.ndarray:
        if self._term_topic is None:
            self._term_topic = self._rows(np.arange(self.topic_term.shape[1]))
        return self._term_topic

    def among(self, topics: np.ndarray) -> "Panel":
        """Other topics of the same model, with no prior but the background's."""
        n, n_background = len(topics), len(self.background)
        scale, fixed, per_token = padded_zeros(3, n + n_background)
        scale[: n + n_background] = 1
        per_token[n : n + n_background] = self.prior.per_token[len(self.topics) :][:n_background]
        return Panel(self.topic_term, topics, self.background, SharePrior(scale, fixed, per_token))

    def _rows(self, terms: np.ndarray) -> np.ndarray:
        n_topics = len(self.topics) + len(self.background)
        term_topic, above = padded_zeros(len(terms), n_topics), self.topic_term[: self.topics[-1] + 1]
        for rows in term_blocks(len(terms)):
            own = above.take(terms[rows], axis=1)[self.topics]
            term_topic[rows, :n_topics] = np.vstack([own, self.background[:, terms[rows]]]).T
        return term_topic
