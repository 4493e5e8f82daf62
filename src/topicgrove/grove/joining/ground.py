"""What a fit stands on: the counts with translations joined, their modalities, and the space to cluster them in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from scipy import sparse

from topicgrove.grove.joining.languages import Languages, branched
from topicgrove.grove.joining.pairs import Fold, leaders
from topicgrove.grove.joining.points import points_of, vectors_at
from topicgrove.grove.joining.rows import Rows
from topicgrove.grove.model_counts import capped
from topicgrove.grove.placing import Placement, Placer
from topicgrove.models.growth.nodes import Clusterer
from topicgrove.models.joining.bridge import SAME, Bridge, Sample
from topicgrove.models.joining.compass import Compass
from topicgrove.models.joining.space import as_counts, landmarks, lenders, start_vectors
from topicgrove.models.start.clusters import renumbered
from topicgrove.models.start.shape import suited_levels
from topicgrove.models.start.tree import Start
from topicgrove.models.start.vectors import unit
from topicgrove.progress import stage
from topicgrove.shards.matrix import ShardedMatrix

if TYPE_CHECKING:
    from topicgrove.grove.grove import Grove
    from topicgrove.models.base import TopicModel

# A bridge is learnt from at most so many rows and entries.
MOST_ROWS, MOST_ENTRIES = 30_000, 10_000_000
# And the topics' centres from so many.
COMPASS_ROWS = 100_000

Scratch = Callable[[], Path | None]  # a new folder, or None to work in memory


@dataclass(frozen=True)
class Ground:
    model: "TopicModel"
    counts: ShardedMatrix  # to train on, a row for each passage. Translations are added up in the first of their rows
    modalities: Sequence[str]
    clusterer: Clusterer
    languages: Languages
    fold: Fold | None = None
    bridge: Bridge | None = None
    points: Rows | None = None  # each passage's own
    lenders: np.ndarray | None = None  # (terms, dimensions), if some documents were given no vector

    @cached_property
    def rows(self) -> np.ndarray:
        """Those that are not empty."""
        return np.flatnonzero(np.diff(self.counts.indptr))

    def start(self) -> Start | None:
        """None leaves it to the model."""
        asked, most = self.model.promised_levels(), self.model.most_levels()
        if self.model.start == "random" or (not self.bridge and (not self.languages.apart or most)):
            return None
        rows = self.rows
        levels = suited_levels(asked, len(rows), flat=self.clusterer.flat)
        if most:
            asked = levels = sorted({min(pair) for pair in zip(levels, most, strict=False)})
        with stage("Clustering"):
            tree = branched(self.languages.sets(rows), asked, self.clusterer) if self.languages.apart else None
            return (tree or self.clusterer.tree(rows, levels)).start()

    def placer(self) -> Placer:
        """Once the model is fitted. Its topics lie among the points where the rows that it learnt have their homes."""
        placer = Placer(self.model.fitted_, self.clusterer.workers)
        if not self.bridge:
            return placer
        rows = self.clusterer.sample(self.rows, COMPASS_ROWS)
        homes = Placement.of(placer.blocks(ShardedMatrix.of(self.counts.take(rows))), placer.branches).homes
        return replace(
            placer, compass=Compass.of(self.joint_points(rows), homes, is_joined=bool(self.languages.joined))
        )

    def joint_points(self, rows: np.ndarray) -> np.ndarray:
        """For rows of `counts`."""
        assert self.points
        points = unit(self.fold.sums(rows, self.points.__getitem__)) if self.fold else self.points[rows]
        if self.lenders is not None and (lacking := ~points.any(axis=1)).any():
            points[lacking] = unit(self.counts.take(rows[lacking]).log1p() @ self.lenders)
        return points


def lay_ground(
    grove: "Grove", model: "TopicModel", counts: ShardedMatrix, terms: np.ndarray, scratch: Scratch
) -> Ground:
    """`counts` has a row for each of the grove's passages, and these `terms` of its vocabulary as columns."""
    training, described = capped(counts, scratch()), grove.corpus.vocabulary.select("modality", "language")[terms]
    groups = _groups(grove) if grove.shelf.documents["pair"].is_not_null().any() else np.arange(counts.n_rows)
    rows = np.flatnonzero(np.diff(training.indptr))
    languages = Languages.of(grove.corpus, rows, groups, has_vectors=_differ(grove.vectors, rows))
    ground = Ground(model, training, described["modality"].to_list(), Clusterer.of(model, training), languages)
    if not languages.is_joined.any():
        return ground
    with stage("Joining languages" if languages.joined else "Reading the vectors"):
        sampled = _sampled(rows[languages.is_joined[languages.of_row[rows]]], groups, training, model.seed())
        sample = Sample(
            training.take(sampled),
            vectors_at(grove.vectors, sampled),
            languages.of_row[sampled],
            renumbered(groups[sampled]),
            described["language"].replace_strict(languages.codes, range(len(languages.codes)), default=-1).to_numpy(),
            languages.is_joined,
        )
        bridge, found = Bridge.learn(sample, languages.are_paired, model.seed(), grove.workers)
        blocks, folder = points_of(bridge, counts, grove.vectors), scratch()
        ground = replace(ground, bridge=bridge, points=Rows.write(folder, blocks) if folder else Rows(list(blocks)))
        if grove.vectors and not sample.vectors.any(axis=1).all():
            ground = replace(ground, lenders=lenders(sample.counts, bridge.points(sample.counts, sample.vectors)))
        if languages.joined:
            fold = Fold(_leaders(grove, groups, sampled, found))
            folded = ShardedMatrix.gather(
                (fold.sums(shard.rows, training.take) for shard in training.shards), scratch()
            )
            ground = replace(ground, fold=fold, counts=folded, modalities=_by_language(described, languages.joined))
        return replace(ground, clusterer=_clusterer(ground, scratch))


