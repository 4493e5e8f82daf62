"""From a grove to its report."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from topicgrove.errors import InputError
from topicgrove.grove.scoring.held_out import on_a_tenth, on_new_documents
from topicgrove.grove.scoring.matrices import Matrices
from topicgrove.grove.scoring.refits import stability
from topicgrove.grove.scoring.report import Report
from topicgrove.grove.scoring.votes import judge
from topicgrove.grove.scoring.weak_spots import weak_spots
from topicgrove.progress import stage
from topicgrove.quality.agreement import LabelAgreement, label_agreement
from topicgrove.quality.assessment import assess
from topicgrove.quality.cooccurrence import counts_of
from topicgrove.quality.lists import NO_TERM, USUAL_LENGTH
from topicgrove.quality.windows import Sequences, Windows
from topicgrove.sources.options import ReadOptions
from topicgrove.sources.tables.names import fold
from topicgrove.sources.tables.values import as_text

if TYPE_CHECKING:
    from topicgrove.grove.grove import Grove

MOST_REFITS = 100
_LEEWAY = 0.02  # for ready-made terms that hold a space

FilePath = str | PathLike[str]


def score(
    grove: "Grove",
    *,
    top_words: int = USUAL_LENGTH,
    window: int | None = None,
    reference: Any = None,
    vectors: FilePath | None = None,
    held_out: Any = None,
    label_column: str | None = None,
    refits: int = 0,
    votes: FilePath | Sequence[FilePath] = (),
    **reading: Any,
) -> Report:
    """Measure a grove's topics and edges. The options are the flags of `topicgrove score`.

    `reference` and `held_out` take what `build` takes, read with the `reading` options; `held_out=True` refits
    without a tenth of the grove's own documents instead.
    """
    _check(refits, reading, reads=reference is not None or not (held_out is None or isinstance(held_out, bool)))
    matrices, tree = Matrices(grove, top_words), grove.tree
    labels = None if label_column is None else _labels(grove, label_column)
    counts, windows = _reference(matrices, reference, window, reading)
    with stage("Scoring"):
        learnt = matrices.vectors(vectors)
        found = assess(
            matrices.as_shown,
            counts,
            matrices.parents,
            links=matrices.links,
            vectors=learnt,
            windows=windows,
            n_top=top_words,
            threads=grove.workers.count,
        )
    sheets = [votes] if isinstance(votes, str | PathLike) else votes
    judged = judge(matrices, sheets, counts, learnt) if sheets else None
    if held_out is None or isinstance(held_out, bool):
        fit = on_a_tenth(matrices) if held_out else None
    else:
        fit = on_new_documents(matrices, list(matrices.read(held_out, reading)))
    stable = stability(matrices, refits) if refits else None

    ids = grove.topics["id"]
    topics = grove.topics.select("id", "parent", "level", "name", "documents").with_columns(
        found.topics.drop("topic", "parent", "level").with_columns(
            ids.gather(found.topics["nearest_parent"]).alias("nearest_parent")
        )
    )
    if labels:
        main_labels = pl.Series("main_label", labels.main_labels, pl.String)
        topics = topics.with_columns(main_labels, main_label_share=pl.Series(labels.main_label_shares))
    if stable:
        topics = topics.with_columns(
            recurrence=pl.Series(stable.recurrence), word_overlap=pl.Series(stable.word_overlap)
        )
    edges = found.edges.with_columns(ids.gather(found.edges[end]).alias(end) for end in ("parent", "child"))
    basis = {
        "top_words": top_words,
        "documents": counts.shape[0],
        "unit": "passages" if grove.settings.split else "documents",
        "reference": reference is not None,
        "window": window,
        "vectors": vectors and str(vectors),
    }
    spots = weak_spots(tree, topics, edges)
    return Report(
        topics, edges, found.levels, found.ranking, basis, grove.trace[-1].fit, spots, fit, labels, stable, judged
    )


def _check(refits: int, reading: dict[str, Any], reads: bool) -> None:
    if not 0 <= refits <= MOST_REFITS:
        raise InputError(f"--refits is {refits}. Give a number from 0 to {MOST_REFITS}; 3 is usually enough.")
    for name in reading:
        if name not in ("text_column", *(own.name for own in fields(ReadOptions))):
            raise InputError(f"Scoring has no option {name!r}. `topicgrove score --help` lists them.")
        if not reads:
            raise InputError(
                f"The reading option {name!r} is for the sources of --reference and --held-out, and none is given. "
                "Give one, or leave the option out."
            )


def _reference(
    matrices: Matrices, sources: Any, window: int | None, reading: dict[str, Any]
) -> tuple[Any, Windows | None]:
    """The counts in which terms are seen together, and the windows over the same texts."""
    if window is None:
        return matrices.counts if sources is None else matrices.recount(matrices.read(sources, reading)), None
    if sources is None:
        counts, texts = matrices.counts, matrices.stored_in_order()
    else:
        passages = list(matrices.read(sources, reading))  # standard input cannot be read twice
        counts, texts = counts_of(matrices.recount(passages)), matrices.in_order(passages)
    return counts, Windows(_checked(texts, counts.column_totals.sum()), window)


def _checked(texts: Iterable[Sequences], n_counted: float) -> Iterator[Sequences]:
    """The texts, unless they prove not to be what was counted: the text of a bag of words lists each term once."""
    n_found = 0
    for part in texts:
        n_found += int(np.count_nonzero(part.terms != NO_TERM))
        yield part
    if abs(n_found - n_counted) > _LEEWAY * n_counted:
        raise InputError("These documents came as counts, so their words have no order. Leave --window out.")


def _labels(grove: "Grove", column: str) -> LabelAgreement:
    columns = {own.name: own for own in (grove.shelf.documents["source"], *grove.shelf.metadata.get_columns())}
    if grove.shelf.documents["tags"].list.len().sum():
        tags = grove.shelf.documents["tags"].list.sort().list.join("; ")
        columns.setdefault(grove.settings.reading.tags_column or "tags", tags)
    named = [column] if column in columns else [name for name in columns if fold(name) == fold(column)]
    if len(named) != 1:
        raise InputError(f"The grove has no column {column!r}. Give --label-column one of: {', '.join(columns)}.")
    labels = [as_text(label) for label in columns[named[0]]]
    return label_agreement(grove.placed.placement.homes, grove.tree.parent_positions, labels)
