"""Scores level by level: every topic's coherence, and the means of several groves side by side."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from topicgrove.quality.assessment import COHERENCES, Assessment
from topicgrove.views.plots.style import INK, colour, dodged, legend, mark_levels, panels

# Each measure's title, its first level, and how its value is written.
_COMPARED = {
    "topics": ("Topics", 1, "{:,.0f}"),
    "npmi": ("Coherence (NPMI)", 1, "{:.2f}"),
    "c_v": ("Coherence (C_v)", 1, "{:.2f}"),
    "diversity": ("Diversity within the level", 1, "{:.2f}"),
    "embed_sim": ("Fit to the parent (EmbedSim)", 2, "{:.2f}"),
    "parent_child_diversity": ("Diversity from the parent", 2, "{:.2f}"),
}
_GOLDEN = (5**0.5 - 1) / 2  # its multiples spread dots evenly


def coherence_figure(scores: Mapping[str, Assessment]) -> Figure:
    """A dot for each topic, and a bar at each level's mean."""
    figure, all_axes = panels("Coherence by level: a dot for each topic, higher is better", [*COHERENCES.values()], 3)
    for axes, measure in zip(all_axes, COHERENCES, strict=True):
        for number, found in enumerate(scores.values()):
            offset, width = dodged(number, len(scores))
            spread = (np.arange(len(found.topics)) * _GOLDEN + 0.5) % 1 - 0.5
            x = found.topics["level"].to_numpy() + offset + 0.7 * width * spread
            axes.scatter(x, found.topics[measure], 10, colour(number), alpha=0.55, linewidths=0)
            centres = found.levels["level"].to_numpy() + offset
            axes.hlines(found.levels[measure], centres - 0.45 * width, centres + 0.45 * width, INK, linewidth=1.6)
        mark_levels(axes, _depth(scores))
    legend(figure, list(scores), Line2D([], [], color=INK, linewidth=1.6, label="mean of the level"))
    return figure


def comparison_figure(scores: Mapping[str, Assessment]) -> Figure:
    """A bar for each grove at each level."""
    depth = _depth(scores)
    compared = {measure: about for measure, about in _COMPARED.items() if about[1] <= depth}
    titles = [title for title, _, _ in compared.values()]
    figure, all_axes = panels("Groves side by side: the means of each level", titles, len(titles) // 2)
    for axes, (measure, (_, first, form)) in zip(all_axes, compared.items(), strict=True):
        for number, found in enumerate(scores.values()):
            (offset, width), levels = dodged(number, len(scores)), found.levels.drop_nulls(measure)
            bars = axes.bar(levels["level"].to_numpy() + offset, levels[measure], 0.9 * width, color=colour(number))
            axes.bar_label(bars, fmt=form, padding=2, size=7, rotation=90 if len(scores) * depth > 9 else 0)
        axes.margins(y=0.18)
        mark_levels(axes, depth, first)
    legend(figure, list(scores))
    return figure


def _depth(scores: Mapping[str, Assessment]) -> int:
    return max(len(found.levels) for found in scores.values())
