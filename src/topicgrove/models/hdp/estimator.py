"""The hierarchical Dirichlet process as a scikit-learn estimator."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from topicgrove.errors import InputError
from topicgrove.models.base import Job, TopicModel
from topicgrove.models.checks import at_least, given, one_of
from topicgrove.models.footprint import check_room_for_topics
from topicgrove.models.hdp.chain import Chain
from topicgrove.models.hdp.expectation import expected_counts
from topicgrove.models.hdp.fitted import FittedHDP
from topicgrove.models.hdp.sample import token_weights, training_counts
from topicgrove.models.hdp.start import carried_over, clustered, warmed
from topicgrove.models.hdp.tokens import Tokens
from topicgrove.models.hdp.usage import in_use
from topicgrove.models.training import TRACED_TERMS, State
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.tree.ranking import top_terms

MOST_SLOTS = 2**16 - 1
SMALLEST_ETA = 1e-4
# Up to this many terms, drawing every cell of φ costs no more than drawing a few.
EXACT_TERMS = 200
# Expected counts have been smoothed by η already; adding more than this again made held-out perplexity worse.
MOST_SMOOTHING = 0.01
# The fit is noisy from sweep to sweep, and topics go on sharpening for a while after it has settled.
WINDOW = 25
BURN_IN = 150
# The summary of the last state holds so many matrices the size of Φ.
COPIES = 2


class HDP(TopicModel):
    """Topics whose number the data choose (Teh, Jordan, Beal and Blei 2006), by parallel Gibbs sampling.

    Parameters
    ----------
    n_components : int
        The most topics that there can be. There are never more than documents.
    initial_topics : int or None
        How many the chain starts from. None means twice the root of the number of documents, up to 100.
    eta : float or None
        The Dirichlet prior of a topic's terms; smaller gives more topics. None means 1000 / terms, within 0.01 to 0.05.
    sampler : "auto", "exact" or "poisson"
        "poisson" draws φ sparsely. "auto" is exact up to 200 terms.
    start : "graph" or "random"
        Begin from clusters of the neighbour graph, or with each token in a random topic.
    max_iter : int
        The most sweeps.
    tol : float
        Stop when 25 sweeps change the mean fit by less than this many nats a token. 0 runs every sweep.
    weights : "one", "idf" or "pmi"
    random_state : int, RandomState or None
    n_jobs : int or None
        Threads; None means all cores. The result does not depend on it.

    Attributes
    ----------
    components_ : (topics, terms) float32
        The topics in use, largest first.
    n_components_ : int
    alpha_, gamma_ : float
        The last draws of the documents' and the collection's concentrations.
    prior_ : (topics,) float32
        αβ, in the units of the weighted counts: what a document holds of each topic before its terms are seen.
    """

    _saved = ("prior_", "alpha_", "gamma_")
    _fitted_class = FittedHDP

    def __init__(
        self,
        n_components: int = 1000,
        *,
        initial_topics: int | None = None,
        eta: float | None = None,
        sampler: str = "auto",
        start: str = "graph",
        max_iter: int = 1000,
        tol: float = 0.01,
        weights: str = "one",
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.initial_topics = initial_topics
        self.eta = eta
        self.sampler = sampler
        self.start = start
        self.max_iter = max_iter
        self.tol = tol
        self.weights = weights
        self.random_state = random_state
        self.n_jobs = n_jobs

    @property
    def n_components_(self) -> int:
        return len(self.components_)

    def most_levels(self) -> list[int]:
        self._check_parameters()
        return [self.n_components]

    def _fit(self, job: Job) -> None:
        self._check_parameters()
        chain, state = self._begin(job)

        def traced_terms(state: State) -> np.ndarray:
            counts = chain.counts(state)
            return top_terms(counts[:, _used_slots(counts)].toarray().T, TRACED_TERMS)

        # Sweeps over a small collection are cheap, and its spare topics take longer to die than its fit to settle.
        min_iter = min(2**26 // len(chain.tokens), 2 * BURN_IN)
        limits: dict[str, Any] = {"max_iter": self.max_iter, "tol": self.tol, "window": WINDOW, "min_iter": min_iter}
        self._summarise(chain, job.training.run("topics", state, chain.step, traced_terms, **limits))

    def _check_parameters(self) -> None:
        at_least(1, n_components=self.n_components, max_iter=self.max_iter, **given(initial_topics=self.initial_topics))
        at_least(0.0, tol=self.tol)
        at_least(SMALLEST_ETA, **given(eta=self.eta))
        one_of("sampler", self.sampler, ("auto", "exact", "poisson"))
        one_of("start", self.start, ("graph", "random"))
        if self.n_components is None or self.n_components > MOST_SLOTS:
            raise InputError(f"n_components is the most topics, 1 to {MOST_SLOTS}; it cannot be {self.n_components}.")
        if (self.initial_topics or 1) > self.n_components:
            raise InputError(f"initial_topics is over n_components ({self.n_components}). Lower it or raise the cap.")

    def _begin(self, job: Job) -> tuple[Chain, State]:
        rng = np.random.default_rng([job.seed, 0, 1])
        counts = training_counts(job.counts, rng)
        n_documents, n_terms = counts.shape
        tokens = Tokens.of(counts, token_weights(ShardedMatrix.of(counts), job.weights))
        tokens = replace(tokens, by_document=job.workers.shared(tokens.by_document))
        eta = float(self.eta or np.clip(1000 / n_terms, 0.01, 0.05))
        exact = n_terms <= EXACT_TERMS if self.sampler == "auto" else self.sampler == "exact"
        attempts = int(np.clip(2**18 // len(tokens), 1, 4))  # cheap on a small collection
        chain = Chain(tokens, eta, exact, attempts, BURN_IN, job.seed, job.workers)
        n_slots = min(self.n_components, n_documents)
        n_topics = min(self.initial_topics or min(int(2 * n_documents**0.5), 100), n_slots)
        if job.clustering:
            n_topics = min(len(np.unique(job.clustering.leaves)), n_slots)
        check_room_for_topics(n_topics, n_terms, COPIES)
        if job.clustering:
            assigned = carried_over(job.clustering, job.counts, ShardedMatrix.of(counts), n_slots, chain)
        elif self.start == "graph":
            assigned = clustered(ShardedMatrix.of(counts), n_topics, chain)
        else:
            assigned = rng.integers(n_topics, size=len(tokens), dtype=np.uint16)
        return chain, warmed(assigned, n_slots, chain, rng)

    def _summarise(self, chain: Chain, state: State) -> None:
        counts = chain.counts(state)
        slots = _used_slots(counts)
        rank = np.full(counts.shape[1], len(slots), np.uint16)
        rank[slots] = np.arange(len(slots))
        self.alpha_, self.gamma_ = state["concentrations"]
        prior = self.alpha_ * state["weights"][slots]
        assigned = rank[state["assigned"]]
        term_topic = expected_counts(chain.tokens, assigned, counts[:, slots], prior, chain.eta, chain.workers)
        term_topic += min(chain.eta, MOST_SMOOTHING)
        term_topic /= term_topic.sum(axis=0, dtype=np.float64).astype(np.float32)
        self.components_ = np.ascontiguousarray(term_topic.T)
        self.parents_ = np.full(len(slots), -1)
        self.prior_ = (prior * chain.tokens.unit).astype(np.float32)


def _used_slots(counts: sparse.csr_array) -> np.ndarray:
    """The slots of the topics in use, largest first."""
    sizes = counts.sum(axis=0, dtype=np.float64)
    return np.argsort(-sizes, kind="stable")[: in_use(sizes).sum()]
