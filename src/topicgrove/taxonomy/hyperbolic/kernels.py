"""Riemannian SGD over one bucket of pairs.

A point is a row. In the Poincaré ball it is (1 − ‖x‖², x); on Lorentz's hyperboloid it is (√(1 + ‖x‖²), x). In both,
with g = cosh d, exp(−d) = 1 / (g + √(g² − 1)), so a step needs neither an exponential nor a logarithm.
"""

import numpy as np

from topicgrove.jit import kernel

LARGEST_NORM = 1 - 1e-5
_LARGEST_LORENTZ_NORM = 2 * LARGEST_NORM / (1 - LARGEST_NORM**2)
_SMALLEST_SINH = 1e-9
# In the ball a straight step of hyperbolic length 1 can reach the rim.
_LONGEST_STEP = 0.75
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
    own_step, other_step = np.empty(points.shape[1]), np.empty(points.shape[1])
    barred = np.full(len(points), -1, np.int32)
    carry = loss = 0.0
    for pair in range(len(pairs)):
        u, others[0] = pairs[pair, 0], pairs[pair, 1]
        n = _draw_negatives(u, pair, links, pool, free, barred, n_relatives, state, others)
        _measure(points, lorentz, u, others, n, cosh)
        total = 0.0
        for k in range(n):
            sinh[k] = max(np.sqrt(cosh[k] * cosh[k] - 1), _SMALLEST_SINH)
            nearness[k] = 1 / (cosh[k] + sinh[k]) ** 3
            total += nearness[k]
        loss -= np.log(nearness[0] / total)
        for j in range(len(own_step)):
            own_step[j] = 0.0
        for k in range(n):
            pull = 1 - nearness[0] / total
            if k:
                carry += nearness[k] / (total * _QUANTUM)
                if carry < 1:
                    continue
                pull = -np.floor(carry) * _QUANTUM
                carry -= np.floor(carry)
            x, scale = others[k], rate * pull / sinh[k]
            for j in range(len(other_step)):
                other_step[j] = 0.0
            _add_towards(points, lorentz, u, x, cosh[k], scale * rates[u], own_step)
            _add_towards(points, lorentz, x, u, cosh[k], scale * rates[x], other_step)
            _move(points, lorentz, x, other_step)
        _move(points, lorentz, u, own_step)
    return loss


@kernel
def _draw_negatives(
    u: int,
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
    first, n_above = up_starts[u], up_starts[u + 1] - up_starts[u]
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
def _measure(points: np.ndarray, lorentz: bool, u: int, others: np.ndarray, n: int, cosh: np.ndarray) -> None:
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
def _add_towards(
    points: np.ndarray, lorentz: bool, u: int, x: int, cosh: float, scale: float, step: np.ndarray
) -> None:
    """Add `scale` · sinh d times the unit tangent at u that points to x, which is minus the gradient of d(u, x)."""
    own = cosh
    if not lorentz:
        own, scale = 1 + (cosh - 1) * points[x, 0] / 2, scale * points[u, 0] / points[x, 0]
    for j in range(len(step)):
        step[j] += scale * (points[x, j] - own * points[u, j])


@kernel
def _move(points: np.ndarray, lorentz: bool, row: int, step: np.ndarray) -> None:
    """Along the geodesic on the hyperboloid, and straight in the ball."""
    squared = 0.0
    for j in range(1, len(step)):
        squared += step[j] ** 2
    if lorentz:
        length = np.sqrt(max(squared - step[0] ** 2, 1e-10))
        grown = np.exp(min(length, 1.0))
        keep, along, largest = (grown + 1 / grown) / 2, (grown - 1 / grown) / (2 * length), _LARGEST_LORENTZ_NORM
    else:
        length = 2 * np.sqrt(squared) / points[row, 0]
        keep, along, largest = 1.0, _LONGEST_STEP / max(length, _LONGEST_STEP), LARGEST_NORM
    squared = 0.0
    for j in range(1, len(step)):
        points[row, j] = keep * points[row, j] + along * step[j]
        squared += points[row, j] ** 2
    if squared > largest**2:
        for j in range(1, len(step)):
            points[row, j] *= largest / np.sqrt(squared)
        squared = largest**2
    points[row, 0] = np.sqrt(1 + squared) if lorentz else 1 - squared
