"""The study's plots: a column for each sample, and a colour for each term weight."""

import numpy as np
from matplotlib.lines import Line2D
from PIL import Image

from benchmarks.study.fits import STARTS, STARTS_SAMPLE
from topicgrove.models.weights import WEIGHTS
from topicgrove.views.plots.style import INK, colour, dodged, legend, logarithmic_x, mark_levels, panels, styled

MODELS = {"HDP": "Sweep", "Nested HDP": "Step"}
DPI = 80


def draw(results, folder):
    folder.mkdir(parents=True, exist_ok=True)
    with styled():
        figures = {
            "sweeps": curves(results, "mean_u_mass", "Mean U_mass along the training: higher is better"),
            "fit": curves(results, "fits", "Training fit: the log-likelihood of a weighted token"),
            "topics": topics(results),
            "starts": starts(results),
        }
        for name, figure in figures.items():
            file = folder / f"study-{name}.png"
            figure.savefig(file, dpi=DPI)
            Image.open(file).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE).save(file, optimize=True)


def _grid(results, heading):
    """The figure, and for each panel its axes, its model, and that model's scores under each weight."""
    cells = [(model, name) for model in MODELS for name in results]
    figure, all_axes = panels(heading, [f"{model}, {name}" for model, name in cells], len(results))
    for axes, partner in zip(all_axes[1::2], all_axes[::2], strict=True):
        axes.sharey(partner)  # the two languages of one source
    runs = [(model, [results[name][model, weights] for weights in WEIGHTS]) for model, name in cells]
    return figure, zip(all_axes, runs, strict=True)


def curves(results, measure, heading):
    figure, cells = _grid(results, heading)
    for axes, (model, runs) in cells:
        for number, scores in enumerate(runs):
            axes.plot(scores.iterations, getattr(scores, measure), color=colour(number))
        axes.set_xlabel(MODELS[model])
        if model == "HDP":
            logarithmic_x(axes)
    legend(figure, WEIGHTS)
    return figure


def topics(results):
    figure, cells = _grid(results, "U_mass of each topic: higher is better")
    for axes, (model, runs) in cells:
        for number, scores in enumerate(runs):
            if model == "HDP":
                axes.scatter(100 * np.array(scores.shares), scores.u_mass, 8, colour(number), alpha=0.6, linewidths=0)
            else:
                _by_level(axes, scores, number)
        if model == "HDP":
            logarithmic_x(axes)
            axes.set_xlabel("Mean share of a document, %")
        else:
            mark_levels(axes, max(max(scores.levels) for scores in runs))
    legend(figure, WEIGHTS, Line2D([], [], color=INK, label="mean of the level"))
    return figure


def _by_level(axes, scores, number):
    levels, u_mass, (offset, width) = np.array(scores.levels), np.array(scores.u_mass), dodged(number, len(WEIGHTS))
    jitter = np.random.default_rng(0).uniform(-0.35, 0.35, len(levels))
    axes.scatter(levels + offset + width * jitter, u_mass, 5, colour(number), alpha=0.5, linewidths=0)
    for level in np.unique(levels):
        axes.hlines(u_mass[levels == level].mean(), *(level + offset + np.array([-0.45, 0.45]) * width), INK)


def starts(results):
    found = results[STARTS_SAMPLE]
    figure, (by_weight, by_start) = panels(f"HDP's topics in use, {STARTS_SAMPLE}", ["By weight", "By start"], 2)
    for number, weights in enumerate(WEIGHTS):
        by_weight.plot(found["HDP", weights].iterations, found["HDP", weights].n_topics, color=colour(number))
    for start in ("one", *STARTS):
        by_start.plot(found["HDP", start].iterations, found["HDP", start].n_topics, color=colour(0))
    for axes in (by_weight, by_start):
        axes.set(xlabel="Sweep", ylim=(0, None))
    legend(figure, WEIGHTS)
    return figure
