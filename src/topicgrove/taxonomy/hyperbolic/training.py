"""The epochs of Riemannian SGD.

Each epoch deals the nodes at random into parts. A bucket holds the pairs between two parts and draws its negatives from
them, so buckets with no part in common touch different points and run side by side, without locks and without races.
The number of parts follows the number of pairs, never that of threads.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real

import numpy as np

from topicgrove.errors import InputError
from topicgrove.progress import stage
from topicgrove.shards.workers import Workers
from topicgrove.taxonomy.hyperbolic.geometry import to_ball, to_hyperboloid
from topicgrove.taxonomy.hyperbolic.graph import Graph

_MANIFOLDS = ("poincare", "lorentz")
_RANGES = {
    "n_components": ("dimensions", 2, 1000),
    "max_iter": ("epochs", 1, 10**6),
    "n_negatives": ("negatives", 1, 10_000),
    "burn_in": ("epochs of burn-in", 0, 10**6),
}
_START_SPREAD = 1e-4
_BURN_IN_POWER = 0.75
# These three were chosen on WordNet's mammals and artifacts.
_BURN_IN_RATE = 0.1
_RELATIVES_PER_PART = 1.25  # tries in the last epoch; two parts in all are in the bucket
_HUB_DAMPING = 0.2  # a node that is pulled by many more than it pulls takes shorter steps
# A smaller bucket is not worth handing to a thread.
_FEWEST_PAIRS = 3000
_PARTS = (16, 8, 4)


@dataclass(frozen=True)
class Training:
    """The parameters of `PoincareEmbedding`, checked."""

    n_components: int
    max_iter: int
    burn_in: int
    n_negatives: int
    manifold: str
    random_state: int | None
    learning_rate: float

    def __post_init__(self) -> None:
        for name, (things, least, most) in _RANGES.items():
            value = getattr(self, name)
            if not (isinstance(value, Integral) and least <= int(value) <= most):
                raise InputError(f"The {things} ({name}) must number from {least} to {most:,}, not {value!r}.")
        if self.manifold not in _MANIFOLDS:
            raise InputError(f"Unknown manifold {self.manifold!r}. Choose one of: {', '.join(_MANIFOLDS)}.")
        if not (isinstance(self.learning_rate, Real) and 0 < self.learning_rate < np.inf):
            raise InputError(f"learning_rate must be a number above 0, not {self.learning_rate!r}.")
        if not (self.random_state is None or (isinstance(self.random_state, Integral) and self.random_state >= 0)):
            raise InputError(f"The seed must be a whole number, 0 or more, not {self.random_state!r}.")


@dataclass(frozen=True)
class _Bucket:
    pairs: np.ndarray
    free: np.ndarray  # for each node
    state: np.ndarray


def train(
    graph: Graph, training: Training, workers: Workers, given: np.ndarray | None = None
) -> tuple[np.ndarray, list[float]]:
    """Points of the ball, and each epoch's mean loss. Points that are `given` stay; a row of NaN gives none."""
    random = np.random.default_rng(training.random_state)
    ball = random.uniform(-_START_SPREAD, _START_SPREAD, (graph.n_nodes, training.n_components))
    moving = np.ones(graph.n_nodes, bool)
    if given is not None:
        moving = np.isnan(given[:, 0])
        ball[~moving] = given[~moving]
    if not moving.any():
        return ball, []
    from topicgrove.taxonomy.hyperbolic.kernels import descend

    lorentz, epochs, n_negatives = training.manifold == "lorentz", training.max_iter, int(training.n_negatives)
    points = to_hyperboloid(ball) if lorentz else np.c_[1 - np.square(ball).sum(axis=1), ball]
    links = tuple(array.astype(np.int32) for rows in (graph.up, graph.down) for array in (rows.indptr, rows.indices))
    n_below, n_above = np.diff(graph.down.indptr), np.diff(graph.up.indptr)
    rates = moving * (1 + n_below / n_above.clip(1)) ** -_HUB_DAMPING
    copies = np.ceil(n_below**_BURN_IN_POWER).astype(np.int64)
    visited = graph.only(moving[graph.narrower] | moving[graph.broader])
    n_parts = next((n for n in _PARTS if len(visited) >= _FEWEST_PAIRS * n * (n - 1) // 2), 2)

    def run(epoch: int, bucket: _Bucket) -> float:
        pool = np.flatnonzero(bucket.free).astype(np.int32)
        if epoch < 0:
            # Hypernyms spread out in angle while all is near the origin; later they could not pass each other.
            pool, pace, n_relatives = np.repeat(pool, copies[pool]), _BURN_IN_RATE, 0
        else:
            # Near relatives are what a random draw misses. They come in late, once the branches are in place.
            done = epoch / epochs
            pace, n_relatives = 1 - done, round(done * n_parts * _RELATIVES_PER_PART)
        how = rates, float(training.learning_rate * pace), n_negatives, n_relatives, bucket.state
        return descend(points, lorentz, bucket.pairs, links, pool, bucket.free, *how)

    losses = []
    with stage("Embedding", training.burn_in + epochs, "epochs") as advance:
        for epoch in range(-training.burn_in, epochs):
            loss = 0.0
            for buckets in _rounds(visited, n_parts, random):
                loss += sum(workers.map(partial(run, epoch), buckets))
            losses.append(loss / len(visited))
            advance(1)
    ball[moving] = (to_ball(points) if lorentz else points[:, 1:])[moving]
    return ball, losses


def _rounds(graph: Graph, n_parts: int, random: np.random.Generator) -> Iterator[list[_Bucket]]:
    """One epoch's buckets, as the rounds of a tournament in which every part meets every other."""
    last = n_parts - 1
    meetings = [
        ((turn + k) % last, (turn - k) % last if k else last) for turn in range(last) for k in range(n_parts // 2)
    ]
    bucket_of = np.zeros((n_parts, n_parts), np.uint8)
    for number, meeting in enumerate(meetings):
        bucket_of[np.ix_(meeting, meeting)] = number
    part = (random.permutation(graph.n_nodes) % n_parts).astype(np.uint8)
    order = random.permutation(len(graph))
    buckets = bucket_of[part[graph.narrower], part[graph.broader]][order]
    order = order[np.argsort(buckets, kind="stable")]
    ends = np.cumsum(np.bincount(buckets, minlength=len(meetings)))
    pairs = np.split(np.column_stack([graph.narrower[order], graph.broader[order]]), ends[:-1])
    states = random.integers(2**63, size=(len(meetings), 1), dtype=np.uint64)
    for numbers in np.arange(len(meetings)).reshape(last, -1):
        # A state is padded so that two threads do not write to one cache line.
        yield [
            _Bucket(pairs[n], (part == meetings[n][0]) | (part == meetings[n][1]), states[n].repeat(16))
            for n in numbers
            if len(pairs[n])
        ]
