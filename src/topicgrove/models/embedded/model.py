"""What a model whose topics may be points keeps of them."""

from abc import ABC
from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from topicgrove.errors import InputError
from topicgrove.models.base import Job, TopicModel
from topicgrove.models.embedded.points import Points
from topicgrove.models.embedded.projection import Projection
from topicgrove.models.embedded.vectors import WordVectors
from topicgrove.models.training import State

_SAVED = ("term_points_", "topic_points_", "sharpness_")


class PointModel(TopicModel, ABC):
    """With `points`, a fit also sets these.

    Attributes
    ----------
    term_points_ : (terms, dimensions)
        NaN for a term without a vector.
    topic_points_ : (topics, dimensions)
    sharpness_ : (topics,)
    """

    points: Points | None = None

    def _projection(self, job: Job) -> Projection | None:
        if self.points is None:
            return None
        if not isinstance(self.points, Points):
            raise InputError(f'points must be tg.Points("euclidean") or tg.Points("hyperbolic"), not {self.points!r}.')
        projection = self.points.projection(job)
        self.term_points_ = np.full((job.counts.n_columns, projection.term_points.shape[1]), np.nan, np.float32)
        self.term_points_[projection.located] = projection.term_points
        self._given_words = np.array(job.terms if self.points.vectors else [], str)
        return projection

    def _keep_points(self, fits: Sequence[State], topics: Sequence[np.ndarray]) -> None:
        """From each fit, the points of the topics that it gave to `components_`."""
        if self.points:
            self.topic_points_, self.sharpness_ = (
                np.concatenate([fit[name][own] for fit, own in zip(fits, topics, strict=True)])
                for name in ("points", "sharpness")
            )

    def state(self) -> State:
        if self.points is None:
            return super().state()
        return super().state() | {name: getattr(self, name) for name in _SAVED} | {"given_words": self._given_words}

    def restore(self, state: State) -> Self:
        """Given vectors come back for the terms that had them, so that a refit needs no file."""
        state = dict(state)
        self._given_words = state.pop("given_words", np.array([], str))
        if self.points and len(self._given_words):
            vectors = WordVectors(self._given_words.tolist(), np.nan_to_num(state["term_points_"]))
            self.points = replace(self.points, vectors=vectors)
        return super().restore(state)
