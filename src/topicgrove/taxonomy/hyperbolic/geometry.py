"""Distances and is-a scores between points of the Poincaré ball. The last axis holds the coordinates."""

import numpy as np

# κ in Nickel and Kiela's score.
NORM_WEIGHT = 1000.0


def distance(u: np.ndarray, v: np.ndarray) -> np.ndarray:
    """d(u, v) = arcosh(1 + 2‖u − v‖² / ((1 − ‖u‖²)(1 − ‖v‖²)))."""
    return np.arccosh(1 + 2 * _squared(u - v) / ((1 - _squared(u)) * (1 - _squared(v))))


def isa_score(u: np.ndarray, v: np.ndarray) -> np.ndarray:
    """−(1 + κ(‖v‖ − ‖u‖))·d(u, v): higher where u is more likely a kind of v."""
    return -(1 + NORM_WEIGHT * (np.linalg.norm(v, axis=-1) - np.linalg.norm(u, axis=-1))) * distance(u, v)


def to_hyperboloid(ball: np.ndarray) -> np.ndarray:
    squared = _squared(ball)[..., None]
    return np.concatenate([1 + squared, 2 * ball], axis=-1) / (1 - squared)


def to_ball(hyperboloid: np.ndarray) -> np.ndarray:
    return hyperboloid[..., 1:] / (hyperboloid[..., :1] + 1)


def mirrored(hyperboloid: np.ndarray) -> np.ndarray:
    """The points with their space coordinates negated, so that `mirrored(x) @ y` is cosh d(x, y)."""
    return np.concatenate([hyperboloid[..., :1], -hyperboloid[..., 1:]], axis=-1)


def _squared(x: np.ndarray) -> np.ndarray:
    return np.square(x).sum(axis=-1)
