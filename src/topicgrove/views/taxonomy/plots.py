"""Pictures of a taxonomy: the Poincaré disk, and t-SNE of the full embedding coloured by norm."""

from os import PathLike
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from topicgrove.errors import InputError
from topicgrove.grove.concepts.taxonomy import Taxonomy
from topicgrove.taxonomy.hyperbolic.geometry import distance
from topicgrove.taxonomy.hyperbolic.space import Space
from topicgrove.views.opening import GroveOrPath
from topicgrove.views.plots.style import DPI, FAINT, INK, MUTED, Picture, colour, format_of, save, shown, styled
from topicgrove.views.taxonomy import KINDS
from topicgrove.views.taxonomy.disk import disk_layout, geodesic
from topicgrove.views.taxonomy.excerpt import Branch, broadest, excerpt
from topicgrove.views.taxonomy.opening import opened_taxonomy

_DISK_TOPS, _DISK_WIDTHS = 14, (5, 2)
_TSNE_TOPS, _TSNE_WIDTHS = 30, (25, 4)
_TSNE_LABELS = 110
# The clusters have settled by then, and look no different for the coarser forces.
_TSNE_HASTE = {"max_iter": 450, "angle": 0.8}
_FEWEST_FOR_TSNE = 5
# So many letters fit between two rings of the disk.
_WHOLE = 16
_HALO = {"boxstyle": "round,pad=0.08", "facecolor": "white", "edgecolor": "none", "alpha": 0.7}


def plot_taxonomy(
    taxonomy: Taxonomy | GroveOrPath, kind: str, path: str | PathLike[str] | None = None, *, term: str | None = None
) -> Figure:
    """Draw one of the `KINDS`, for the broadest terms or for those under one, and write it to a PNG or SVG `path`."""
    if kind not in KINDS:
        raise InputError(f"There is no plot of a taxonomy called {kind!r}. Choose one of: {', '.join(KINDS)}.")
    if path is not None:
        format_of(Path(path))
    taxonomy = opened_taxonomy(taxonomy)
    tops, widths = (_DISK_TOPS, _DISK_WIDTHS) if kind == "disk" else (_TSNE_TOPS, _TSNE_WIDTHS)
    if term is None:
        root = Branch("", excerpt(taxonomy.pairs, broadest(taxonomy.pairs, tops), widths))
    else:
        (root,) = excerpt(taxonomy.pairs, [taxonomy.term(term)], (tops * 2, *widths))
        if not root.children:
            raise InputError(f"The taxonomy has no kinds of {root.term!r} to draw. Name a broader term.")
    with styled():
        figure = Picture((9, 9.2), DPI, layout="constrained")
        axes = figure.add_subplot(aspect="equal" if kind == "disk" else "auto")
        axes.set_axis_off()
        how = _disk(axes, root, taxonomy.space) if kind == "disk" else _tsne(axes, root, taxonomy.space)
        heading = f"Kinds of {shown(root.term)}" if root.term else "The broadest terms and their kinds"
        figure.suptitle(f"{heading}, {how}", x=0.02, y=0.985, ha="left", size=12, weight="bold")
        if path is not None:
            save(figure, Path(path).expanduser())
    return figure


