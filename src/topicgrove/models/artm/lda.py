"""PLSA and LDA: ARTM without regularisers, and with smoothing alone."""

from typing import Any

from topicgrove.models.artm.model import Recipe, RegularisedModel
from topicgrove.models.artm.regularisers import SmoothShares, SmoothTerms
from topicgrove.models.checks import at_least

# Smoothing leaves no zeros and no kinks, so EM can safely step further. This about halves its passes. Keep it under 1.
OVERSHOOT = 0.8


class PLSA(RegularisedModel):
    """Probabilistic latent semantic analysis (Hofmann 1999). The parameters are those of `ARTM`."""

    def __init__(
        self,
        n_components: int | None = None,
        *,
        weights: str = "one",
        start: str = "graph",
        max_iter: int = 100,
        tol: float = 1e-3,
        document_passes: int | None = None,
        batch_size: int | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.weights = weights
        self.start = start
        self.max_iter = max_iter
        self.tol = tol
        self.document_passes = document_passes
        self.batch_size = batch_size
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _recipe(self) -> Recipe:
        return Recipe.flat_of(self.n_components)


class LDA(RegularisedModel):
    """Latent Dirichlet allocation (Blei, Ng and Jordan 2003), fitted to its MAP estimate.

    `doc_topic_prior` and `topic_word_prior` are the counts added to n_td and n_wt: the Dirichlet parameters minus 1.
    They play the part that α and η have in a Gibbs sampler. The other parameters are those of `ARTM`.
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        doc_topic_prior: float = 0.05,
        topic_word_prior: float = 0.01,
        weights: str = "one",
        start: str = "graph",
        max_iter: int = 100,
        tol: float = 2e-4,
        document_passes: int | None = None,
        batch_size: int | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.doc_topic_prior = doc_topic_prior
        self.topic_word_prior = topic_word_prior
        self.weights = weights
        self.start = start
        self.max_iter = max_iter
        self.tol = tol
        self.document_passes = document_passes
        self.batch_size = batch_size
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _recipe(self) -> Recipe:
        at_least(0.0, doc_topic_prior=self.doc_topic_prior, topic_word_prior=self.topic_word_prior)
        priors = SmoothShares(self.doc_topic_prior), SmoothTerms(self.topic_word_prior)
        return Recipe.flat_of(self.n_components, regularisers=priors, overshoot=OVERSHOOT)