def fitted_again(
    grove: "Grove", model: "TopicModel", terms: Sequence[str], left_out: np.ndarray | None = None
) -> Ground:
    """Fit `model` to the grove's own counts, but for the passages marked `left_out`, as a build would."""
    counts = grove.model_counts
    if left_out is not None:
        counts = ShardedMatrix.of(sparse.diags_array((~left_out).astype(np.float32)) @ counts.csr())
    ground = lay_ground(grove, model, counts, grove.model_terms, lambda: None)
    model.fit(ground.counts, terms=terms, modalities=ground.modalities, clustering=ground.start())
    return ground


def _differ(vectors: Rows | None, rows: np.ndarray) -> bool:
    """Vectors that are all the same, as those of a single document are, tell nothing."""
    blocks = (block[block.any(axis=1)] for block in vectors.blocks(rows)) if vectors else ()
    return any(len(block) and np.ptp(block, axis=0).max() > SAME for block in blocks)


def _groups(grove: "Grove") -> np.ndarray:
    """For each passage, the first one of its pair; or itself, if its document has no partner."""
    leader_of, document_of = leaders(grove.shelf.documents["pair"]), grove.shelf.document_of
    has_partner = (np.bincount(leader_of)[leader_of] > 1)[document_of]
    return np.where(has_partner, np.searchsorted(document_of, leader_of)[document_of], np.arange(len(document_of)))


def _sampled(rows: np.ndarray, groups: np.ndarray, counts: ShardedMatrix, seed: int) -> np.ndarray:
    """Of too many rows, whole groups at random; at least half of them pairs, if there are so many."""
    most = min(MOST_ROWS, -(-len(rows) * MOST_ENTRIES // int(np.diff(counts.indptr)[rows].sum())))
    luck, is_paired = np.random.default_rng(seed).random(len(groups)), np.bincount(groups)[groups[rows]] > 1
    head_start = min(is_paired.sum() / max((~is_paired).sum(), 1), 1)
    return np.sort(rows[np.argsort(luck[groups[rows]] * np.where(is_paired, head_start, 1), kind="stable")[:most]])


def _leaders(grove: "Grove", groups: np.ndarray, sampled: np.ndarray, found: np.ndarray) -> np.ndarray:
    """Each row's leader, with the groups that were `found` in the sample. Several passages of a text stay apart."""
    names = np.full(len(groups), -1)
    names[groups[sampled]] = found + len(groups)
    names = np.where(names[groups] >= 0, names[groups], groups)
    document_of = grove.shelf.document_of
    is_cut = (np.bincount(document_of)[document_of] > 1) & (np.bincount(groups)[groups] > 1)
    return leaders(pl.Series(names).set(pl.Series(np.isin(names, names[is_cut])), None))


def _by_language(terms: pl.DataFrame, joined: list[str]) -> list[str]:
    """A language that is not joined has no say in most topics, and so cannot be normalised on its own."""
    language = pl.when(pl.col("language").is_in(joined)).then("language").otherwise(pl.lit(joined[0]))
    modality = pl.col("modality").cast(pl.String)
    named = pl.when(pl.col("language") != "").then(pl.format("{}:{}", modality, language)).otherwise(modality)
    return terms.select(named).to_series().to_list()


def _clusterer(ground: Ground, scratch: Scratch) -> Clusterer:
    assert ground.bridge
    counts, workers, is_main = ground.counts, ground.clusterer.workers, ground.bridge.term_languages == 0

    def space(rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return start_vectors(ground.joint_points(rows), counts.take(rows), is_main, rng, workers)

    clusterer = Clusterer.of(ground.model, counts, space)
    if not ground.languages.joined:
        return clusterer
    some = ground.joint_points(clusterer.sample(ground.rows, MOST_ROWS))
    centres = landmarks(some[some.any(axis=1)], clusterer.seed, workers)

    def neutral(rows: slice, words: sparse.csr_array) -> sparse.csr_array:
        points = ground.joint_points(np.arange(rows.start, rows.stop)) * (np.diff(words.indptr) > 0)[:, None]
        own = sparse.diags_array((~points.any(axis=1)).astype(np.float32)) @ words
        return sparse.hstack([as_counts(points, centres, workers), own], format="csr")

    blocks = (neutral(shard.rows, shard.csr()) for shard in counts.shards)
    return replace(clusterer, counts=ShardedMatrix.gather(blocks, scratch()))