def _disk(axes: Axes, root: Branch, space: Space) -> str:
    """An embedding of two dimensions is drawn as it is. One of more cannot be, so its tree is laid out anew."""
    learnt = space.points.shape[1] == 2
    places = disk_layout(root)
    if learnt:
        places |= {term: complex(*space[term]) for term in places if term}
    axes.add_patch(Circle((0, 0), 1, facecolor="none", edgecolor=FAINT, linewidth=1.5))
    axes.set(xlim=(-1.3, 1.3), ylim=(-1.3, 1.3))
    centre = places[root.term]
    axes.text(
        centre.real,
        centre.imag,
        shown(root.term, 24),
        ha="center",
        va="center",
        size=12,
        weight="bold",
        bbox=_HALO,
    )
    for number, top in enumerate(root.children):
        links = [(branch, child) for branch in top.walk() for child in branch.children]
        arcs = [
            geodesic(places[a.term], places[b.term]) for a, b in [*links, (root, top)][: len(links) + bool(root.term)]
        ]
        lines = [np.column_stack([arc.real, arc.imag]) for arc in arcs]
        axes.add_collection(LineCollection(lines, colors=colour(number), linewidths=0.7, alpha=0.5))
        above = {child.term: branch.term for branch, child in [*links, (root, top)]}
        for branch in top.walk():
            point, bold = places[branch.term], branch is top
            axes.plot(point.real, point.imag, "o", color=colour(number), markersize=5 if bold else 2.5)
            angle, inner = np.degrees(np.angle(point)), bool(branch.children)
            end = point + (-0.014 if inner else 0.012) * point / abs(point)
            axes.text(
                end.real,
                end.imag,
                shown(_own_words(branch.term, above[branch.term]), _WHOLE if inner and not bold else 22),
                rotation=angle + 180 * (point.real < 0),
                rotation_mode="anchor",
                ha="left" if (point.real < 0) == inner else "right",
                va="center",
                size=9 if bold else 6.5,
                weight="bold" if bold else "normal",
                color=colour(number) if bold else INK,
                bbox=_HALO,
            )
    return f"{'embedded' if learnt else 'laid out'} in the Poincaré disk"


def _own_words(term: str, broader: str) -> str:
    """Under `string instrument`, a `bowed string instrument` is `bowed …`: cut short, siblings would all read alike."""
    if len(term) <= _WHOLE:
        return term
    if term.startswith(f"{broader} "):
        return f"…{term.removeprefix(broader)}"
    return f"{term.removesuffix(broader)}…" if term.endswith(f" {broader}") else term


def _tsne(axes: Axes, root: Branch, space: Space) -> str:
    from sklearn.manifold import TSNE
    from threadpoolctl import threadpool_limits

    terms = [branch.term for branch in root.walk() if branch.term]
    if len(terms) < _FEWEST_FOR_TSNE:
        raise InputError(f"t-SNE needs {_FEWEST_FOR_TSNE} terms, and there are {len(terms)}. Draw the disk instead.")
    rows = [space.rows[term] for term in terms]
    points, norms = space.points[rows], space.norms[rows]
    distances = np.array([distance(point, points) for point in points])
    with threadpool_limits(1):
        tsne = TSNE(metric="precomputed", init="random", perplexity=min(30, len(terms) / 3), random_state=0)
        flat = tsne.set_params(**_TSNE_HASTE).fit_transform(distances)
    flat = (flat - flat.min(axis=0)) / np.ptp(flat, axis=0).clip(1e-9)
    axes.set(xlim=(-0.08, 1.08), ylim=(-0.04, 1.06))
    order = np.argsort(norms, kind="stable")
    top_last = order[::-1]
    sizes = 6 + 60 * ((norms.max() - norms) / (np.ptp(norms) or 1))
    dots = axes.scatter(
        flat[top_last, 0], flat[top_last, 1], sizes[top_last], norms[top_last], cmap="viridis", linewidths=0
    )
    bar = axes.figure.colorbar(dots, ax=axes, location="bottom", shrink=0.4, aspect=30, pad=0.01)
    bar.set_label("Norm: general terms have small ones", color=MUTED)
    _label(axes, [shown(terms[row], 24) for row in order], flat[order])
    return "by t-SNE of hyperbolic distances"


def _label(axes: Axes, names: list[str], places: np.ndarray) -> None:
    """In order, each name that would cover no earlier one."""
    across, up = 1 / 550, 1 / 510  # about a typographic point
    boxes = np.zeros((0, 3))
    for name, (x, y) in zip(names, places, strict=True):
        half = (2.4 * len(name) + 3) * across
        if not ((abs(boxes[:, 0] - x) < boxes[:, 2] + half) & (abs(boxes[:, 1] - y) < 11 * up)).any():
            boxes = np.vstack([boxes, (x, y, half)])
            axes.text(x, y + 4 * up, name, ha="center", size=7.5, bbox=_HALO)
            if len(boxes) == _TSNE_LABELS:
                return
