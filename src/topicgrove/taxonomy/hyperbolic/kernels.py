"""Riemannian SGD over one bucket of pairs.

A point is a row. In the Poincaré ball it is (1 − ‖x‖², x); on Lorentz's hyperboloid it is (√(1 + ‖x‖²), x). In both,
with g = cosh d, exp(−d) = 1 / (g + √(g² − 1)), so a step needs neither an exponential nor a logarithm.
Rows are numbered without a sign, which spares every access the test for a negative index.
"""

import numpy as np

from topicgrove.jit import kernel

LARGEST_NORM = 1 - 1e-5
_LARGEST_LORENTZ_NORM = 2 * LARGEST_NORM / (1 - LARGEST_NORM**2)
_SMALLEST_SINH = 1e-9
# In the ball a straight step of hyperbolic length 1 can reach the rim.
_LONGEST_STEP = 0.75
_SHORTEST_STEP = 1e-5
# Pushes are dealt out in whole multiples of this share, so that most far negatives cost no update.
_QUANTUM = 0.02


@kernel
def descend(
    points: np.ndarray,
    lorentz: bool,
    pairs: np.ndarray,
    links: tuple,
    pool: np.ndarray,
    free: np.ndarray,
    rates: np.ndarray,
    rate: float,
    n_negatives: int,
    n_relatives: int,
    state: np.ndarray,
) -> float:
    """One step for each pair (u, v), on loss = 3·d(u, v) + ln Σ exp(−3·d(u, x)) over v and the negatives x.

    Only nodes that are `free` are read or moved. Returns the summed loss.
    """
    others = np.empty(n_negatives + 1, np.int32)
    cosh, sinh, nearness = np.empty(len(others)), np.empty(len(others)), np.empty(len(others))
    step = np.empty((1, points.shape[1]))
    barred = np.full(len(points), -1, np.int32)
    carry = loss = 0.0
    for pair in range(len(pairs)):
        u, others[0] = np.uint64(pairs[pair, 0]), pairs[pair, 1]
        n = _draw_negatives(u, pair, links, pool, free, barred, n_relatives, state, others)
        _measure(points, lorentz, u, others, n, cosh)
        total = 0.0
        for k in range(n):
            sinh[k] = max(np.sqrt(cosh[k] * cosh[k] - 1), _SMALLEST_SINH)
            nearness[k] = 1 / (cosh[k] + sinh[k]) ** 3
            total += nearness[k]
        loss -= np.log(nearness[0] / total)
        step[:] = 0.0
        for k in range(n):
            pull = 1 - nearness[0] / total
            if k:
                carry += nearness[k] / (total * _QUANTUM)
                if carry < 1:
                    continue
                pull = -np.floor(carry) * _QUANTUM
                carry -= np.floor(carry)
            x, scale = np.uint64(others[k]), rate * pull / sinh[k]
            other, own = _towards(lorentz, points[u, 0], points[x, 0], cosh[k], scale * rates[u])
            for j in range(points.shape[1]):
                step[0, j] += other * points[x, j] - own * points[u, j]
            other, own = _towards(lorentz, points[x, 0], points[u, 0], cosh[k], scale * rates[x])
            keep, along = _path(lorentz, abs(rate * pull * rates[x]))
            _move(points, lorentz, x, keep - along * own, along * other, points, u)
        keep, along = _path(lorentz, _length(lorentz, points[u, 0], step))
        _move(points, lorentz, u, keep, along, step, np.uint64(0))
    return loss


