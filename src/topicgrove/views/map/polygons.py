"""Convex polygons. A point is a complex number, and corners run anticlockwise."""

import numpy as np

Polygon = list[complex]


def measure(polygon: Polygon) -> tuple[float, complex]:
    """The area and the centroid."""
    double_area, moment = 0.0, 0j
    for corner in range(2, len(polygon)):
        a, b = polygon[corner - 1] - polygon[0], polygon[corner] - polygon[0]
        cross = a.real * b.imag - a.imag * b.real
        double_area += cross
        moment += cross * (a + b)
    return (double_area / 2, polygon[0] + moment / (3 * double_area)) if double_area > 0 else (0.0, 0j)


def clip(polygon: Polygon, sides: list[int], normal: complex, limit: float, side: int) -> tuple[Polygon, list[int]]:
    """The part where `point · normal <= limit`. `sides` labels the edge ending at each corner; `side`, the cut."""
    turn = normal.conjugate()
    excesses = [(corner * turn).real - limit for corner in polygon]
    if not polygon or max(excesses) <= 0:
        return polygon, sides
    kept, labels = [], []
    last, last_excess = polygon[-1], excesses[-1]
    for corner, excess, label in zip(polygon, excesses, sides, strict=True):
        if (excess > 0) != (last_excess > 0):
            kept.append(last + (corner - last) * (last_excess / (last_excess - excess)))
            labels.append(label if excess > 0 else side)
        if excess <= 0:
            kept.append(corner)
            labels.append(label)
        last, last_excess = corner, excess
    return kept, labels


def from_disc(points: np.ndarray, polygon: Polygon) -> np.ndarray:
    """Stretch points of the unit disc along their rays, so that its rim falls on the polygon's."""
    centre, corners = measure(polygon)[1], np.array(polygon)
    normals = -1j * (np.roll(corners, -1) - corners)
    reaches = ((corners - centre) * normals.conj()).real
    rays = np.exp(1j * np.angle(points))
    nearness = (rays[:, None] * normals.conj()).real[:, reaches > 0] / reaches[reaches > 0]
    return centre + points / nearness.max(axis=1)
