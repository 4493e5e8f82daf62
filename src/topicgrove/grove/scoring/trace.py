"""A grove's training trace, with the coherence of the top terms that each step recorded."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from topicgrove.quality.coherence import coherences

if TYPE_CHECKING:
    from topicgrove.grove.grove import Grove


def trace_frame(grove: "Grove") -> pl.DataFrame:
    """A row a step: `phase`, `iteration`, `fit`, `seconds`, `topics`, and the mean `npmi` and `u_mass`."""
    steps = grove.trace
    lists, sizes = [terms for step in steps for terms in step.top_terms], [step.n_topics for step in steps]
    scores, step_of = (
        coherences(lists, grove.model_counts, threads=grove.workers.count),
        np.repeat(range(len(steps)), sizes),
    )
    recorded = {name: [getattr(step, name) for step in steps] for name in ("phase", "iteration", "fit", "seconds")}
    means = {name: np.bincount(step_of, scores[name], len(steps)) / np.maximum(sizes, 1) for name in ("npmi", "u_mass")}
    return pl.DataFrame({**recorded, "topics": sizes, **means})
