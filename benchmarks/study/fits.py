"""Fit one model to one sample, and keep its scores, so that tables and plots can be remade without fitting."""

import json
from dataclasses import asdict, dataclass

import numpy as np

from benchmarks.judge import CACHE
from topicgrove import HDP, LDA, HierarchicalARTM, NestedHDP
from topicgrove.models.training import TRACED_TERMS
from topicgrove.models.weights import WEIGHTS
from topicgrove.quality.coherence import coherences
from topicgrove.quality.fit import held_out_fit
from topicgrove.tree.ranking import top_terms

SWEEPS = 1000
STEPS, BATCH = 50, 200
# The number of topics is also followed from these starts, on the sample that is quickest to fit.
STARTS, STARTS_SAMPLE = (10, 350), "Wikipedia fr"


@dataclass(frozen=True)
class Scores:
    train_perplexity: float
    test_perplexity: float
    # For each topic:
    levels: list[int]
    shares: list[float]  # its mean share of a training document
    top_terms: list[list[str]]
    u_mass: list[float]
    npmi: list[float]
    # For each traced iteration:
    iterations: list[int]
    fits: list[float]
    n_topics: list[int]
    mean_u_mass: list[float]


def fit_all(sample, threads, reuse):
    """Scores by (model, setting), where a setting is a term weight or the number of topics to start from."""

    def scores(name, setting, model):
        file = CACHE / "study" / f"{sample.name} {name} {setting}.json"
        if not (reuse and file.exists()):
            file.parent.mkdir(parents=True, exist_ok=True)
            model.set_params(n_jobs=threads).fit(sample.train)
            file.write_text(json.dumps(asdict(score(model, sample, threads))))
        found[name, setting] = Scores(**json.loads(file.read_text()))

    found = {}
    for weights in WEIGHTS:
        scores("HDP", weights, HDP(max_iter=SWEEPS, tol=0, weights=weights))
    for weights in WEIGHTS:
        scores("Nested HDP", weights, NestedHDP(batch_size=BATCH, max_iter=STEPS, tol=0, weights=weights))
    scores("LDA", "one", LDA(len(found["HDP", "one"].levels)))
    scores("Default tree", "one", HierarchicalARTM())
    if sample.name == STARTS_SAMPLE:
        for start in STARTS:
            scores("HDP", start, HDP(initial_topics=start, max_iter=SWEEPS, tol=0))
    return found


def score(model, sample, threads):
    """Every model is scored on unweighted tokens, by the same document completion."""
    topics, frequencies, levels = model.components_, sample.train.sum(axis=0), []
    for parent in model.parents_:
        levels.append(1 if parent < 0 else levels[parent] + 1)
    top = top_terms(topics, TRACED_TERMS)
    coherence = coherences(top, sample.train, threads=threads)
    traced = [coherences(step.top_terms, sample.train, threads=threads)["u_mass"] for step in model.trace_]
    return Scores(
        *(held_out_fit(topics, part, frequencies, threads=threads).perplexity for part in (sample.train, sample.test)),
        levels,
        model.transform(sample.train).mean(axis=0).tolist(),
        sample.terms[top].tolist(),
        coherence["u_mass"].tolist(),
        coherence["npmi"].tolist(),
        [step.iteration for step in model.trace_],
        [step.fit for step in model.trace_],
        [step.n_topics for step in model.trace_],
        [float(np.mean(values)) for values in traced],
    )
