"""From groves and a kind of plot to a figure and its file."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from topicgrove.errors import InputError
from topicgrove.grove.grove import Grove
from topicgrove.views.opening import GroveOrPath, opened
from topicgrove.views.plots import KINDS
from topicgrove.views.plots.style import COLOURS, format_of, save, styled

Groves = GroveOrPath | Sequence[GroveOrPath] | Mapping[str, GroveOrPath]

_SCORING = {"top_words", "window", "vectors", "reference"}
_OPTIONS = {"tree": {"topic", "depth"}, "trace": set(), "votes": _SCORING | {"votes"}}


def plot(groves: Groves, kind: str, path: str | PathLike[str] | None = None, **options: Any) -> Figure:
    """Draw one of the `KINDS` for a grove or several, which a mapping names, and write it to a PNG or SVG `path`.

    The tree takes `topic` and `depth`. Plots of scores take `top_words`, `window`, `vectors` and `reference`, as
    `Grove.score` does, and the plot of votes needs `votes`.
    """
    named = _named(groves)
    _check(kind, len(named), options)
    if path is not None:
        format_of(Path(path))
    with styled():
        figure = _draw(named, kind, options)
        if path is not None:
            save(figure, Path(path).expanduser())
    return figure


def _named(given: Groves) -> dict[str, Grove]:
    if isinstance(given, Mapping):
        return {str(name): opened(grove) for name, grove in given.items()}
    groves = list(map(opened, given)) if isinstance(given, Sequence) and not isinstance(given, str) else [opened(given)]
    names = [grove.path.resolve().name for grove in groves]
    return {
        name if names.count(name) == 1 else f"{number}: {name} ({grove.summary.model})": grove
        for number, (name, grove) in enumerate(zip(names, groves, strict=True), 1)
    }


def _check(kind: str, n_groves: int, options: dict[str, Any]) -> None:
    if kind not in KINDS:
        raise InputError(f"There is no plot called {kind!r}. Choose one of: {', '.join(KINDS)}.")
    for name in options.keys() - _OPTIONS.get(kind, _SCORING):
        raise InputError(f"The {kind} plot has no option --{name.replace('_', '-')}. Leave it out.")
    if not 1 <= n_groves <= len(COLOURS):
        raise InputError(f"{n_groves} groves cannot be told apart in one plot. Give from 1 to {len(COLOURS)}.")
    if kind == "votes" and (n_groves > 1 or not options.get("votes")):
        raise InputError("The votes plot takes one grove and its filled sheets. Give them with --votes.")


def _draw(groves: Mapping[str, Grove], kind: str, options: dict[str, Any]) -> Figure:
    # Each kind imports only what it needs: the tree is drawn without loading a model.
    if kind == "tree":
        from topicgrove.views.plots.tree import tree_figure

        return tree_figure({name: grove.tree for name, grove in groves.items()}, **options)
    if kind == "trace":
        from topicgrove.grove.scoring.trace import trace_frame
        from topicgrove.views.plots.training import trace_figure

        return trace_figure({name: trace_frame(grove) for name, grove in groves.items()})
    from topicgrove.views.plots.edges import separation_figure, threshold_figure
    from topicgrove.views.plots.levels import coherence_figure, comparison_figure

    reports = {name: grove.score(**options) for name, grove in groves.items()}
    if votes := next(iter(reports.values())).votes:
        scores = {measure: votes.edges[measure] for measure in votes.auc}
        return separation_figure(scores, votes.edges["good"].to_numpy(), "Edge measures against the judges' votes")
    return {"coherence": coherence_figure, "edges": threshold_figure, "compare": comparison_figure}[kind](reports)
