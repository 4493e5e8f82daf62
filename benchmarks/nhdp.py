"""The nested HDP at the thesis's settings, and beside LDA. Every fit runs in a fresh process.

thesis     1,000 articles with an unpruned vocabulary, 20×10×5, 50 steps of 200
converged  the default fit, and LDA with as many topics
starts     the neighbour-graph start against the paper's k-means
"""

import re
from collections import Counter
from itertools import pairwise

from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.hdp import Bench, beside_lda, fresh
from benchmarks.judge import CACHE, Shared, parser
from topicgrove.models.nhdp.estimator import NestedHDP

THESIS_TERMS = 147_448


def thesis_counts(folder, corpus):
    """1,000 articles and 200 to test on: every word, and the commonest pairs up to the thesis's vocabulary size."""
    files = [CACHE / f"{corpus}.thesis.{part}.npz" for part in ("train", "test")]
    if not files[1].exists():
        texts = [document["text"] for document in Shared(folder).documents(corpus) if document["text"]][:1200]
        words = [re.findall(r"[^\W\d_]{3,}", text.lower()) for text in texts]
        vocabulary = sorted({word for document in words[:1000] for word in document})
        pairs = Counter(" ".join(pair) for document in words[:1000] for pair in pairwise(document))
        vocabulary += [pair for pair, _ in pairs.most_common(max(THESIS_TERMS - len(vocabulary), 0))]
        counter = CountVectorizer(analyzer=lambda d: d + [" ".join(p) for p in pairwise(d)], vocabulary=vocabulary)
        counts = counter.transform(words)
        CACHE.mkdir(parents=True, exist_ok=True)
        sparse.save_npz(files[0], counts[:1000])
        sparse.save_npz(files[1], counts[1000:])
    return files


def thesis(arguments):
    folder = arguments.shared.folder
    bench = Bench(folder, fresh(thesis_counts, folder, arguments.corpus), arguments.threads)
    train = sparse.load_npz(bench.files[0])
    print(f"{train.shape[0]:,} documents, {train.shape[1]:,} terms, {train.sum():,} tokens")
    bench.run("nested HDP", NestedHDP((20, 10, 5), batch_size=200, max_iter=50, tol=0))
    print("target: under 60 s; the thesis reports 3 hours, on another machine")


def converged(arguments):
    beside_lda(Bench.of(arguments, arguments.corpus), "nested HDP", NestedHDP(), "0% at most")
    print("targets on wikipedia_en: under 300 s and 2,000 MB")


def starts(arguments):
    bench = Bench.of(arguments, arguments.corpus)
    for start in ("graph", "kmeans"):
        bench.run(start, NestedHDP(start=start))


def main():
    parts = {part.__name__: part for part in (thesis, converged, starts)}
    arguments = parser(__doc__)
    arguments.add_argument("parts", nargs="+", choices=parts)
    arguments.add_argument("--corpus", default="wikipedia_en")
    arguments = arguments.parse_args()
    for part in arguments.parts:
        print(f"{part}: {arguments.corpus}, {arguments.threads} threads")
        parts[part](arguments)


if __name__ == "__main__":
    main()
