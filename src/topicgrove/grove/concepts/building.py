"""From a grove's texts to its part "taxonomy"."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import polars as pl

from topicgrove.errors import InputError
from topicgrove.grove.concepts.taxonomy import PART
from topicgrove.grove.grove import Grove
from topicgrove.shards.workers import Workers
from topicgrove.store.change import amending
from topicgrove.store.snapshot import Snapshot
from topicgrove.taxonomy.extraction.extract import Texts, extract
from topicgrove.taxonomy.extraction.grammar import LANGUAGES
from topicgrove.taxonomy.hierarchy import Selection, taxonomy_of, with_lineages
from topicgrove.taxonomy.hyperbolic.estimator import PoincareEmbedding

# The default number of epochs visits about so many pairs, within these bounds.
_VISITS = 10_000_000
_EPOCHS = (30, 300)


@dataclass(frozen=True)
class Options:
    min_confidence: float | None = Selection.min_confidence
    filter: str = Selection.filter
    spacy: str | None = None
    dimensions: int = 10
    epochs: int | None = None
    manifold: str = "poincare"
    seed: int = 0

    def selection(self) -> Selection:
        return Selection(self.min_confidence, str(self.filter))

    def estimator(self, n_pairs: int, threads: int) -> PoincareEmbedding:
        fewest, most = _EPOCHS
        epochs = min(max(_VISITS // n_pairs, fewest), most)
        estimator = PoincareEmbedding(self.dimensions, max_iter=epochs if self.epochs is None else self.epochs)
        return estimator.set_params(manifold=self.manifold, burn_in=epochs // 5, random_state=self.seed, n_jobs=threads)


def build_taxonomy(path: Path, workers: Workers, options: Options) -> Snapshot:
    options.selection()
    options.estimator(1, 1).training()
    with amending(path) as change:
        grove = Grove(change.base, workers.count)
        languages = grove.documents["language"].to_list()
        searched = sum(language in LANGUAGES for language in languages)
        if not searched:
            raise InputError(
                f"{path}: no document is in a language that has patterns ({', '.join(LANGUAGES)}). "
                "If one was mistaken for another, build the grove with --language."
            )
        texts = Texts(grove.shelf.text, grove.shelf.documents["title"].to_list(), languages)
        folder = change.segment(PART)
        about = {"documents": len(languages), "searched": searched}
        if not write_taxonomy(folder, extract(texts, workers, options.spacy), about, options, workers):
            raise InputError(
                f'{path}: no sentence says clearly enough what something is, as "metals such as iron" does. '
                "A taxonomy needs explanatory prose; a lower --min-confidence admits weaker pairs."
            )
        return change.commit({PART: [folder]})


def write_taxonomy(folder: Path, matches: pl.DataFrame, about: dict, options: Options, workers: Workers) -> bool:
    """Everything follows from the matches, which refer to sentences and hold none. False if they give no pair."""
    pairs = taxonomy_of(matches, options.selection())
    if pairs.is_empty():
        return False
    embedded = with_lineages(pairs)
    embedding = options.estimator(len(embedded), workers.count).fit(embedded)
    terms = pl.DataFrame({"term": embedding.terms_.tolist()})
    for name, table in {"matches": matches, "pairs": pairs, "terms": terms}.items():
        table.write_parquet(folder / f"{name}.parquet")
    np.save(folder / "points.npy", embedding.embedding_)
    counts = {"matches": len(matches), "pairs": len(pairs), "terms": len(terms)}
    (folder / "taxonomy.json").write_text(json.dumps(about | counts | {"options": asdict(options)}), "utf-8")
    return True