@kernel
def _draw_negatives(
    u: np.uint64,
    mark: int,
    links: tuple,
    pool: np.ndarray,
    free: np.ndarray,
    barred: np.ndarray,
    n_relatives: int,
    state: np.ndarray,
    others: np.ndarray,
) -> int:
    """Fill `others` from its second place with distinct nodes, neither u nor its hypernyms. Return how far it is full.

    First come tries at relatives, which share a hypernym with u; the rest are drawn from the `pool`.
    """
    up_starts, up, down_starts, down = links
    first, n_above = up_starts[u], up_starts[u + np.uint64(1)] - up_starts[u]
    barred[u] = mark
    for k in range(first, first + n_above):
        barred[up[k]] = mark
    seed, n = state[0], 1
    for _ in range(n_relatives):
        seed, place = _draw(seed, n_above)
        above = up[first + place]
        seed, place = _draw(seed, down_starts[above + 1] - down_starts[above])
        x = down[down_starts[above] + place]
        if free[x] and barred[x] != mark and n < len(others):
            others[n], barred[x] = x, mark
            n += 1
    for _ in range(2 * (len(others) - n)):
        seed, place = _draw(seed, len(pool))
        x = pool[place]
        if barred[x] != mark:
            others[n], barred[x] = x, mark
            n += 1
            if n == len(others):
                break
    state[0] = seed
    return n


@kernel
def _draw(seed: np.uint64, n: int) -> tuple[np.uint64, np.int64]:
    """The next state of Knuth's 64-bit congruential generator, and a number below n from its high bits."""
    seed = seed * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return seed, np.int64(((seed >> np.uint64(32)) * np.uint64(n)) >> np.uint64(32))


@kernel
def _measure(points: np.ndarray, lorentz: bool, u: np.uint64, others: np.ndarray, n: int, cosh: np.ndarray) -> None:
    for k in range(n):
        x, total = np.uint64(others[k]), 0.0
        if lorentz:
            for j in range(1, points.shape[1]):
                total += points[u, j] * points[x, j]
            cosh[k] = max(points[u, 0] * points[x, 0] - total, 1.0)
        else:
            for j in range(1, points.shape[1]):
                total += (points[u, j] - points[x, j]) ** 2
            cosh[k] = 1 + 2 * total / (points[u, 0] * points[x, 0])


@kernel
def _towards(lorentz: bool, own: float, other: float, cosh: float, scale: float) -> tuple[float, float]:
    """From the first coordinates of u and x: the a and b for which a·x − b·u is minus `scale` · ∇ cosh d(u, x)."""
    if lorentz:
        return scale, scale * cosh
    scale *= own / other
    return scale, scale * (1 + (cosh - 1) * other / 2)


@kernel
def _length(lorentz: bool, first: float, step: np.ndarray) -> float:
    """The hyperbolic length of a tangent at a point with this first coordinate."""
    squared = 0.0
    for j in range(1, step.shape[1]):
        squared += step[0, j] ** 2
    return np.sqrt(max(squared - step[0, 0] ** 2, 0.0)) if lorentz else 2 * np.sqrt(squared) / first


@kernel
def _path(lorentz: bool, length: float) -> tuple[float, float]:
    """The multiples of a point and of a tangent that lead along the geodesic on the hyperboloid, or straight on."""
    if not lorentz:
        return 1.0, _LONGEST_STEP / max(length, _LONGEST_STEP)
    length = max(length, _SHORTEST_STEP)
    grown = np.exp(min(length, 1.0))
    return (grown + 1 / grown) / 2, (grown - 1 / grown) / (2 * length)


@kernel
def _move(
    points: np.ndarray, lorentz: bool, row: np.uint64, keep: float, along: float, rows: np.ndarray, added: np.uint64
) -> None:
    """The point becomes `keep` times itself plus `along` times `rows[added]`, within the rim."""
    squared = 0.0
    for j in range(1, points.shape[1]):
        points[row, j] = keep * points[row, j] + along * rows[added, j]
        squared += points[row, j] ** 2
    largest = _LARGEST_LORENTZ_NORM if lorentz else LARGEST_NORM
    if squared > largest**2:
        for j in range(1, points.shape[1]):
            points[row, j] *= largest / np.sqrt(squared)
        squared = largest**2
    points[row, 0] = np.sqrt(1 + squared) if lorentz else 1 - squared
