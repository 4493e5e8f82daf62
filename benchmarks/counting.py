"""Raw JSON Lines to counts, phrases included, beside `yardstick.counts`. Each contender runs in a fresh process.

The product's time includes reading the files and its imports, but for NumPy and SciPy. The yardstick is given the
documents in memory.
"""

import os
import tempfile
import time
from pathlib import Path

from benchmarks.judge import Shared, parser
from benchmarks.running import called


def product(files, threads):
    started = time.perf_counter()
    from topicgrove.corpus.count import count
    from topicgrove.corpus.pruning import prune
    from topicgrove.corpus.settings import Pruning
    from topicgrove.shards.workers import Workers
    from topicgrove.sources.read import ReadOptions, read
    from topicgrove.text.settings import TextSettings

    workers = Workers.of(threads)
    with tempfile.TemporaryDirectory() as folder:
        corpus = count(read(files, ReadOptions(), workers), Path(folder), TextSettings(), workers)
        kept = prune(corpus, Pruning()).kept
        seconds = time.perf_counter() - started
        phrases = corpus.vocabulary.frame["parts"].gather(kept).count()
    return seconds, f"{len(kept):,} terms kept, {phrases:,} of them phrases"


def yardstick(folder, name):
    shared = Shared(Path(folder))
    documents = shared.documents(name)
    started = time.perf_counter()
    terms = shared.yardstick.counts(documents)[2]
    return time.perf_counter() - started, f"{len(terms):,} terms kept"


def report(label, contender, *arguments):
    """Print the contender's time and the peak memory of all its processes, and return the time."""
    (seconds, note), _, peak = called(contender, *arguments)
    print(f"{label:<12}{seconds:6.1f} s {peak:6.0f} MB   {note}")
    return seconds


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--corpus", default="wikipedia_en")
    options = arguments.parse_args()
    os.environ["POLARS_MAX_THREADS"] = str(options.threads)
    ours = report("topicgrove", product, options.shared.corpus_files(options.corpus), options.threads)
    theirs = report("yardstick", yardstick, options.shared.folder, options.corpus)
    print(f"{theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
