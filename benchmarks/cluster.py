"""One Dask worker against two, each with one thread, on the machine that also runs the scheduler and the client."""

import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from distributed import Client, Future

import topicgrove as tg
from benchmarks.judge import parser
from benchmarks.planted import collection
from topicgrove.grove.model_counts import masked
from topicgrove.grove.placing import Placement, Placer
from topicgrove.progress import show_progress, stage
from topicgrove.shards.cluster import connected

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
WORKER = ["--nthreads", "1", "--memory-limit", "0", "--no-nanny"]


@contextmanager
def cluster_of(n_workers):
    with ExitStack() as stack:
        file = Path(stack.enter_context(tempfile.TemporaryDirectory()), "scheduler.json")
        for words in (["scheduler", "--port", "0"], *[["worker", *WORKER]] * n_workers):
            command = [sys.executable, "-m", "dask", *words, *LOOPBACK, "--scheduler-file", file]
            stack.callback(stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL)).terminate)
        client = stack.enter_context(Client(scheduler_file=str(file)))
        client.wait_for_workers(n_workers, 120)
        yield client


@contextmanager
def stage_times():
    """The seconds of each stage, from a stand-in for its progress bar."""
    times = Counter()

    @contextmanager
    def bar(desc, **_):
        began = time.perf_counter()
        yield SimpleNamespace(update=lambda _: None)
        times[desc] += time.perf_counter() - began

    with patch("tqdm.tqdm", bar), patch("topicgrove.grove.grove.someone_watches", lambda: True), show_progress():
        yield times


@contextmanager
def traffic():
    """The bytes that are sent for each function, and those that come back."""
    sent, returned, submit, result = Counter(), Counter(), Client.submit, Future.result

    def counted_submit(client, function, *parcels, key, **options):
        sent[key.partition("-")[0]] += sum(map(len, parcels))
        return submit(client, function, *parcels, key=key, **options)

    def counted_result(future, timeout):
        parcel = result(future, timeout)
        returned[future.key.partition("-")[0]] += len(parcel)
        return parcel

    with patch.object(Client, "submit", counted_submit), patch.object(Future, "result", counted_result):
        yield sent, returned


def placing(path):
    """The step over documents alone, with a stored grove's model and counts."""
    grove, seconds = tg.open(path, threads=1), {}
    placer = Placer(grove.fitted_model, grove.workers)
    with tempfile.TemporaryDirectory() as folder:
        counts = masked(grove.corpus.counts, grove.model_terms, grove.workers, Path(folder, "counts"))
        grove.fitted_model.lay_out()  # as a fit does
        for n in (1, 2):
            with cluster_of(n) as client, connected(client, lambda: Path(folder)):
                list(grove.workers.spread(grove.fitted_model.shares, [counts.shard(0, 1)] * 2 * n))
                began = time.perf_counter()
                Placement.of(placer.blocks(counts), placer.branches, Path(folder, f"placed-{n}"))
                seconds[n] = time.perf_counter() - began
    print(_compared(f"Placing among {grove.summary.levels} topics", *seconds.values()))


def _compared(name, one, two):
    return f"{name}: {one:.1f} s on one worker, {two:.1f} s on two, {one / two:.2f} times"


def main():
    flags = parser(__doc__)
    flags.add_argument("--documents", type=int, default=100_000)
    flags.add_argument("--levels", type=int, nargs="+", default=[16, 63, 252])
    flags.add_argument("--prose", default="wikispeedia_en", help="the corpus whose is-a patterns are matched")
    flags.add_argument("--placing", type=Path, metavar="GROVE", help="only time the placing of this grove's documents")
    arguments = flags.parse_args()
    if arguments.placing:
        placing(arguments.placing)
        return
    file, times = collection(arguments.documents)[0], {}
    prose = tg.build(arguments.shared.corpus_files(arguments.prose), levels=2, progress=False)
    for n in (1, 2):
        with cluster_of(n) as client:
            tg.build(collection(2000)[0], levels=2, cluster=client, progress=False)  # the workers load their code
            with stage_times() as times[n], traffic() as (sent, returned):
                with stage("The whole build"):
                    tg.build(file, levels=arguments.levels, threads=n, cluster=client, progress=True)
                prose.build_taxonomy(cluster=client, epochs=1)
    for name, one in times[1].items():
        print(_compared(name, one, times[2][name]))
    for name, size in sent.items():
        print(f"{name}: {size / 1e6:,.1f} MB sent, {returned[name] / 1e6:,.1f} MB returned")


if __name__ == "__main__":
    main()
