"""Where sibling topics start out in the unit disc: alike ones together, and each facing its kin outside the family."""

import numpy as np

ROUNDS = 40


def arrange(likeness: np.ndarray, pulls: np.ndarray) -> np.ndarray:
    """Distinct points for topics that come in spectrum order, turned or mirrored to follow `pulls` best."""
    n = len(likeness)
    if n == 1:
        return np.zeros(1, complex)
    points = _scaled(likeness)
    # Radii by rank fill the disc evenly and keep any two points apart.
    ranks = np.abs(points).round(9).argsort(kind="stable").argsort()
    points = 0.9 * np.sqrt((ranks + 0.5) / n) * np.exp(1j * np.angle(points))
    plain, mirrored = np.vdot(points, pulls), np.vdot(points.conj(), pulls)
    if abs(mirrored) > abs(plain) + 1e-9:
        points, plain = points.conj(), mirrored
    return points * np.exp(1j * np.angle(plain))


def _scaled(likeness: np.ndarray) -> np.ndarray:
    """Stress majorisation on the ranks of the likenesses, from a circle; near pairs count most."""
    n = len(likeness)
    ascending = np.sort(likeness[np.triu_indices(n, 1)])
    wanted = np.sqrt(1 - np.searchsorted(ascending, likeness) / (len(ascending) + 1))
    weights = (1 - np.eye(n)) / wanted**2
    weights /= weights.sum(axis=1, keepdims=True)
    points = 0.5 * np.exp(2j * np.pi * np.arange(n) / (n + 0.5))
    for _ in range(ROUNDS):
        pushes = weights * wanted / np.maximum(np.abs(points[:, None] - points), 1e-9)
        own = 1 + pushes.sum(axis=1)
        points = (own * points + np.einsum("ij,j->i", weights - pushes, points)) / 2
    return points - points.mean()
