"""HDP beside tomotopy's HDP and beside LDA. Every fit runs in a fresh process, with a warm compile cache.

sooner     time to reach the perplexity of tomotopy's 200 sweeps from 100 topics
converged  the default fit, and LDA with as many topics
long       time and peak memory of 1,000 sweeps
poisson    sparse against exact draws of the topics
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context

import numpy as np
from scipy import sparse

from benchmarks.judge import Shared, parser


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mb: float
    iterations: int
    topics: int
    perplexity: float
    npmi: float

    def __str__(self):
        return (
            f"{self.seconds:7.1f} s {self.peak_mb:6.0f} MB {self.iterations:5} iterations {self.topics:5} topics  "
            f"perplexity {self.perplexity:7.1f}  NPMI {self.npmi:.3f}"
        )


def fresh(function, *arguments):
    """Call the function in a process of its own. This one stays small, since a child inherits its peak memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def cache_counts(folder, corpus):
    return Shared(folder).count_files(corpus)[:2]


@dataclass(frozen=True)
class Bench:
    """Contenders on one pair of training and test matrices."""

    folder: object
    files: list
    threads: int

    @classmethod
    def of(cls, arguments, corpus):
        return cls(arguments.shared.folder, fresh(cache_counts, arguments.shared.folder, corpus), arguments.threads)

    def run(self, label, model):
        """`model` is an estimator, or None for tomotopy."""
        run = fresh(self._measure, model)
        print(f"{label:30}{run}", flush=True)
        return run

    def _measure(self, model):
        train, test = map(sparse.load_npz, self.files)
        seconds, iterations, topics = self._tomotopy(train) if model is None else self._fit(model, train)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        judge = Shared(self.folder).yardstick
        scores = judge.perplexity(topics, train, test), judge.npmi(topics, train)
        return Run(seconds, peak, iterations, len(topics), *scores)

    def _fit(self, model, train):
        model.set_params(n_jobs=self.threads)
        type(model)(**model.get_params() | {"max_iter": 12}).fit(train[:40, :2000])
        began = time.perf_counter()
        model.fit(train)
        return time.perf_counter() - began, model.n_iter_, model.components_

    def _tomotopy(self, train):
        import tomotopy

        model, names = tomotopy.HDPModel(initial_k=100, seed=0), np.arange(train.shape[1]).astype(str).astype(object)
        for row in train[np.diff(train.indptr) > 0]:
            model.add_doc(np.repeat(names[row.indices], row.data).tolist())
        began = time.perf_counter()
        model.train(200, workers=self.threads)
        seconds, live = time.perf_counter() - began, [k for k in range(model.k) if model.is_live_topic(k)]
        topics = np.zeros((len(live), train.shape[1]), np.float32)
        topics[:, [int(name) for name in model.used_vocabs]] = [model.get_topic_word_dist(k) for k in live]
        return seconds, 200, topics


def beside_lda(bench, label, model, target):
    from topicgrove.models.artm.lda import LDA

    ours = bench.run(label, model)
    lda = bench.run("LDA with as many topics", LDA(ours.topics))
    print(f"perplexity {ours.perplexity / lda.perplexity - 1:+.1%} against LDA's (target: {target})")


def hdp(**parameters):
    from topicgrove.models.hdp.estimator import HDP

    return HDP(**parameters)


def sooner(bench):
    peer = bench.run("tomotopy HDP", None)
    for sweeps in (1, 3, 10, 30, 100, 300):
        ours = bench.run("HDP", hdp(max_iter=sweeps))
        if ours.perplexity <= peer.perplexity and ours.npmi >= peer.npmi:
            times, topics = peer.seconds / ours.seconds, ours.topics / peer.topics
            print(f"{times:.1f} times sooner (target: 10), with {topics:.2f} times the topics (target: 1.25 at most)")
            return
    print("HDP did not reach the peer's perplexity and NPMI")


def converged(bench):
    beside_lda(bench, "HDP", hdp(), "+2% at most")


def long(bench):
    bench.run("HDP", hdp(max_iter=1000, tol=0))
    print("targets on wikipedia_en: under 600 s and 2,000 MB")


def poisson(bench):
    exact, sparse_draws = (bench.run(name, hdp(sampler=name, max_iter=50, tol=0)) for name in ("exact", "poisson"))
    print(f"perplexity {sparse_draws.perplexity / exact.perplexity - 1:+.2%} against exact draws (target: within 1%)")


def main():
    parts = {part.__name__: part for part in (sooner, converged, long, poisson)}
    arguments = parser(__doc__)
    arguments.add_argument("parts", nargs="+", choices=parts)
    arguments.add_argument("--corpus", default="newsgroups_en")
    arguments = arguments.parse_args()
    bench = Bench.of(arguments, arguments.corpus)
    for part in arguments.parts:
        print(f"{part}: {arguments.corpus}, {arguments.threads} threads")
        parts[part](bench)


if __name__ == "__main__":
    main()
