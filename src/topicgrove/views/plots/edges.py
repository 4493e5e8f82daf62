"""The four edge measures: against the strength of a link, and against what is known to be good or bad."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from topicgrove.errors import InputError
from topicgrove.quality.assessment import Assessment
from topicgrove.quality.edges import EDGE_MEASURES
from topicgrove.quality.links import averaging_quality
from topicgrove.quality.validation import roc_auc
from topicgrove.views.plots.style import MUTED, colour, legend, logarithmic_x, panels

FEW_LINKS = 10  # a mean of fewer jumps with every link, and is drawn faintly
_WEAKEST = 1e-4  # the axis shows no weaker threshold
_MOST_BINS = 40


def threshold_figure(scores: Mapping[str, Assessment]) -> Figure:
    """Averaging quality: the mean score of the links that are at least so strong."""
    if flat := [name for name, found in scores.items() if found.edges.is_empty()]:
        raise InputError(f"{flat[0]} has one level, and so no edges. Plot its coherence, or build with more --levels.")
    figure, all_axes = panels("Mean quality of the links at or above each threshold", [*EDGE_MEASURES.values()], 2)
    left = np.clip(min(found.edges["strength"].to_numpy().min() for found in scores.values()) / 2, _WEAKEST, 0.09)
    for axes, measure in zip(all_axes, EDGE_MEASURES, strict=True):
        for number, found in enumerate(scores.values()):
            strengths = found.edges["strength"].sort()
            thresholds, means = averaging_quality(found.edges["strength"], found.edges[measure])
            x, y = np.append(thresholds.min(initial=left), thresholds), np.append(means[:1], means)
            firm = x <= (strengths[-FEW_LINKS] if len(strengths) >= FEW_LINKS else 0)
            axes.step(x, y, where="pre", color=colour(number), linewidth=1.2, alpha=0.4)
            axes.step(x[firm], y[firm], where="pre", color=colour(number), linewidth=1.8)
        logarithmic_x(axes)
        axes.set(xlabel="Threshold on Ψ = p(child | parent)", xlim=(left, 1.1))
    legend(figure, list(scores), Line2D([], [], color=MUTED, alpha=0.4, label=f"fewer than {FEW_LINKS} links"))
    return figure


def separation_figure(scores: Mapping[str, Any], good: np.ndarray, heading: str) -> Figure:
    """How each of `EDGE_MEASURES` scores the `good` edges and the others."""
    auc = roc_auc(scores, good)
    figure, all_axes = panels(heading, [f"{name}: ROC AUC {auc[key]:.3f}" for key, name in EDGE_MEASURES.items()], 2)
    for axes, measure in zip(all_axes, EDGE_MEASURES, strict=True):
        values = np.asarray(scores[measure])
        bins = np.histogram_bin_edges(values, int(np.clip(np.sqrt(len(values)), 5, _MOST_BINS)))
        for number, part in enumerate((values[good], values[~good])):
            percent = 100 * np.histogram(part, bins)[0] / len(part)
            axes.stairs(percent, bins, fill=True, color=colour(number), alpha=0.3, linewidth=0)
            axes.stairs(percent, bins, color=colour(number), linewidth=1.4)
        axes.set(xlabel="Score", ylabel="% of their kind")
    legend(figure, [f"{np.count_nonzero(good):,} good edges", f"{np.count_nonzero(~good):,} bad edges"])
    return figure
