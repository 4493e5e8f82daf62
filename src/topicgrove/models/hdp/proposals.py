"""Two ways to deal a topic's tokens out to two topics.

Each returns ln( p(terms, sides) / (p(terms) · q(sides)) ), with φ and θ integrated out: how much better two topics
explain the tokens than one, over the chance q of this deal. With `deal`, it draws `sides`; without, it scores them.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from topicgrove.jit import kernel

# Rounds of power iteration. A rough axis will do: a poor cut is only rejected.
POWER_ROUNDS = 10
# A document one standard deviation from the cut has these log odds of staying on its side.
SHARPNESS = 12.0


@dataclass(frozen=True)
class Members:
    """The tokens of one topic, or of two together, by document. Terms are numbered among those that occur."""

    starts: np.ndarray
    terms: np.ndarray
    weights: np.ndarray
    n_terms: int
    eta: float
    smoothing: float  # V·η, for the whole vocabulary


Proposal = Callable[[Members, np.ndarray, np.ndarray, bool, np.random.Generator], float]


def by_token(members: Members, sides: np.ndarray, prior: np.ndarray, deal: bool, rng: np.random.Generator) -> float:
    """Sequential allocation: each token goes by its probability given those before it. It merges well."""
    luck = rng.random(len(sides) if deal else 0)
    tokens, term_side = (members.starts, members.terms, members.weights), np.zeros((members.n_terms, 2))
    return _allocate(*tokens, sides, prior, members.eta, members.smoothing, luck, term_side)


def by_document(members: Members, sides: np.ndarray, prior: np.ndarray, deal: bool, rng: np.random.Generator) -> float:
    """Each document goes whole, by where it lies along the documents' first principal axis. It splits well."""
    firsts, sizes = members.starts[:-1], np.diff(members.starts)
    if not deal and (np.repeat(sides[firsts], sizes) != sides).any():
        return np.inf
    log_odds = SHARPNESS * _principal_scores(members, rng)
    if deal:
        sides[:] = np.repeat(rng.random(len(sizes)) < special.expit(log_odds), sizes)
    chance = special.log_expit(np.where(sides[firsts], log_odds, -log_odds)).sum()

    lengths = np.add.reduceat(members.weights, firsts).astype(np.float64)
    term_side = np.bincount(2 * members.terms + sides, members.weights, 2 * members.n_terms).reshape(-1, 2)
    split = _rise(prior[sides[firsts]], lengths) + _marginal(term_side, members)
    whole = _rise(prior.sum(), lengths) + _marginal(term_side.sum(axis=1), members)
    return float(split - whole - chance)


def _marginal(term_counts: np.ndarray, members: Members) -> float:
    return _rise(members.eta, term_counts[term_counts > 0]) - _rise(members.smoothing, term_counts.sum(axis=0))


def _rise(start: np.ndarray | float, steps: np.ndarray) -> float:
    """Σ ln Γ(start + steps) / Γ(start)"""
    return float(np.sum(special.gammaln(start + steps) - special.gammaln(start)))


def _principal_scores(members: Members, rng: np.random.Generator) -> np.ndarray:
    """The documents' standardised scores on the first axis of a correspondence analysis, damped for rare terms."""
    n_documents = len(members.starts) - 1
    counts = sparse.csr_array((members.weights, members.terms, members.starts), (n_documents, members.n_terms))
    flipped, lengths = counts.T, np.add.reduceat(members.weights, members.starts[:-1])
    totals = flipped @ np.ones(n_documents, np.float32)
    # Undamped, the first axis singles out a few documents that share a few rare terms.
    totals += 5 * totals.mean()
    scores = rng.standard_normal(n_documents, np.float32)
    for _ in range(POWER_ROUNDS):
        scores = counts @ (flipped @ np.tanh(scores) / totals) / lengths
        scores -= lengths @ scores / lengths.sum()
        scores /= np.sqrt(lengths @ scores**2 / lengths.sum()) + np.float32(1e-30)
    return scores.astype(np.float64)


@kernel
def _allocate(
    starts: np.ndarray,
    terms: np.ndarray,
    weights: np.ndarray,
    sides: np.ndarray,
    prior: np.ndarray,
    eta: float,
    smoothing: float,
    luck: np.ndarray,
    term_side: np.ndarray,
) -> float:
    evidence = size_a = size_b = 0.0
    for document in range(len(starts) - 1):
        held_a, held_b = prior[0], prior[1]
        for token in range(starts[document], starts[document + 1]):
            term, weight = terms[token], weights[token]
            a = held_a * (term_side[term, 0] + eta) / (size_a + smoothing)
            b = held_b * (term_side[term, 1] + eta) / (size_b + smoothing)
            one = (held_a + held_b) * (term_side[term, 0] + term_side[term, 1] + eta) / (size_a + size_b + smoothing)
            evidence += np.log((a + b) / one)
            if len(luck):
                sides[token] = luck[token] * (a + b) >= a
            term_side[term, sides[token]] += weight
            if sides[token]:
                held_b, size_b = held_b + weight, size_b + weight
            else:
                held_a, size_a = held_a + weight, size_a + weight
    return evidence
