"""The epochs of Riemannian SGD.

Each epoch deals the nodes at random into parts. A bucket holds the pairs between two parts and draws its negatives from
them, so buckets with no part in common touch different points and run side by side, without locks and without races.
The number of parts follows the number of pairs, never that of threads.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from topicgrove.progress import stage
from topicgrove.shards.workers import Workers
from topicgrove.taxonomy.hyperbolic.geometry import to_ball, to_hyperboloid
from topicgrove.taxonomy.hyperbolic.graph import Graph
from topicgrove.taxonomy.hyperbolic.kernels import descend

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
    n_components: int
    epochs: int
    burn_in: int
    n_negatives: int
    rate: float
    lorentz: bool
    seed: int | None


@dataclass(frozen=True)
class _Bucket:
    pairs: np.ndarray
    free: np.ndarray  # for each node
    state: np.ndarray


def train(graph: Graph, training: Training, workers: Workers) -> tuple[np.ndarray, list[float]]:
    """Points of the ball, and each epoch's mean loss."""
    random = np.random.default_rng(training.seed)
    ball = random.uniform(-_START_SPREAD, _START_SPREAD, (graph.n_nodes, training.n_components))
    points = to_hyperboloid(ball) if training.lorentz else np.c_[1 - np.square(ball).sum(axis=1), ball]
    links = tuple(array.astype(np.int32) for rows in (graph.up, graph.down) for array in (rows.indptr, rows.indices))
    n_below, n_above = np.diff(graph.down.indptr), np.diff(graph.up.indptr)
    rates = (1 + n_below / n_above.clip(1)) ** -_HUB_DAMPING
    copies = np.ceil(n_below**_BURN_IN_POWER).astype(np.int64)
    n_parts = next((n for n in _PARTS if len(graph) >= _FEWEST_PAIRS * n * (n - 1) // 2), 2)

    def run(bucket: _Bucket, epoch: int) -> float:
        pool = np.flatnonzero(bucket.free).astype(np.int32)
        if epoch < 0:
            # Hypernyms spread out in angle while all is near the origin; later they could not pass each other.
            pool, rate, n_relatives = np.repeat(pool, copies[pool]), training.rate * _BURN_IN_RATE, 0
        else:
            # Near relatives are what a random draw misses. They come in late, once the branches are in place.
            done = epoch / training.epochs
            rate, n_relatives = training.rate * (1 - done), round(done * n_parts * _RELATIVES_PER_PART)
        how = rates, rate, training.n_negatives, n_relatives, bucket.state
        return descend(points, training.lorentz, bucket.pairs, links, pool, bucket.free, *how)

    losses = []
    with stage("Embedding", training.burn_in + training.epochs, "epochs") as advance:
        for epoch in range(-training.burn_in, training.epochs):
            loss = 0.0
            for buckets in _rounds(graph, n_parts, random):
                loss += sum(workers.map(lambda bucket: run(bucket, epoch), buckets))  # noqa: B023
            losses.append(loss / len(graph))
            advance(1)
    return to_ball(points) if training.lorentz else points[:, 1:].copy(), losses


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
        yield [_Bucket(pairs[n], np.isin(part, meetings[n]), states[n].repeat(16)) for n in numbers if len(pairs[n])]
