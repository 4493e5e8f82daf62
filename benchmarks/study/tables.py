"""The study's tables, as Markdown."""

import numpy as np

from benchmarks.study.fits import STARTS, STARTS_SAMPLE
from topicgrove.models.weights import WEIGHTS

SHOWN_TERMS = 6


def tables(samples, results):
    return "\n\n".join([corpora(samples), models(results), top_words(results), starts(results[STARTS_SAMPLE])])


def markdown(heads, rows):
    lines = [f"| {' | '.join(map(str, cells))} |" for cells in (heads, *rows)]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])


def corpora(samples):
    heads = ["Sample", "Training / held-out", "Words", "Tokens", "Held-out tokens", "Terms found", "Terms kept"]
    rows = [
        [
            sample.name,
            f"{sample.train.shape[0]} / {sample.test.shape[0]}",
            f"{sample.words / sample.train.shape[0]:.0f}",
            *(f"{part.sum() / part.shape[0]:.0f}" for part in (sample.train, sample.test)),
            f"{sample.unpruned_terms:,}",
            f"{len(sample.terms):,}",
        ]
        for sample in samples
    ]
    return markdown(heads, rows)


def models(results):
    heads = ["Sample", "Model", "Weights", "Topics", "U_mass", "NPMI", "Training perplexity", "Held-out perplexity"]
    rows = [
        [name if not row else "", model, weights, *_figures(scores)]
        for name, found in results.items()
        for row, ((model, weights), scores) in enumerate(found.items())
        if weights in WEIGHTS
    ]
    return markdown(heads, rows)


def top_words(results):
    """The largest topic of each fit; for a tree, at the top level."""
    rows = [
        [name if not row else "", model, weights, ", ".join(scores.top_terms[np.argmax(scores.shares)][:SHOWN_TERMS])]
        for name, found in results.items()
        for row, ((model, weights), scores) in enumerate(found.items())
        if "HDP" in model and weights in WEIGHTS
    ]
    return markdown(["Sample", "Model", "Weights", "Largest topic"], rows)


def starts(found):
    runs = sorted((found["HDP", start] for start in ("one", *STARTS)), key=lambda scores: scores.n_topics[0])
    heads = ["Topics after one sweep", "At the end", "U_mass", "NPMI", "Training perplexity", "Held-out perplexity"]
    return markdown(heads, [[scores.n_topics[0], *_figures(scores)] for scores in runs])


def _figures(scores):
    return [
        " + ".join(map(str, np.bincount(scores.levels)[1:])),
        f"{np.mean(scores.u_mass):.2f}",
        f"{np.mean(scores.npmi):.2f}",
        f"{scores.train_perplexity:,.0f}",
        f"{scores.test_perplexity:,.0f}",
    ]
