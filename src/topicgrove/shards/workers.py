"""Run a pure function on every item and yield the results in the items' order."""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice
from typing import Self, TypeVar

import loky

from topicgrove.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

_ONE_THREAD_EACH = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1")


@dataclass(frozen=True)
class Workers:
    """So many cores. Results never depend on the number, because they always come back in order."""

    count: int

    @classmethod
    def of(cls, threads: int | None = None) -> Self:
        """`threads` cores; None means all, and a negative number counts back from all, as scikit-learn's does."""
        if threads == 0:
            raise InputError("The number of threads cannot be 0. Give 1 or more, or leave it out to use every core.")
        threads = threads or -1
        return cls(threads if threads > 0 else max(1, loky.cpu_count() + 1 + threads))

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Run on threads: for kernels and libraries that release the GIL."""
        alone, items = self._alone(items)
        if alone:
            yield from map(function, items)
            return
        with ThreadPoolExecutor(self.count) as pool:
            yield from self._in_order(pool, function, items)

    def map_processes(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Run on spawned processes, which are kept for the next call: for plain Python."""
        alone, items = self._alone(items)
        if alone:
            yield from map(function, items)
            return
        pool = loky.get_reusable_executor(self.count, initializer=_ignore_interrupts, env=_ONE_THREAD_EACH)
        try:
            yield from self._in_order(pool, function, items)
        except KeyboardInterrupt:
            pool.shutdown(kill_workers=True)
            raise

    def _alone(self, items: Iterable[Item]) -> tuple[bool, Iterator[Item]]:
        """Whether a pool would be of no use, and the items as they were."""
        items = iter(items)
        first = list(islice(items, 2))
        return self.count == 1 or len(first) < 2, chain(first, items)

    def _in_order(self, pool: Executor, function: Callable[[Item], Result], items: Iterator[Item]) -> Iterator[Result]:
        # Two items a worker are in flight, so that none idles and memory stays bounded on an endless stream.
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) >= 2 * self.count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _ignore_interrupts() -> None:
    """Ctrl-C reaches the whole process group; only the parent should answer it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
