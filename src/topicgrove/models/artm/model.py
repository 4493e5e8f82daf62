"""The model that PLSA, LDA, ARTM and hARTM all are: levels of topics, each fitted by regularised EM."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from topicgrove.errors import InputError
from topicgrove.models.artm import first_guess
from topicgrove.models.artm.em import EM, Anchors, Parents
from topicgrove.models.artm.fitted import FittedLevels
from topicgrove.models.artm.levels import Level, join_levels
from topicgrove.models.artm.modalities import Modalities
from topicgrove.models.artm.regularisers import Regulariser, SeedWords
from topicgrove.models.artm.sample import Sample
from topicgrove.models.base import Job
from topicgrove.models.checks import at_least, checked_levels, given, one_of
from topicgrove.models.embedded.model import PointModel
from topicgrove.models.embedded.projection import Projection
from topicgrove.models.footprint import check_room_for_topics
from topicgrove.models.lanes import padded
from topicgrove.models.start.shape import suited_levels
from topicgrove.models.start.tree import graph_start
from topicgrove.models.training import State
from topicgrove.shards.matrix import ShardedMatrix

# A parent's pseudo-document leaves out the terms of which it holds less than this count: most of them, and little mass.
LEAST_PARENT_COUNT = 1.5
# Anchored upper levels settle in a few passes.
UPPER_LEVEL_SLACK = 10
# Anchored leaves need not settle on a sample, since the other documents move them again.
SAMPLE_SLACK = 4
# Online passes over a large collection. A tree gets one; a flat model is cheaper, and is judged by its likelihood.
FLAT_PASSES = 3
# A fit holds at least so many matrices the size of the leaves' Φ at once.
COPIES = 3


@dataclass(frozen=True)
class Recipe:
    """What sets one of these estimators apart from the others."""

    levels: Sequence[int] | None  # None: as the collection suggests
    regularisers: Sequence[Regulariser] = ()
    n_background: int = 0
    modality_weights: Mapping[str, float] = field(default_factory=dict)
    anchor: float = 0.0
    parent_weight: float = 1.0
    link_sparsity: float = 0.0
    overshoot: float = 0.0
    flat: bool = True

    @classmethod
    def flat_of(cls, n_components: int | None, **others: Any) -> Self:
        at_least(1, **given(n_components=n_components))
        return cls(None if n_components is None else [n_components], **others)


class Planned(NamedTuple):
    """A level to be fitted. A random start gives only its size."""

    n_topics: int
    clusters: np.ndarray | None = None  # each document's in the start
    parents: np.ndarray | None = None  # each topic's

    def among(self, rows: np.ndarray) -> Self:
        return self if self.clusters is None else self._replace(clusters=self.clusters[rows])


class RegularisedModel(PointModel):
    """Besides the attributes of every model, `background_` holds the background topics, (topics, terms)."""

    _saved = ("background_", "links_", "share_prior_", "modality_weight_")
    _fitted_class = FittedLevels

    max_iter: int
    tol: float
    document_passes: int | None
    batch_size: int | None

    @abstractmethod
    def _recipe(self) -> Recipe: ...

    def _fit(self, job: Job) -> None:
        recipe = self._checked(self._recipe())
        modalities = Modalities.of(job.modalities, recipe.modality_weights, job.counts.n_columns)
        plan, projection = self._plan(job, recipe), self._projection(job)
        n_leaves, leaf_of, _ = plan[-1]
        check_room_for_topics(n_leaves + recipe.n_background, job.counts.n_columns, COPIES)
        sample = None if self.batch_size or self.document_passes else Sample.of(job, leaf_of)
        if sample:
            job, plan = sample.job, [level.among(sample.rows) for level in plan]
        levels: list[Level] = []
        points = []
        for number, (n_topics, clusters, parents) in enumerate(plan, 1):
            em = EM(
                job,
                modalities,
                n_topics,
                recipe.n_background,
                recipe.regularisers,
                self.document_passes,
                self.batch_size,
                Anchors(clusters, recipe.anchor) if clusters is not None and recipe.anchor else None,
                _pseudo_documents(levels[-1], recipe) if levels else None,
                recipe.overshoot,
                projection,
                sample,
            )
            levels = [level.summed() for level in levels]
            fit = self._fit_leaves if number == len(plan) else self._fit_upper_level
            state = fit(em, recipe, f"level {number}", clusters)
            points.append(Projection.found(state))
            levels.append(Level.taken_from(state, em.living(state), parents, levels[-1] if levels else None))
        levels[-1] = levels[-1].summed()
        tree = join_levels(levels)
        self._keep_points(points, tree.columns)
        self.components_, self.parents_, self.links_ = tree.topic_term, tree.parents, tree.links

    def _fit_upper_level(self, em: EM, recipe: Recipe, phase: str, clusters: np.ndarray | None) -> State:
        tol = self.tol * (UPPER_LEVEL_SLACK if em.anchors else 1)
        return em.fit(phase, lambda: _guess(em, recipe, clusters), self.max_iter, tol)

    def _fit_leaves(self, em: EM, recipe: Recipe, phase: str, clusters: np.ndarray | None) -> State:
        """The leaves alone see the documents outside a sample, and give what placing needs."""
        tol = self.tol * (SAMPLE_SLACK if em.anchors and em.sample else 1)
        state = em.fit(phase, lambda: _guess(em, recipe, clusters), self.max_iter, tol)
        state = em.extend(state, FLAT_PASSES if recipe.flat else 1, self.max_iter)
        background = np.arange(em.n_subject, em.n_topics)
        self.background_ = np.ascontiguousarray(state["term_topic"][:, background].T)
        prior, columns = em.share_prior(state, self.max_iter), np.append(np.flatnonzero(em.living(state)), background)
        self.share_prior_ = padded(np.array([prior.scale, prior.fixed, prior.per_token])[:, columns])
        self.modality_weight_ = em.modalities.weight
        return state

    def _checked(self, recipe: Recipe) -> Recipe:
        one_of("start", self.start, ("graph", "random"))
        at_least(1, max_iter=self.max_iter)
        at_least(1, **given(document_passes=self.document_passes, batch_size=self.batch_size))
        at_least(0, n_background=recipe.n_background)
        at_least(0.0, tol=self.tol, anchor=recipe.anchor, link_sparsity=recipe.link_sparsity)
        at_least(0.0, parent_weight=recipe.parent_weight)
        for regulariser in recipe.regularisers:
            if not isinstance(regulariser, Regulariser):
                raise InputError(f"{regulariser!r} is no regulariser. Subclass TermRegulariser or ShareRegulariser.")
        return recipe

    def _plan(self, job: Job, recipe: Recipe) -> list[Planned]:
        sizes = suited_levels(recipe.levels, int(np.count_nonzero(np.diff(job.counts.indptr))), flat=recipe.flat)
        if self.start == "random" and not job.clustering:
            return [Planned(size) for size in sizes]
        start = job.clustering or graph_start(
            job.counts, sizes, job.seed, job.workers, even=recipe.flat, free_top=recipe.levels is None
        )
        return [Planned(len(parents), clusters, parents) for clusters, parents in start.levels(job.counts.n_rows)]

    def promised_levels(self) -> list[int] | None:
        levels = self._recipe().levels
        return None if levels is None else list(checked_levels(levels))


def _guess(em: EM, recipe: Recipe, clusters: np.ndarray | None) -> np.ndarray:
    job = em.job
    if clusters is None:
        guess = first_guess.at_random(job, em.n_subject)
        if em.projection:
            em.projection.scatter(guess, job.counts.column_totals, job.seed)
    else:
        guess = first_guess.from_clusters(job, em.modalities, clusters)
    if seeds := _seeds(job, recipe, em.n_subject):
        guess = guess[:, first_guess.seed_order(guess, seeds)]
        first_guess.plant_seeds(guess, seeds)
    return first_guess.with_background(job, guess, recipe.n_background)


def _seeds(job: Job, recipe: Recipe, n_topics: int) -> dict[int, list[int]]:
    seeds: dict[int, list[int]] = {}
    for regulariser in recipe.regularisers:
        if isinstance(regulariser, SeedWords):
            seeds |= regulariser.columns(job.terms)
    if seeds and not recipe.flat:
        raise InputError("Seed words name the topics of a flat model. Use ARTM, which has one level.")
    if not all(0 <= topic < n_topics for topic in seeds):
        raise InputError(f"Seed words must be listed under topic numbers from 0 to {n_topics - 1}.")
    return seeds


def _pseudo_documents(above: Level, recipe: Recipe) -> Parents:
    counts = above.topic_counts
    least = np.minimum(LEAST_PARENT_COUNT, counts.max(axis=1, keepdims=True) / 10)
    # A weight of zero would leave Ψ undefined.
    matrix = ShardedMatrix.of(np.where(counts >= least, counts, 0) * np.float32(max(recipe.parent_weight, 1e-6)))
    return Parents(matrix.shard(0, matrix.n_rows), recipe.link_sparsity)
