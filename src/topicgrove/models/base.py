"""What all models have in common: scikit-learn's interface, and the contract that the rest of the product relies on."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data
from threadpoolctl import threadpool_limits

from topicgrove.errors import InputError
from topicgrove.models.fitted import Fitted
from topicgrove.models.start.tree import Start
from topicgrove.models.training import Checkpoint, State, Training
from topicgrove.models.weights import TermWeights
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.workers import Workers


@dataclass(frozen=True)
class Job:
    """Everything that one fit works with."""

    counts: ShardedMatrix  # unweighted; rows may be empty
    weights: TermWeights
    seed: int
    workers: Workers
    training: Training
    terms: Sequence[str] | None  # the columns' names
    modalities: Sequence[str] | None  # each column's modality; None means that all are words
    clustering: Start | None = None  # to begin from, in the place of the model's own start and shape


class TopicModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator, ABC):
    """A topic model on a sparse matrix of counts, documents by terms. A flat model is a tree of one level.

    Attributes
    ----------
    components_ : (topics, terms) float32
        p(term | topic). Only topics in use are listed, parents before their children.
    parents_ : (topics,) int
        The row of each topic's main parent, -1 at the top.
    trace_ : list of Step
        Fit, top terms and time along the training.
    n_iter_ : int
        The passes that training took.
    fitted_ : Fitted
        The same arrays, as the value that places documents.
    """

    # The fitted arrays besides those that every model has, and what places documents with them.
    _saved: ClassVar[tuple[str, ...]]
    _fitted_class: ClassVar[type[Fitted]]

    is_tree: ClassVar[bool] = False

    start: str
    weights: str
    random_state: Any
    n_jobs: int | None
    components_: np.ndarray
    parents_: np.ndarray

    @abstractmethod
    def _fit(self, job: Job) -> None:
        """Check the parameters; set `components_`, `parents_` and the attributes named in `_saved`."""

    def fit(
        self,
        X: Any,
        y: None = None,
        *,
        terms: Sequence[str] | None = None,
        modalities: Sequence[str] | None = None,
        clustering: Start | None = None,
        checkpoint: Checkpoint | None = None,
    ) -> Self:
        """Learn topics from the counts `X`. `terms` and `modalities` describe its columns; `y` is ignored.

        `clustering` is a tree of the rows to begin from, such as an earlier fit's homes. It decides the topics' number.
        """
        counts = self._counts(X, reset=True)
        if not len(counts.data):
            raise InputError("Every count is zero, so there is nothing to learn topics from.")
        for name, values in (("terms", terms), ("modalities", modalities)):
            if values is not None and len(values) != counts.n_columns:
                raise InputError(f"{name} has {len(values)} entries, but the counts have {counts.n_columns} columns.")
        weights, training = TermWeights.fit(self.weights, counts), Training(checkpoint)
        self.rarity_ = weights.rarity
        # BLAS adds in another order with another number of threads.
        with threadpool_limits(1):
            self._fit(
                Job(counts, weights, self.seed(), Workers.of(self.n_jobs), training, terms, modalities, clustering)
            )
        self.trace_, self.n_iter_ = training.trace, training.n_iter
        self.fitted_ = self._fitted_class(self.get_params(), self.state())
        self.fitted_.lay_out()
        return self

    def seed(self) -> int:
        """From which a fit draws its random numbers."""
        if isinstance(self.random_state, int) and not 0 <= self.random_state < 2**32:
            raise InputError(f"The seed must be from 0 to {2**32 - 1}, not {self.random_state}.")
        return int(check_random_state(self.random_state).randint(2**31))

    def transform(self, X: Any) -> np.ndarray:
        """(documents, topics): how much of each topic a document holds, the topic's subtopics included."""
        check_is_fitted(self, "fitted_")
        shards = self._counts(X, reset=False).shards
        return np.vstack(list(Workers.of(self.n_jobs).map(self.fitted_.shares, shards)))

    def links(self) -> sparse.csr_array:
        """(topics, topics): p(child | parent), with parents in the rows."""
        check_is_fitted(self, "fitted_")
        return self.fitted_.links()

    def promised_levels(self) -> list[int] | None:
        """The number of topics that the parameters fix for each level; None where the model finds its own."""
        return None

    def most_levels(self) -> list[int] | None:
        """The most topics at each level, where the model finds its own number."""
        return None

    def state(self) -> State:
        """The fitted model as plain arrays."""
        return {name: np.asarray(getattr(self, name)) for name in ("components_", "parents_", "rarity_", *self._saved)}

    def restore(self, state: State) -> Self:
        """Become the model whose `state` this is. The arrays may be read-only memory maps."""
        for name, array in state.items():
            setattr(self, name, array)
        self.fitted_ = self._fitted_class(self.get_params(), state)
        self.n_features_in_ = self.components_.shape[1]
        return self

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def _counts(self, X: Any, *, reset: bool) -> ShardedMatrix:
        if isinstance(X, ShardedMatrix):
            validate_data(self, X, reset=reset, skip_check_array=True)
            return X
        first = X[0] if isinstance(X, list) and X else None
        if isinstance(first, str) or (isinstance(first, list) and first and isinstance(first[0], str | tuple)):
            raise InputError(
                "A model takes a matrix of counts, with a row for each document. Give texts or tokens to "
                "topicgrove.build, or convert a gensim corpus with corpus2csc(corpus).T."
            )
        X = validate_data(self, X, accept_sparse="csr", reset=reset)
        check_non_negative(X, type(self).__name__)
        return ShardedMatrix.of(X)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags
