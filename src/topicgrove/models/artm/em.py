"""Regularised EM for one level of topics, offline or online."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from topicgrove.models.artm.kernels import TINY, add_counts, normalise
from topicgrove.models.artm.modalities import Modalities
from topicgrove.models.artm.placing import SharePrior, expect
from topicgrove.models.artm.regularisers import Regulariser, ShareRegulariser, TermRegulariser, Topics
from topicgrove.models.base import Job
from topicgrove.models.lanes import padded, padded_zeros
from topicgrove.models.products import transposed_times
from topicgrove.models.ranking import top_terms
from topicgrove.models.training import TRACED_TERMS, State
from topicgrove.shards.matrix import Shard, ShardedMatrix

Kind = TypeVar("Kind", bound=Regulariser)

# Rounds for each document in a pass: when its shares are kept from the last pass, and when they start afresh.
WARM_ROUNDS = 2
COLD_ROUNDS = 10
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

    @property
    def n_topics(self) -> int:
        return self.n_subject + self.n_background

    def fit(self, phase: str, term_counts: np.ndarray, max_iter: int, tol: float) -> State:
        """Train from the first guess `term_counts`, (terms, topics)."""
        state = {"term_counts": padded(term_counts), "term_topic": padded_zeros(*term_counts.shape)}
        self._normalise(state["term_counts"], state["term_topic"])
        if self.document_passes is None and self.batch_size is None:
            state["doc_topic"] = self._anchored(self._equal_shares(self.job.counts.n_rows), slice(None), 1)
        if self.parents:
            state["links"] = self._equal_shares(self.parents.counts.n_rows)

        def leading_terms(state: State) -> np.ndarray:
            best = top_terms(state["term_topic"].T, TRACED_TERMS)[: self.n_subject]
            return best[self.living(state)]

        step = self._online_pass if self.batch_size else self._offline_pass
        latest = max((regulariser.after for regulariser in self.regularisers), default=0)
        return self.job.training.run(phase, state, step, leading_terms, max_iter=max_iter, tol=tol, min_iter=latest + 3)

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
        state["term_counts"], likelihood, tokens = self._expected_counts(state, iteration, self.job.counts.shards)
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
            batch, likelihood, tokens = replace(self, anchors=anchors)._expected_counts(
                state, iteration, shards, n_batches
            )
            state["term_counts"] += np.float32((LEARNING_OFFSET + number) ** -LEARNING_DECAY) * (
                batch - state["term_counts"]
            )
            self._maximise(state, iteration)
            totals += likelihood, tokens
        return totals[0] / totals[1]

    def _expected_counts(
        self, state: State, iteration: int, shards: Sequence[Shard], weight: int = 1
    ) -> tuple[np.ndarray, float, float]:
        """n_wt = Σ_d n_dw p_tdw over the parents and `weight` times the shards, whose likelihood and tokens follow."""
        prior, kept, term_topic = self.share_prior(state, iteration), state.get("doc_topic"), state["term_topic"]
        # The shares that the M step uses lag one round behind, hence the extra one.
        rounds = WARM_ROUNDS if kept is not None else (self.document_passes or COLD_ROUNDS) + 1

        def of_documents(shard: Shard) -> _Statistics:
            shard = self.modalities.apply(self.job.weights.apply(shard))
            start = None if kept is None else kept[shard.rows]
            offsets = self._anchored(prior.offsets(shard), shard.rows, self.anchors.strength if self.anchors else 0)
            return _statistics(shard, term_topic, prior.scale, offsets, rounds, start, weight)

        def of_parents(parents: Parents) -> _Statistics:
            offsets = parents.offsets(state["links"], self.n_topics)
            return _statistics(
                parents.counts, term_topic, np.ones_like(prior.scale), offsets, WARM_ROUNDS, state["links"]
            )

        work: list[Shard | Parents] = [self.parents, *shards] if self.parents else [*shards]
        results = self.job.workers.map(
            lambda own: of_documents(own) if isinstance(own, Shard) else of_parents(own), work
        )
        term_counts, likelihood, tokens = padded_zeros(*term_topic.shape), 0.0, 0.0
        for own, found in zip(work, results, strict=True):
            add_counts(found.terms, found.gradient, term_topic, term_counts)
            if isinstance(own, Parents):
                state["links"] = found.doc_topic
                continue
            likelihood, tokens = likelihood + found.likelihood, tokens + found.tokens
            if kept is not None:
                kept[own.rows] = found.doc_topic
        return term_counts, likelihood, max(tokens, 1e-30)

    def _anchored(self, values: np.ndarray, rows: slice, amount: float) -> np.ndarray:
        """`values`, one row or one for each of these documents, plus `amount` at each document's anchor."""
        if not self.anchors:
            return values
        topics = self.anchors.topics[rows]
        result = np.broadcast_to(values, (len(topics), values.shape[1])).copy()
        result[np.flatnonzero(topics >= 0), topics[topics >= 0]] += amount
        return result

    def _maximise(self, state: State, iteration: int) -> None:
        """φ_wt = norm_w(n_wt + r_wt)"""
        adjusted = state["term_counts"].copy()
        for regulariser, chosen in self._active(TermRegulariser, iteration):  # type: ignore[type-abstract]
            for terms in self.modalities.columns(regulariser.modality):
                adjusted[_block(terms, chosen)] += regulariser.scaled(self._seen(state, terms, chosen))
        # Smoothing must not bring back, as a uniform topic, one that has lost all its documents.
        adjusted[:, np.flatnonzero(state["term_counts"].sum(axis=0)[: self.n_topics] == 0)] = 0
        self._normalise(adjusted, state["term_topic"])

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

    def _equal_shares(self, n_rows: int) -> np.ndarray:
        return padded(np.broadcast_to(np.float32(1 / self.n_topics), (n_rows, self.n_topics)))


@dataclass(frozen=True)
class _Statistics:
    terms: np.ndarray  # the shard's own
    gradient: np.ndarray  # (own terms, topics): Σ_d n_dw θ_td / p(w|d)
    doc_topic: np.ndarray
    likelihood: float
    tokens: float


def _statistics(
    shard: Shard,
    term_topic: np.ndarray,
    scale: np.ndarray,
    offsets: np.ndarray,
    rounds: int,
    start: np.ndarray | None,
    weight: int = 1,
) -> _Statistics:
    found = expect(shard, term_topic, scale, offsets, rounds, start)
    terms, gradient = transposed_times(replace(shard, data=weight * shard.data / found.probability), found.before)
    likelihood = np.sum(shard.data * np.log(found.probability), dtype=np.float64)
    return _Statistics(terms, gradient, found.doc_topic, float(likelihood), float(shard.data.sum(dtype=np.float64)))


def _block(terms: slice | np.ndarray, topics: np.ndarray) -> tuple:
    """An index for these rows and columns; one that copies nothing where both are runs."""
    if topics[-1] - topics[0] == len(topics) - 1:
        return terms, slice(topics[0], topics[-1] + 1)
    return (terms, topics) if isinstance(terms, slice) else np.ix_(terms, topics)
