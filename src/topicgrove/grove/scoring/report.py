"""Everything that scoring found: as frames, as JSON and as text."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from topicgrove.grove.scoring.held_out import HeldOut
from topicgrove.grove.scoring.refits import Stability
from topicgrove.grove.scoring.votes import Votes
from topicgrove.grove.scoring.weak_spots import WeakSpot
from topicgrove.quality.agreement import LabelAgreement
from topicgrove.quality.assessment import COHERENCES, Assessment
from topicgrove.quality.edges import EDGE_MEASURES
from topicgrove.tree.outline import WIDTH

_DIVERSITIES = {
    "diversity": "Within the level",
    "sibling_diversity": "Among siblings",
    "parent_child_diversity": "From the parent",
    "parent_non_child_diversity": "From other parents",
}
_GROUPS = {
    "Coherence": COHERENCES,
    "Diversity": _DIVERSITIES,
    "Fit to the parent": EDGE_MEASURES | {"clnpmi": "CLNPMI"},
}
_RANKINGS = {"average_precision": "AP", "ndcg": "NDCG"}
_SPOTS = {
    "topic": "Weakest topics",
    "edge": "Weakest edges",
    "twins": "Siblings that look alike",
    "unstable": "Topics that depend on the seed",
}
_LABEL, _CELL = 24, 10


@dataclass(frozen=True, repr=False)
class Report(Assessment):
    """The frames of `Assessment`, with topics by their ids, and whatever else was asked for."""

    basis: dict[str, Any]  # top_words, documents, unit, reference, window, vectors
    training_fit: float  # the mean log-likelihood of a training token, as the model's own objective has it
    weak_spots: list[WeakSpot]
    held_out: HeldOut | None
    labels: LabelAgreement | None
    stability: Stability | None
    votes: Votes | None

    def to_json(self) -> dict[str, Any]:
        return {
            "basis": self.basis,
            "overall": self.overall,
            "training_fit": self.training_fit,
            "held_out": self.held_out and asdict(self.held_out),
            # What these hold for each topic is in `topics`.
            "labels": self.labels and _without(asdict(self.labels), "main_labels", "main_label_shares"),
            "stability": self.stability and _without(asdict(self.stability), "recurrence", "word_overlap"),
            "votes": self.votes and {"auc": self.votes.auc, "edges": self.votes.edges.to_dicts()},
            "weak_spots": [asdict(spot) for spot in self.weak_spots],
            **{name: getattr(self, name).to_dicts() for name in ("levels", "ranking", "topics", "edges")},
        }

    def __repr__(self) -> str:
        return self.text()

    def text(self, width: int = WIDTH) -> str:
        sections = [self._measures(), self._fit(), self._agreement(), self._votes(), *map(self._spots, _SPOTS)]
        wrapper = textwrap.TextWrapper(max(width, _LABEL + _CELL * (len(self.levels) + 1)), break_on_hyphens=False)
        paragraphs = []
        for section in sections:
            lines = []
            for line in section:
                wrapper.subsequent_indent = "    " if line.startswith(" ") else ""
                lines.append(wrapper.fill(line))
            paragraphs.append("\n".join(lines))
        return "\n\n".join(filter(None, paragraphs))

    def _measures(self) -> Iterator[str]:
        basis = self.basis
        documents = f"{basis['documents']:,} {'reference ' if basis['reference'] else ''}{basis['unit']}"
        where = f"windows of {basis['window']} words over {documents}" if basis["window"] else documents
        vectors = f"from {basis['vectors']}" if basis["vectors"] else "learnt from the collection"
        yield f"Each topic's top {basis['top_words']} words, in {where}, with word vectors {vectors}."
        yield "Higher is better, except for perplexity."
        yield ""
        yield self._row("", [*(f"Level {n}" for n in self.levels["level"]), "Mean"], "{}")
        yield self._row("Topics", self.levels["topics"].to_list(), "{:,}")
        for title, measures in _GROUPS.items():
            rows = {name: [*self.levels[key], self.overall[key]] for key, name in measures.items()}
            if rows := {name: values for name, values in rows.items() if values[-1] is not None}:
                yield title
                yield from (self._row(f"  {name}", values) for name, values in rows.items())
        if len(self.ranking):
            widest = self.ranking.unique("level", keep="last", maintain_order=True)
            yield "Links ranked as EmbedSim ranks them"
            yield self._row("  k", [None, *widest["k"]], "{}")
            yield from (self._row(f"  {name}@k", [None, *widest[key]]) for key, name in _RANKINGS.items())

    def _fit(self) -> Iterator[str]:
        if not (held := self.held_out):
            yield f"Training fit: {self.training_fit:.3f} log-likelihood a token. For perplexity, give --held-out."
            return
        documents = f"{held.documents:,} held-out {self.basis['unit']}"
        yield f"A refit without {documents}" if held.refitted else f"On {documents}"
        yield self._row("  Perplexity", held.perplexity, "{:,.0f}")
        yield f"  {held.unknown_share:.1%} of their words are new or were pruned, and are left out."
        if held.in_grove:
            yield f"  So are {held.in_grove:,} more {self.basis['unit']}, which the grove was trained on."

    def _agreement(self) -> Iterator[str]:
        if labels := self.labels:
            yield f"Agreement with {labels.labels:,} labels on {labels.documents:,} documents"
            yield self._row("  AMI", labels.ami)
            yield self._row("  AMI with top labels", [labels.ami_top])
            yield self._row("  Purity", labels.purity)
            yield self._row("  Tree F1", [*[None] * len(self.levels), labels.tree_f1])
        if stability := self.stability:
            overlap, levels = np.array(stability.word_overlap), self.topics["level"].to_numpy()
            yield f"Agreement with refits from other seeds ({', '.join(map(str, stability.seeds))})"
            yield self._row("  AMI", np.mean(stability.ami, axis=0).tolist())
            if len(stability.seeds) > 1:
                yield self._row("  Lowest AMI", np.min(stability.ami, axis=0).tolist())
            yield self._row("  Top words in common", [overlap[levels == n].mean() for n in self.levels["level"]])

    def _votes(self) -> Iterator[str]:
        if votes := self.votes:
            n_votes, n_good = votes.edges.select("votes", "good").sum().row(0)
            yield f"ROC AUC against {n_votes:,} votes on {len(votes.edges):,} pairs, of which {n_good:,} are good"
            yield from (self._row(f"  {name}", [votes.auc[key]]) for key, name in EDGE_MEASURES.items())

    def _spots(self, kind: str) -> list[str]:
        lines = [f"  {spot.text}" for spot in self.weak_spots if spot.kind == kind]
        return [_SPOTS[kind], *lines] if lines else []

    @staticmethod
    def _row(label: str, values: Sequence[Any], form: str = "{:.3f}") -> str:
        cells = ("" if value is None else form.format(value) for value in values)
        return f"{label:{_LABEL}}" + "".join(cell.rjust(_CELL) for cell in cells)


def _without(values: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name not in names}
