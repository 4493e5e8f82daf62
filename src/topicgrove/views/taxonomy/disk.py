"""A tree laid out in the Poincaré disk, whose points are complex numbers."""

import numpy as np

from topicgrove.views.taxonomy.excerpt import Branch

# The hyperbolic distance of each generation from the centre.
_RADII = (0.0, 1.0, 2.0, 3.0)
_GAP = 0.6  # between neighbouring branches, in leaves


def disk_layout(root: Branch) -> dict[str, complex]:
    """The root at the centre. Every leaf has an equal angle, and a branch lies amid its leaves."""
    places: dict[str, complex] = {}

    def leaves(branch: Branch) -> float:
        return sum(map(leaves, branch.children)) + _GAP if branch.children else 1

    def place(branch: Branch, depth: int, start: float) -> None:
        radius = _RADII[depth] if branch.children else max(_RADII[depth], _RADII[2]) if depth else 0
        places[branch.term] = complex(np.tanh(radius / 2) * np.exp(1j * unit * (start + leaves(branch) / 2)))
        start += _GAP / 2
        for child in branch.children:
            place(child, depth + 1, start)
            start += leaves(child)

    unit = -2 * np.pi / leaves(root)
    place(root, 0, np.pi / 2 / unit)
    return places


def geodesic(start: complex, stop: complex) -> np.ndarray:
    """Points of the shortest line: a ray from the centre, moved so that the centre falls on `start`."""
    ray = np.linspace(0, 1, 24) * (stop - start) / (1 - start.conjugate() * stop)
    return (ray + start) / (1 + start.conjugate() * ray)
