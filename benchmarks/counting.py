"""Raw JSON Lines to counts, phrases included, beside `yardstick.counts`. Each contender runs in a fresh process.

The product's time includes its imports and the reading of the files. The yardstick is given the documents in memory.
"""

import multiprocessing
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil

from benchmarks.judge import Shared, parser


def product(files, threads):
    started = time.perf_counter()
    from topicgrove.corpus.count import count
    from topicgrove.corpus.pruning import Pruning, prune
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
    shared = Shared(folder)
    documents = shared.documents(name)
    started = time.perf_counter()
    terms = shared.yardstick.counts(documents)[2]
    return time.perf_counter() - started, f"{len(terms):,} terms kept"


def report(label, contender, *arguments):
    """Print the contender's time and the peak memory of all its processes, and return the time."""
    peak = 0
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        process = psutil.Process(pool.submit(os.getpid).result())
        future = pool.submit(contender, *arguments)
        while not future.done():
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
            time.sleep(0.1)
        seconds, note = future.result()
    print(f"{label:<12}{seconds:6.1f} s {peak / 1e6:6.0f} MB   {note}")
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
