"""The taxonomy: the evaluator on published counts, extraction's speed, and the pairs of two Wikipedia collections."""

import json
import time
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression

from benchmarks.groves import grove_of
from benchmarks.judge import CACHE, parser
from topicgrove.grove.concepts.scoring import Evidence
from topicgrove.quality.coherence import coherence
from topicgrove.shards.workers import Workers
from topicgrove.taxonomy.counts import FILTERS, plain
from topicgrove.taxonomy.evaluation import DETECTION, Benchmarks
from topicgrove.taxonomy.extraction.extract import Texts, extract
from topicgrove.taxonomy.hierarchy import Selection, taxonomy_of
from topicgrove.taxonomy.hyperbolic.clusters import cluster_tree

SAMPLE = 200
TOP_WORDS = 10
OTHER_LANGUAGES = {"fr": ("vikidia_fr", "wikipedia_fr"), "ru": ("wikinews_ru",)}


def table(evidence, folder, settings):
    """For each scorer and filter: the value and the coverage on each benchmark."""
    for scorer, filter in settings:
        results = evidence.evaluate(folder, scorer, filter)
        figures = {
            f"{task} {name}": [value and round(value, 3), round(cover, 2)]
            for *_, task, name, _, value, cover in results.rows()
        }
        yield {"scorer": results["scorer"][0], "filter": filter, **figures}


def published(arguments, folder):
    yield from table(Evidence.read(folder / "hearst_counts.txt.gz"), folder, [("count", "none"), ("ppmi", "none")])


def texts_of(arguments, names, language):
    documents = [own for name in names for own in arguments.shared.documents(name)]
    return Texts(lambda row: documents[row]["text"], [own["title"] for own in documents], [language] * len(documents))


def speed(arguments, folder):
    texts = texts_of(arguments, ["wikipedia_en"], "en")
    start = time.perf_counter()
    matches = extract(texts, Workers.of(arguments.threads))
    yield {"matches": len(matches), "seconds": time.perf_counter() - start}


def wikipedia(arguments):
    """The grove is kept between runs, but each run finds its pairs anew."""
    if "taxonomy" not in arguments:
        documents = (own for name in ("wikipedia_en", "wikispeedia_en") for own in arguments.shared.documents(name))
        grove = grove_of("wiki", documents, arguments.groves, arguments.threads, levels=(10, 40), language="en")
        arguments.taxonomy = grove.build_taxonomy()
    return arguments.taxonomy


def scores(arguments, folder):
    taxonomy = wikipedia(arguments)
    yield taxonomy.summary
    alone = [(scorer, filter) for scorer in ("count", "ppmi", "svd") for filter in FILTERS]
    yield from table(Evidence.of(taxonomy), folder, [("combined", "none"), ("embedding", "none"), *alone])


def weights(arguments, folder):
    """The combined scorer's weights, fitted to the validation folds, each of which counts the same."""
    scorer, tables = Evidence.of(wikipedia(arguments)).scorer("combined"), Benchmarks.read(folder).tables
    known = pl.all_horizontal(pl.col("word1", "word2").is_in(scorer.terms.implode()))
    folds = [tables[name].filter(known, fold="val") for name in DETECTION]
    pairs = pl.concat(fold.select("x", "y", "label", weight=1000 / pl.len()) for fold in folds)
    features = scorer.features(pairs["x"], pairs["y"])
    model = LogisticRegression(C=3, max_iter=1000)
    model.fit(np.column_stack(list(features.values())), pairs["label"], pairs["weight"])
    yield dict(zip(features, model.coef_[0].round(2), strict=True)) | {"intercept": model.intercept_[0].round(2)}


def sample(arguments, folder):
    """Pairs to judge."""
    yield from wikipedia(arguments).pairs.sample(SAMPLE, seed=1).select("narrower", "broader").rows()


def languages(arguments, folder):
    """French and Russian pairs to judge."""
    for language, names in OTHER_LANGUAGES.items():
        matches = extract(texts_of(arguments, names, language), Workers.of(arguments.threads))
        pairs = taxonomy_of(matches, Selection()).select("narrower", "broader")
        yield {"language": language, "pairs": len(pairs)}
        yield from pairs.sample(SAMPLE // 2, seed=0).rows()


def topics(arguments, folder):
    """The clusters' most general counted words beside the topics' likeliest, by NPMI in the same documents."""
    taxonomy = wikipedia(arguments)
    grove, space, agreement = taxonomy.grove, taxonomy.space, taxonomy.topics().agreement
    shown = grove.corpus.vocabulary.displays.gather(grove.model_terms).to_frame().select(plain(pl.all())).to_series()
    column = {word: number for number, word in enumerate(shown)}

    def npmi(lists):
        known = ([column[word.lower()] for word in words if word.lower() in column] for words in lists)
        top = [list(dict.fromkeys(own))[:TOP_WORDS] for own in known]
        return float(coherence(top, grove.model_counts, threads=arguments.threads).mean())

    clusters = cluster_tree(space, grove.tree.level_sizes)
    for level, shared in enumerate(agreement, 1):
        yield {
            "level": level,
            "ami": shared,
            "cluster_npmi": npmi([space.terms[row] for row in own.rows] for own in clusters if own.level == level),
            "topic_npmi": npmi(topic.words for topic in grove.tree.level(level)),
        }


def main():
    parts = {part.__name__: part for part in (published, speed, scores, weights, sample, languages, topics)}
    options = parser(__doc__)
    options.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    options.add_argument("--groves", type=Path, default=CACHE, help="where the grove is kept between runs")
    arguments = options.parse_args()
    for name in arguments.parts:
        for result in parts[name](arguments, arguments.shared.folder / "data" / "hypernymy"):
            print(name, json.dumps(result, ensure_ascii=False), flush=True)


if __name__ == "__main__":
    main()
