"""How fit, coherence and the number of topics developed in training."""

from collections.abc import Mapping

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from topicgrove.views.plots.style import MUTED, colour, legend, logarithmic_x, panels, shown

_TITLES = {
    "fit": "Training fit (log-likelihood a token)",
    "topics": "Topics in use",
    "npmi": "Coherence (mean NPMI)",
    "u_mass": "Coherence (mean U_mass)",
}
_ROUND_STEPS = [1, 2, 5, 10]
_MOST_EVEN_PASSES = 60  # in a longer run the first passes, where most changes, would be squeezed out of sight


def trace_figure(traces: Mapping[str, pl.DataFrame]) -> Figure:
    """A line for each phase of each named trace."""
    figure, all_axes = panels("Training", list(_TITLES.values()), 2)
    for axes, column in zip(all_axes, _TITLES, strict=True):
        for number, trace in enumerate(traces.values()):
            phases = _phases(trace)
            for phase in phases:
                axes.plot(phase["pass"], phase[column], color=colour(number), marker="o", markersize=2.5, linewidth=1.4)
            if len(traces) == 1 and len(phases) > 1:
                _name_phases(axes, phases)
        axes.set_xlabel("Pass")
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=_ROUND_STEPS))
        if axes.dataLim.xmax > _MOST_EVEN_PASSES:
            logarithmic_x(axes)
        if column == "topics":
            axes.set_ylim(0, 1.2 * axes.dataLim.ymax)
            axes.yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=_ROUND_STEPS))
    legend(figure, [f"{shown(name, 28)}, {trace['seconds'][-1]:,.1f} s" for name, trace in traces.items()])
    return figure


def _phases(trace: pl.DataFrame) -> list[pl.DataFrame]:
    """Each phase's steps, with a `pass` that counts on from the phase before."""
    phases: list[pl.DataFrame] = []
    for phase in trace.partition_by("phase", maintain_order=True):
        phases.append(
            phase.with_columns((pl.col("iteration") + (phases[-1]["pass"][-1] if phases else 0)).alias("pass"))
        )
    return phases


def _name_phases(axes: Axes, phases: list[pl.DataFrame]) -> None:
    axes.margins(y=0.16)
    for phase in phases:
        first, last = phase["pass"][0], phase["pass"][-1]
        where = axes.get_xaxis_transform()
        axes.text((first + last) / 2, 0.92, phase["phase"][0], transform=where, ha="center", color=MUTED, size=8)
        if phase is not phases[0]:
            axes.axvline(first - 0.5, color=MUTED, linewidth=0.6, linestyle=":")
