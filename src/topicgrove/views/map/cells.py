"""Cut a convex polygon into round cells of given areas: a centroidal power diagram.

Each round moves every site to its cell's centroid (Lloyd) and takes a damped Newton step on the weights, which allows
for that move (Kitagawa, Mérigot and Thibert's method for semi-discrete optimal transport).
"""

from dataclasses import dataclass

import numpy as np

from topicgrove.views.map.polygons import Polygon, clip, measure

# Cells get no rounder to the eye after so many moves.
MOVES = 8
TOLERANCE = 0.005  # of each cell's area
MOST_ROUNDS = 200
# Up to so many sites, clipping by all the others is quicker than importing what finds the neighbours.
FEW = 48
_RIM = -1


@dataclass(frozen=True)
class _Diagram:
    sites: np.ndarray
    weights: np.ndarray
    cells: list[tuple[Polygon, list[int]]]  # the corners, and the neighbour across the edge that ends at each
    areas: np.ndarray
    centroids: np.ndarray


def divide(polygon: Polygon, sites: np.ndarray, sizes: np.ndarray) -> list[Polygon]:
    """A cell for each of the distinct `sites` inside the polygon, with areas in the proportions of `sizes`."""
    targets = sizes / sizes.sum() * measure(polygon)[0]
    diagram = _diagram(polygon, sites, np.zeros(len(sites)))
    moved = 0.0
    for round_ in range(MOST_ROUNDS):
        moving = moved < MOVES and round_ < MOST_ROUNDS / 4
        if not moving and np.abs(diagram.areas / targets - 1).max() < TOLERANCE:
            break
        move = (diagram.centroids - diagram.sites) * moving
        change = _newton(diagram, move, targets)
        least = np.minimum(diagram.areas, targets) / 4
        for step in 0.5 ** np.arange(30):
            trial = _diagram(polygon, diagram.sites + step * move, diagram.weights + step * change)
            if (trial.areas > least).all():
                diagram, moved = trial, moved + step
                break
    return [corners for corners, _ in diagram.cells]


def _diagram(polygon: Polygon, sites: np.ndarray, weights: np.ndarray) -> _Diagram:
    lifted = np.abs(sites) ** 2 - weights
    points, heights = sites.tolist(), lifted.tolist()
    cells = []
    for own, neighbours in enumerate(_neighbours(sites, lifted)):
        cell = (polygon, [_RIM] * len(polygon)) if neighbours else ([], [])
        for other in neighbours:
            if other != own:
                cell = clip(*cell, points[other] - points[own], (heights[other] - heights[own]) / 2, other)
        cells.append(cell)
    areas, centroids = zip(*(measure(corners) for corners, _ in cells), strict=True)
    return _Diagram(sites, weights, cells, np.array(areas), np.array(centroids))


def _neighbours(sites: np.ndarray, lifted: np.ndarray) -> list[list[int]]:
    """For each site, those that may bound its cell; none if it has no cell. They share an edge of the lower hull."""
    n = len(sites)
    if n <= FEW:
        return [list(range(n))] * n
    from scipy.spatial import ConvexHull

    hull = ConvexHull(np.column_stack([sites.real, sites.imag, lifted]), qhull_options="QJ QbB")
    found: list[set[int]] = [set() for _ in range(n)]
    for triangle in hull.simplices[hull.equations[:, 2] < 0].tolist():
        for site in triangle:
            found[site].update(triangle)
    return [sorted(own) for own in found]


def _newton(diagram: _Diagram, move: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The change of weights that, to first order, gives each cell its target area once the sites have moved."""
    n, sites, moves = len(targets), diagram.sites.tolist(), move.conj().tolist()
    slopes, missing = np.zeros((n, n)), (targets - diagram.areas).tolist()
    for own, (corners, sides) in enumerate(diagram.cells):
        for end, other in enumerate(sides):
            if other != _RIM:
                rate = abs(corners[end] - corners[end - 1]) / abs(sites[other] - sites[own])
                middle = (corners[end] + corners[end - 1]) / 2
                missing[own] -= (
                    rate * ((middle - sites[own]) * moves[own] - (middle - sites[other]) * moves[other]).real
                )
                slopes[own, other] -= rate / 2
    # Adding one number to all weights changes nothing; the constant term picks the change whose sum is zero.
    return np.linalg.solve(slopes - np.diag(slopes.sum(axis=1)) + 1 / n, missing)
