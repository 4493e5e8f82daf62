"""The estimator."""

from dataclasses import fields
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from topicgrove.shards.workers import Workers
from topicgrove.taxonomy.hyperbolic.graph import Graph, numbered
from topicgrove.taxonomy.hyperbolic.ranking import Ranking, hold_out, rank
from topicgrove.taxonomy.hyperbolic.space import Space
from topicgrove.taxonomy.hyperbolic.training import Training, train
from topicgrove.taxonomy.pair_lists import pairs_of


class PoincareEmbedding(BaseEstimator):
    """Embeds pairs (u, v), "u is a v", so that a term lies nearer to its hypernyms than to any other term.

    Parameters
    ----------
    n_components
        The number of dimensions.
    max_iter, burn_in
        The passes over the pairs, and those that come first, at a low rate and with hypernyms as negatives.
    n_negatives
        The terms that each pair is contrasted with.
    manifold
        Where the steps are taken: "poincare" or "lorentz". The result is given in the ball either way.
    learning_rate
        The longest first step, as a hyperbolic distance. It falls evenly to nothing.
    closure
        Whether to add the pairs that follow from chains of pairs, as when only direct parents are given.
    random_state, n_jobs
        The seed, and the number of threads, which never changes the result.

    Attributes
    ----------
    terms_ : array of shape (n_terms,)
        In sorted order.
    embedding_ : array of shape (n_terms, n_components)
        Points of the Poincaré ball.
    space_ : Space
        Both together, with distances, is-a scores, nearest terms and export.
    loss_curve_ : list of float
    """

    def __init__(
        self,
        n_components: int = 10,
        *,
        max_iter: int = 150,
        n_negatives: int = 50,
        manifold: str = "poincare",
        learning_rate: float = 0.5,
        burn_in: int = 20,
        closure: bool = False,
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.max_iter = max_iter
        self.n_negatives = n_negatives
        self.manifold = manifold
        self.learning_rate = learning_rate
        self.burn_in = burn_in
        self.closure = closure
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, pairs: Any, y: None = None) -> Self:
        """`pairs` is any iterable of pairs, a frame or array whose first columns hold them, or the path of a file."""
        training = self._training()
        self.terms_, self._graph = self._numbered(pairs)
        self.embedding_, self.loss_curve_ = train(self._graph, training, Workers.of(self.n_jobs))
        self.space_ = Space(self.terms_.tolist(), self.embedding_)
        return self

    def reconstruction(self) -> Ranking:
        """How the fitted pairs' hypernyms rank by distance. It measures what was memorised, not what is right."""
        check_is_fitted(self)
        return rank(self.embedding_, self._graph, self._graph)

    def link_prediction(self, pairs: Any, share: float = 0.1) -> Ranking:
        """Hide a `share` of the pairs that touch no root or leaf, train, and rank them. The estimator is unchanged."""
        training = self._training()
        _, graph = self._numbered(pairs)
        hidden = hold_out(graph, share, training.random_state)
        ball, _ = train(graph.only(~hidden), training, Workers.of(self.n_jobs))
        return rank(ball, graph.only(hidden), graph)

    def _numbered(self, pairs: Any) -> tuple[np.ndarray, Graph]:
        terms, narrower, broader = numbered(pairs_of(pairs))
        graph = Graph.of(len(terms), narrower, broader)
        return terms.to_numpy(), graph.closure() if self.closure else graph

    def _training(self) -> Training:
        return Training(**{field.name: getattr(self, field.name) for field in fields(Training)})
