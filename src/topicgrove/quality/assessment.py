"""Every measure that needs only topics and counts, at once: by topic, by edge, by level and for the whole tree."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from topicgrove.errors import InputError
from topicgrove.quality.coherence import coherence, coherences, embedding_coherence
from topicgrove.quality.cooccurrence import counts_of
from topicgrove.quality.edges import EDGE_MEASURES, edge_scores, embed_sim
from topicgrove.quality.fit import check_columns
from topicgrove.quality.links import ranking_quality
from topicgrove.quality.lists import USUAL_LENGTH, distributions, top_terms
from topicgrove.quality.structure import (
    adjacent_pairs,
    branches_of,
    cross_level_npmi,
    diversity,
    pair_diversity,
    sibling_diversity,
)
from topicgrove.quality.vectors import learn_vectors
from topicgrove.quality.windows import Windows
from topicgrove.tree.branches import Branches

COHERENCES = {
    "npmi": "NPMI",
    "c_v": "C_v",
    "u_mass": "U_mass",
    "pmi": "PMI",
    "tfidf": "tf-idf",
    "embedding": "Embedding",
}
RANKED = (10, 50, 200)  # the k of ranking quality


@dataclass(frozen=True)
class Assessment:
    topics: pl.DataFrame  # topic, parent, level, the COHERENCES, and the topic above with the best EmbedSim
    edges: pl.DataFrame  # every link: parent, child, level (the child's), main, strength and the edge measures
    levels: pl.DataFrame  # the means of each level; those of edges are over main ones, under the child's level
    ranking: pl.DataFrame  # level, k, and how well strength ranks all pairs from adjacent levels by EmbedSim

    @property
    def overall(self) -> dict[str, float | None]:
        """The mean over the levels of each measure; None for those that a flat model does not have."""
        return self.levels.drop("level", "topics").mean().row(0, named=True)


def assess(
    topic_term: Any,
    counts: Any,
    parents: Any = None,
    *,
    links: Any = None,
    vectors: np.ndarray | None = None,
    windows: Windows | None = None,
    n_top: int = USUAL_LENGTH,
    threads: int | None = None,
) -> Assessment:
    """Judge topics (a row each) on the documents of `counts`, which has the same columns.

    `parents` gives each topic's row, -1 at the top. `links` is Ψ, p(child | parent) with parents in the rows; by
    default a parent's children are equally likely. `vectors` are learnt from `counts` unless given. With `windows`,
    NPMI, PMI, U_mass and C_v are counted in them.
    """
    topic_term, counts = distributions(topic_term), counts_of(counts)
    check_columns(topic_term.shape[1], counts=counts.n_columns)
    branches, top = branches_of(parents, len(topic_term)), top_terms(topic_term, n_top)
    vectors = learn_vectors(counts, threads=threads) if vectors is None else vectors
    topics = pl.DataFrame(
        {
            "topic": np.arange(len(top)),
            "parent": branches.parents,
            "level": branches.levels,
            **coherences(top, windows or counts, threads=threads),
            "tfidf": coherence(top, counts, "tfidf", threads=threads),
            "embedding": embedding_coherence(top, vectors),
        }
    ).select("topic", "parent", "level", *COHERENCES)
    ends = adjacent_pairs(branches.levels)
    pairs = _pairs(ends, branches, links).with_columns(
        embed_sim=embed_sim(top, ends, vectors), diversity=pair_diversity(top, ends)
    )
    nearest = pairs.sort("embed_sim", descending=True, maintain_order=True).unique("child", keep="first")
    nearest = nearest.select(topic="child", nearest_parent="parent", nearest_embed_sim="embed_sim")
    topics = topics.join(nearest, "topic", "left", maintain_order="left")
    edges = pairs.filter(pl.col("main") | (pl.col("strength") > 0)).drop("embed_sim")
    ends = edges.select("parent", "child").to_numpy()
    edges = edges.with_columns(
        **edge_scores(topic_term, ends, counts, vectors, n_top, threads=threads),
        clnpmi=cross_level_npmi(top, ends, counts, threads=threads),
    )
    return Assessment(topics, edges, _levels(top, branches, topics, edges, pairs), _ranking(pairs))


def _pairs(ends: np.ndarray, branches: Branches, links: Any) -> pl.DataFrame:
    parents, children = ends.T
    main = branches.parents[children] == parents
    if links is None:
        strength = main / np.maximum(np.bincount(parents, main)[parents], 1)
    elif np.shape(links) == (len(branches.parents),) * 2:
        strength = sparse.csr_array(links).toarray()[parents, children].astype(np.float64)
    else:
        raise InputError(f"The links have the shape {np.shape(links)}. Give a row and a column for every topic.")
    return pl.DataFrame(
        {"parent": parents, "child": children, "level": branches.levels[children], "main": main, "strength": strength}
    )


def _levels(
    top: np.ndarray, branches: Branches, topics: pl.DataFrame, edges: pl.DataFrame, pairs: pl.DataFrame
) -> pl.DataFrame:
    families = [children for _, children in branches.families if len(children) > 1]
    siblings = pl.DataFrame(
        [(int(branches.levels[family[0]]), sibling_diversity(top[family])) for family in families],
        {"level": pl.Int64, "sibling_diversity": pl.Float64},
        orient="row",
    )
    levels = topics.group_by("level").agg(pl.len().alias("topics")).sort("level")
    for scores in (
        topics.select("level", *COHERENCES),
        levels.select("level", diversity=np.array([diversity(top[branches.levels == n]) for n in levels["level"]])),
        siblings,
        edges.filter("main").select("level", *EDGE_MEASURES, "clnpmi", parent_child_diversity="diversity"),
        pairs.filter(~pl.col("main")).select("level", parent_non_child_diversity="diversity"),
    ):
        levels = levels.join(_means_by_level(scores), "level", "left", maintain_order="left")
    return levels


def _means_by_level(scores: pl.DataFrame) -> pl.DataFrame:
    # NumPy's means, since Polars adds in an order that depends on its threads.
    means = [
        (level, *part.to_numpy().mean(axis=0))
        for (level,), part in scores.partition_by("level", include_key=False, as_dict=True).items()
    ]
    return pl.DataFrame(means, scores.schema, orient="row")


def _ranking(pairs: pl.DataFrame) -> pl.DataFrame:
    rows = [
        {"level": level, "k": k, **ranking_quality(part["strength"].to_numpy(), part["embed_sim"].to_numpy(), k)}
        for (level,), part in pairs.sort("level", maintain_order=True).group_by("level", maintain_order=True)
        for k in sorted({min(k, int(part["main"].sum())) for k in RANKED})
    ]
    return pl.DataFrame(rows)
