"""From a grove's texts to its part "taxonomy"."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from topicgrove.errors import InputError
from topicgrove.grove.concepts.taxonomy import PART
from topicgrove.grove.draft import Draft, write_json
from topicgrove.grove.grove import Grove
from topicgrove.shards.cluster import connected
from topicgrove.taxonomy.counts import positions
from topicgrove.taxonomy.extraction.grammar import LANGUAGES
from topicgrove.taxonomy.hierarchy import Selection, taxonomy_of, with_lineages
from topicgrove.taxonomy.hyperbolic.graph import Graph, numbered
from topicgrove.taxonomy.hyperbolic.space import Space
from topicgrove.taxonomy.hyperbolic.training import Training, train


class _Recipe(NamedTuple):
    visits: int  # the default number of epochs visits about so many pairs
    most_epochs: int
    burn_in: float  # as a share of the epochs
    negatives: int
    rate: float


_THOROUGH = _Recipe(10_000_000, 300, 0.2, 50, 0.5)
# Pairs from text form shallow trees. On three groves this came within 0.015 of the other's MAP, in a fifth of the time.
# It loses in a space of few dimensions, and gains nothing to speak of with few pairs.
_QUICK = _Recipe(2_400_000, 150, 0.5, 12, 2.5)
_QUICK_FROM_DIMENSIONS, _QUICK_FROM_PAIRS = 10, 3000
_FEWEST_EPOCHS = 40


@dataclass(frozen=True)
class Options:
    min_confidence: float | None = Selection.min_confidence
    filter: str = Selection.filter
    spacy: str | None = None
    dimensions: int = 10
    epochs: int | None = None
    manifold: str = "poincare"
    seed: int = 0
    cluster: Any = None  # a Dask scheduler's address or a client

    def __post_init__(self) -> None:
        """Before the long work starts."""
        self.selection()
        self.training(1)

    def selection(self) -> Selection:
        return Selection(self.min_confidence, str(self.filter))

    def training(self, n_pairs: int) -> Training:
        quick = n_pairs >= _QUICK_FROM_PAIRS and self.dimensions >= _QUICK_FROM_DIMENSIONS
        visits, most, burn_in, negatives, rate = _QUICK if quick else _THOROUGH
        epochs = min(max(visits // n_pairs, _FEWEST_EPOCHS), most) if self.epochs is None else self.epochs
        return Training(self.dimensions, epochs, int(epochs * burn_in), negatives, self.manifold, self.seed, rate)


def build_taxonomy(grove: Grove, options: Options) -> None:
    from topicgrove.taxonomy.extraction.extract import Texts, extract

    with grove.changing() as draft:
        languages = draft.grove.languages
        if not languages.is_in(LANGUAGES).any():
            raise InputError(
                f"{grove.path}: no document is in a language that has patterns ({', '.join(LANGUAGES)}). "
                "If one was mistaken for another, build the grove with --language."
            )
        shelf = draft.grove.shelf
        texts = Texts(shelf.text, shelf.documents["title"].to_list(), languages.to_list())
        with connected(options.cluster, draft.scratch):
            matches = extract(texts, grove.workers, options.spacy)
        segments = written(draft, matches, languages, options)
        if not segments:
            raise InputError(
                f'{grove.path}: no sentence says clearly enough what something is, as "metals such as iron" does. '
                "A taxonomy needs explanatory prose; a lower --min-confidence admits weaker pairs."
            )
        draft.put(taxonomy=segments)


def written(
    draft: Draft, matches: pl.DataFrame, languages: pl.Series, options: Options, known: Space | None = None
) -> list[Path]:
    """Everything follows from the matches, which refer to sentences and hold none. No segment if they give no pair.

    Terms that the `known` space holds keep their points.
    """
    pairs = taxonomy_of(matches, options.selection())
    if pairs.is_empty():
        return []
    terms, narrower, broader = numbered(with_lineages(pairs))
    graph = Graph.of(len(terms), narrower, broader)
    given = None
    if known:
        given = np.vstack([known.points, np.full(options.dimensions, np.nan)])[positions(terms, pl.Series(known.terms))]
    points, _ = train(graph, options.training(len(graph)), draft.grove.workers, given)
    folder, tables = draft.change.segment(PART), {"matches": matches, "pairs": pairs, "terms": terms.to_frame()}
    for name, table in tables.items():
        table.write_parquet(folder / f"{name}.parquet")
    np.save(folder / "points.npy", points)
    about = {"documents": len(languages), "searched": languages.is_in(LANGUAGES).sum()}
    sizes = {name: len(table) for name, table in tables.items()}
    write_json(folder / "taxonomy.json", about | sizes | {"options": asdict(replace(options, cluster=None))})
    return [folder]
