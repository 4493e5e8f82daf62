"""The sampler's step over documents: given φ and β, documents are independent of each other."""

from typing import Any, NamedTuple

import numpy as np

from topicgrove.jit import kernel
from topicgrove.models.hdp.prefetch import prefetch
from topicgrove.models.hdp.tokens import Groups
from topicgrove.models.hdp.topics import TermTopic

# Repeats of a term share one pass over its row of φ, this many at a time; each then looks at the others.
LONGEST_RUN: Any = np.uint64(32)
# The rows of φ do not fit in the nearer caches, so a row is asked for this many tokens early.
AHEAD: Any = np.uint64(4)
# Unsigned indices spare Numba its check for negative ones.
ZERO: Any = np.uint64(0)
ONE: Any = np.uint64(1)


class Swept(NamedTuple):
    assigned: np.ndarray  # each token's new topic
    tables: np.ndarray  # m_k
    log_likelihood: float  # of each token given the rest of its document, weighted and added up


def sweep(
    documents: Groups, assigned: np.ndarray, term_topic: TermTopic, prior: np.ndarray, rng: np.random.Generator
) -> Swept:
    """Draw each token's topic with weight φ_wk·(n_dk + αβ_k), then count tables. `prior` is αβ."""
    assigned, tables = assigned.copy(), np.zeros(len(prior), np.int64)
    luck = rng.random((2, len(assigned)), np.float32)
    scratch = np.zeros((3, max(len(prior), LONGEST_RUN)))
    tokens = documents.starts, documents.labels, documents.weights
    log_likelihood = _reassign(*tokens, assigned, *term_topic, prior, luck[0], prior.copy(), scratch)
    _seat(documents.starts, documents.weights, assigned, prior, luck[1], prior.copy(), tables)
    return Swept(assigned, tables, log_likelihood)


@kernel
def _reassign(
    starts: np.ndarray,
    terms: np.ndarray,
    weights: np.ndarray,
    assigned: np.ndarray,
    row_starts: np.ndarray,
    row_topics: np.ndarray,
    row_values: np.ndarray,
    prior: np.ndarray,
    luck: np.ndarray,
    held: np.ndarray,
    scratch: np.ndarray,
) -> float:
    """`held` is n_dk + αβ_k. A run of one term is taken out of it, and its tokens attract each other by `pulls`."""
    cumulative, in_topic, pulls = scratch[0], scratch[1], scratch[2]
    log_likelihood, alpha = 0.0, 0.0
    for share in prior:
        alpha += share
    for document in range(len(starts) - 1):
        first, end, mass = np.uint64(starts[document]), np.uint64(starts[document + 1]), alpha
        for token in range(first, end):
            held[assigned[token]] += weights[token]
            mass += weights[token]
        while first < end:
            term, weight, size = terms[first], weights[first], ZERO
            while first + size < end and terms[first + size] == term and size < LONGEST_RUN:
                held[assigned[first + size]] -= weight
                size += ONE
            row, width = np.uint64(row_starts[term]), np.uint64(row_starts[term + 1] - row_starts[term])
            coming = row_starts[terms[min(first + size + AHEAD, end - ONE)]]
            prefetch(row_topics, coming)
            prefetch(row_values, coming)
            prefetch(row_values, coming + 16)  # the next cache line
            rest = pull = 0.0
            for place in range(width):
                topic, value = row_topics[row + place], row_values[row + place]
                rest += value * held[topic]
                cumulative[place], in_topic[topic] = rest, value
            for member in range(size):
                pulls[member] = in_topic[assigned[first + member]] * weight
                pull += pulls[member]
            for member in range(size):
                pull -= pulls[member]
                pulls[member] = 0.0
                total = rest + max(pull, 0.0)
                point, place = luck[first + member] * total, ZERO
                if point < rest:
                    for other in range(width):  # counting vectorises, and beats a search that stops
                        place += np.uint64(cumulative[other] <= point)
                    topic = row_topics[row + place]
                else:
                    point -= rest + pulls[0]
                    while point >= 0 and place + ONE < size:
                        place += ONE
                        point -= pulls[place]
                    topic = assigned[first + place]
                assigned[first + member] = topic
                pulls[member] = in_topic[topic] * weight
                pull += pulls[member]
            log_likelihood += size * weight * np.log(np.float32(max(total / max(mass - weight, alpha), 1e-30)))
            for member in range(size):
                held[assigned[first + member]] += weight
            first += size
        for token in range(starts[document], starts[document + 1]):
            held[assigned[token]] = prior[assigned[token]]
    return log_likelihood


@kernel
def _seat(
    starts: np.ndarray,
    weights: np.ndarray,
    assigned: np.ndarray,
    prior: np.ndarray,
    luck: np.ndarray,
    held: np.ndarray,
    tables: np.ndarray,
) -> None:
    """A token opens a table with probability αβ_k / (αβ_k + the document's earlier tokens in topic k)."""
    for document in range(len(starts) - 1):
        first, end = np.uint64(starts[document]), np.uint64(starts[document + 1])
        for token in range(first, end):
            topic = assigned[token]
            tables[topic] += luck[token] * held[topic] <= prior[topic]
            held[topic] += weights[token]
        for token in range(first, end):
            held[assigned[token]] = prior[assigned[token]]
