"""Regularised EM for one level of topics, offline or online."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from topicgrove.models.artm.kernels import TINY, normalise
from topicgrove.models.artm.modalities import Modalities
from topicgrove.models.artm.placing import SharePrior
from topicgrove.models.artm.regularisers import Regulariser, ShareRegulariser, TermRegulariser, Topics
from topicgrove.models.artm.sample import Sample
from topicgrove.models.artm.statistics import ExpectationStep, Part, PseudoDocuments, add_at_anchors
from topicgrove.models.base import Job
from topicgrove.models.embedded.projection import Projection
from topicgrove.models.footprint import give_back_memory
from topicgrove.models.lanes import padded, padded_zeros
from topicgrove.models.training import TRACED_TERMS, State
from topicgrove.shards.matrix import Shard, ShardedMatrix
from topicgrove.tree.ranking import top_terms

Kind = TypeVar("Kind", bound=Regulariser)

# Rounds for each document in a pass: when its shares are kept from the last pass, and when they start afresh.
WARM_ROUNDS = 2
COLD_ROUNDS = 10
# And in the passes that extend a sample's fit to the whole collection.
ONLINE_ROUNDS = 6
# Added to Φ in those passes, so that a term which the sample lacks goes to its documents' topics.
UNSEEN_TERM = 1e-10
# In a larger Φ, a shard's rows of n_wt would take hundreds of megabytes, nearly all of it zeros.
MOST_DENSE_CELLS = 2**25
# A large collection changes sooner, since its statistics may have a network to cross.
MOST_DENSE_IN_SAMPLE = 2**22
# Background topics together get this many prior tokens for each token of a document.
BACKGROUND_PRIOR = 0.25
# Online, batch k has the weight (LEARNING_OFFSET + k)^-LEARNING_DECAY. The offset is small because the counts begin at
# the collection's scale, not at zero.
LEARNING_OFFSET = 2
LEARNING_DECAY = 0.7
# Overshooting waits for the large first steps to pass, and extends no step beyond this factor.
PLAIN_PASSES = 2
LONGEST_STEP = 4


@dataclass(frozen=True)
class Anchors:
    """Draws each document towards its cluster in the start: r_td = strength for that topic."""

    topics: np.ndarray  # (documents,), -1 for a document that the start did not see
    strength: float


@dataclass(frozen=True)
class Parents:
    """The level above as pseudo-documents, whose shares are Ψ (Chirkova and Vorontsov 2016)."""

    counts: Shard  # (parents, terms): λ n_wa
    sparsity: float

    def offsets(self, links: np.ndarray, n_topics: int) -> np.ndarray:
        """r_ta = τ (p(a|t) - 1/A), with τ in units of a child's mean mass."""
        joint = links * self.counts.csr().sum(axis=1)[:, None]
        parent_given_child = joint / np.maximum(joint.sum(axis=0), 1e-30)
        strength = self.sparsity * self.counts.data.sum() / n_topics
        return (strength * (parent_given_child - 1 / len(links))).astype(np.float32)


@dataclass(frozen=True)
class EM:
    """The state holds `term_topic` (Φ), `term_counts` (n_wt), and where they apply `doc_topic` (Θ) and `links` (Ψᵀ)."""

    job: Job
    modalities: Modalities
    n_subject: int
    n_background: int
    regularisers: Sequence[Regulariser]
    document_passes: int | None
    batch_size: int | None
    anchors: Anchors | None = None
    parents: Parents | None = None
    overshoot: float = 0.0
    projection: Projection | None = None
    sample: Sample | None = None  # of a large collection, whose job this then has

    @property
    def n_topics(self) -> int:
        return self.n_subject + self.n_background

    def begun(self, term_counts: np.ndarray) -> State:
        """The state at the first guess `term_counts`, (terms, topics)."""
        state = {"term_counts": padded(term_counts), "term_topic": padded_zeros(*term_counts.shape)}
        self._normalise(state["term_counts"], state["term_topic"])
        if self.document_passes is None and self.batch_size is None:
            equal = np.float32(1 / self.n_topics)
            state["doc_topic"] = padded(np.broadcast_to(equal, (self.job.counts.n_rows, self.n_topics)))
            if self.anchors:
                add_at_anchors(state["doc_topic"], self.anchors.topics, 1)
        if self.parents:
            state["links"] = padded(np.full((self.parents.counts.n_rows, self.n_topics), 1 / self.n_topics))
        return state

    def fit(self, phase: str, guess: Callable[[], np.ndarray], max_iter: int, tol: float) -> State:
        """The first guess is as large as Φ, so it is made here, where it need not outlive the first state."""
        if self.sample:
            give_back_memory()
        state = self.begun(guess())
        step = self._online_pass if self.batch_size else self._offline_pass
        latest = max((regulariser.after for regulariser in self.regularisers), default=0)
        limits = {"max_iter": max_iter, "min_iter": latest + 3}
        state = self.job.training.run(phase, state, step, self._leading_terms, tol=tol, **limits)
        state.pop("doc_topic", None)
        return state

    def extend(self, state: State, passes: int, iteration: int) -> State:
        """From the sample's fit to the collection's, by incremental EM (Neal and Hinton 1998).

        A batch's n_wt joins those so far, and Φ follows. In a later pass it takes the place of its part of them.
        """
        if not self.sample:
            return state
        batches, whole = self.sample.batches(passes), self.sample.whole

        def step(state: State, number: int) -> float:
            chosen, replaced = batches[number].rows(), batches[number].replaces
            state["term_topic"] += np.float32(UNSEEN_TERM) * (state["term_counts"].sum(axis=0) > 0)
            parts = (Part(shard, chosen=chosen[shard.rows]) for shard in whole.shards)
            expectation = replace(self._expectation(state, iteration, ONLINE_ROUNDS), is_sparse=True)
            if replaced:
                state["term_counts"] *= np.float32(1 - replaced)
            likelihood, tokens = self._gather(state, expectation, parts, state["term_counts"])
            self._maximise(state, iteration)
            return likelihood / tokens

        state = self.job.training.run("all documents", state, step, self._leading_terms, max_iter=len(batches), tol=0)
        give_back_memory()
        return state

    def _leading_terms(self, state: State) -> np.ndarray:
        return top_terms(state["term_topic"].T, TRACED_TERMS)[: self.n_subject][self.living(state)]

    def living(self, state: State) -> np.ndarray:
        """(subject topics,): whether regularisers have left the topic any documents and terms."""
        mass = state["term_counts"].sum(axis=0)
        return ((mass > 1e-6 * mass.sum()) & (state["term_topic"].sum(axis=0) > 0))[: self.n_subject]

    def share_prior(self, state: State, iteration: float) -> SharePrior:
        scale, fixed, per_token = padded_zeros(3, self.n_topics)
        scale[: self.n_topics] = 1
        per_token[self.n_subject : self.n_topics] = BACKGROUND_PRIOR / max(self.n_background, 1)
        for regulariser, chosen in self._active(ShareRegulariser, iteration):  # type: ignore[type-abstract]
            slope, constant = regulariser.adjustment(self._seen(state, slice(None), chosen))
            scale[chosen] += regulariser.strength * slope
            fixed[chosen] += regulariser.strength * constant
        return SharePrior(scale, fixed, per_token)

    def _offline_pass(self, state: State, iteration: int) -> float:
        likelihood, tokens = self._expected_counts(state, iteration, self.job.counts.shards, state["term_counts"])
        before = state["term_topic"].copy() if self.overshoot and iteration >= PLAIN_PASSES else None
        self._maximise(state, iteration)
        if before is not None:
            self._overshoot(state["term_topic"], before)
        return likelihood / tokens

    def _overshoot(self, term_topic: np.ndarray, before: np.ndarray) -> None:
        """Over-relaxed EM (Salakhutdinov and Roweis 2003): φ ← norm(φ (φ / φ_before)^overshoot). Fixed points stay."""
        step = np.clip(term_topic / (before + TINY), 1 / LONGEST_STEP, LONGEST_STEP, out=before)
        step **= self.overshoot
        step *= term_topic
        self._normalise(step, term_topic)

    def _online_pass(self, state: State, iteration: int) -> float:
        """After batch k: n_wt ← (1 - ρ) n_wt + ρ (the batch's counts, scaled to the whole collection)."""
        counts, totals = self.job.counts, np.zeros(2)
        n_batches = -(-counts.n_rows // (self.batch_size or counts.n_rows))
        # Files often come sorted by subject, so a batch takes rows from all over the collection.
        order = np.random.default_rng([self.job.seed, iteration]).permutation(counts.n_rows)
        for number, rows in enumerate(np.array_split(order, n_batches), iteration * n_batches):
            rows.sort()
            anchors = self.anchors and replace(self.anchors, topics=self.anchors.topics[rows])
            shards = ShardedMatrix.of(counts.take(rows)).shards
            batch, own = padded_zeros(*state["term_counts"].shape), replace(self, anchors=anchors)
            likelihood, tokens = own._expected_counts(state, iteration, shards, batch, n_batches)
            state["term_counts"] += np.float32((LEARNING_OFFSET + number) ** -LEARNING_DECAY) * (
                batch - state["term_counts"]
            )
            self._maximise(state, iteration)
            totals += likelihood, tokens
        return totals[0] / totals[1]

    def _expected_counts(
        self, state: State, iteration: int, shards: Iterable[Shard], term_counts: np.ndarray, weight: int = 1
    ) -> tuple[float, float]:
        """Set n_wt = Σ_d n_dw p_tdw over the parents and `weight` times the shards. Returns as `_gather` does."""
        kept = state.get("doc_topic")
        # The shares that the M step uses lag one round behind, hence the extra one.
        rounds = WARM_ROUNDS if kept is not None else (self.document_passes or COLD_ROUNDS) + 1
        expectation = replace(self._expectation(state, iteration, rounds), weight=weight)

        def parts() -> Iterator[Part | PseudoDocuments]:
            if self.parents:
                offsets = self.parents.offsets(state["links"], self.n_topics)
                yield PseudoDocuments(self.parents.counts, state["links"], offsets, WARM_ROUNDS)
            for shard in shards:
                anchors = self.anchors.topics[shard.rows] if self.anchors else None
                yield Part(shard, None if kept is None else kept[shard.rows], anchors)

        term_counts[:] = 0
        return self._gather(state, expectation, parts(), term_counts)

    def _expectation(self, state: State, iteration: int, rounds: int) -> ExpectationStep:
        term_topic, anchor = state["term_topic"], self.anchors.strength if self.anchors else 0
        prior = self.share_prior(state, iteration)
        is_sparse = term_topic.size > (MOST_DENSE_IN_SAMPLE if self.sample else MOST_DENSE_CELLS)
        return ExpectationStep(self.job.weights, self.modalities, term_topic, prior, anchor, rounds, is_sparse)

    def _gather(
        self, state: State, step: ExpectationStep, parts: Iterable[Part | PseudoDocuments], term_counts: np.ndarray
    ) -> tuple[float, float]:
        """Add the parts' n_wt to `term_counts`, and keep their shares. Returns their likelihood and tokens."""
        likelihood = tokens = 0.0
        for found in self.job.workers.spread(step.statistics, parts):
            found.counts.add_to(term_counts, step.term_topic)
            if found.rows is None:
                state["links"] = found.doc_topic
                continue
            likelihood, tokens = likelihood + found.likelihood, tokens + found.tokens
            if len(found.doc_topic):
                state["doc_topic"][found.rows] = found.doc_topic
        return likelihood, max(tokens, 1e-30)

    def _maximise(self, state: State, iteration: int) -> None:
        """φ_wt = norm_w(n_wt + r_wt). The sum takes Φ's place once every regulariser has seen that."""
        adjustments = [
            (_block(terms, chosen), _unshared(regulariser.scaled(self._seen(state, terms, chosen)), state))
            for regulariser, chosen in self._active(TermRegulariser, iteration)  # type: ignore[type-abstract]
            for terms in self.modalities.columns(regulariser.modality)
        ]
        adjusted = state["term_topic"]
        adjusted[:] = state["term_counts"]
        for block, adjustment in adjustments:
            adjusted[block] += adjustment
        # Smoothing must not bring back, as a uniform topic, one that has lost all its documents.
        adjusted[:, np.flatnonzero(state["term_counts"].sum(axis=0)[: self.n_topics] == 0)] = 0
        if self.projection:
            self.projection.apply(state, adjusted[:, : self.n_subject])
        self._normalise(adjusted, adjusted)

    def _normalise(self, term_counts: np.ndarray, term_topic: np.ndarray) -> None:
        totals = np.zeros((len(self.modalities.names), term_counts.shape[1]))
        normalise(term_counts, self.modalities.of_term, totals, term_topic)

    def _active(self, kind: type[Kind], iteration: float) -> Iterator[tuple[Kind, np.ndarray]]:
        for regulariser in self.regularisers:
            if isinstance(regulariser, kind) and iteration >= regulariser.after:
                chosen = regulariser.chosen(self.n_subject, self.n_background)
                if len(chosen):
                    yield regulariser, chosen

    def _seen(self, state: State, terms: slice | np.ndarray, topics: np.ndarray) -> Topics:
        block, columns = _block(terms, topics), np.arange(self.job.counts.n_columns)[terms]
        return Topics(state["term_topic"][block], state["term_counts"][block], topics, columns, self.job.terms)


def _unshared(adjustment: np.ndarray, state: State) -> np.ndarray:
    return adjustment.copy() if np.may_share_memory(adjustment, state["term_topic"]) else adjustment


def _block(terms: slice | np.ndarray, topics: np.ndarray) -> tuple:
    """An index for these rows and columns; one that copies nothing where both are runs."""
    if topics[-1] - topics[0] == len(topics) - 1:
        return terms, slice(topics[0], topics[-1] + 1)
    return (terms, topics) if isinstance(terms, slice) else np.ix_(terms, topics)
