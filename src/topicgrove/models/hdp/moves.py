"""Metropolis-Hastings moves that split one topic or merge two, and leave the posterior as it is.

Token by token, a sampler almost never does either, and so would keep the number of large topics that it began with.
"""

from dataclasses import dataclass

import numpy as np

from topicgrove.models.hdp.proposals import Members, Proposal, by_document, by_token
from topicgrove.models.hdp.tokens import Tokens

# How often a merge picks its partner blindly rather than by a shared term, so that every split can be undone.
BLIND = 0.1
# Each proposal, and how often it is asked for a split rather than a merge: mostly for what it does well.
PROPOSALS = ((by_token, 0.2), (by_document, 0.8))
# Two copies of a topic fit each other's noise, so exact merges take hundreds of sweeps to join them. Such pairs gained
# under this many nats for a token of the smaller; planted topics that differ gained several times as much.
LENIENCE = 0.15


@dataclass(frozen=True)
class Moves:
    """The moves on one state of the chain. They change `assigned` and `weights` (β) in place."""

    tokens: Tokens
    assigned: np.ndarray
    weights: np.ndarray
    alpha: float
    gamma: float
    eta: float
    rng: np.random.Generator

    def attempt(self) -> None:
        proposal, splitting = PROPOSALS[self.rng.integers(len(PROPOSALS))]
        move = self._split if self.rng.random() < splitting else self._merge
        move(proposal, (1 - splitting) / splitting)

    def cull(self, attempts: int) -> None:
        """For burn-in only, as it is biased: merge pairs that the posterior hardly tells apart."""
        for _ in range(attempts):
            self._merge(by_token, 1.0, LENIENCE)

    def _split(self, proposal: Proposal, merges_per_split: float) -> None:
        """Offer to split the topic of a random token."""
        free = np.flatnonzero(self.weights == 0)
        if not len(free):
            return
        topic = self.assigned[self.rng.integers(len(self.tokens))]
        places = np.flatnonzero(self.assigned == topic)
        sides, fraction = np.zeros(len(places), np.uint8), self.rng.beta(2, 2)
        halves = self.weights[topic] * np.array([fraction, 1 - fraction])
        log_odds = self._log_odds(proposal, places, sides, halves, deal=True) + np.log(merges_per_split)
        if sides.any() and not sides.all() and -self.rng.exponential() < log_odds:
            self.assigned[places[sides == 1]] = free[0]
            self.weights[[topic, free[0]]] = halves

    def _merge(self, proposal: Proposal, merges_per_split: float, lenience: float = 0.0) -> None:
        """Offer to merge a random topic with that of another token of one of its terms."""
        used = np.flatnonzero(self.weights)
        topic = used[self.rng.integers(len(used))]
        inside = self.assigned == int(topic)
        if self.rng.random() < BLIND:
            partner = used[self.rng.integers(len(used))]
        else:
            own, by_term = np.flatnonzero(inside), self.tokens.by_term
            term = self.tokens.by_document.labels[own[self.rng.integers(len(own))]]
            partner = self.assigned[by_term.labels[self.rng.integers(by_term.starts[term], by_term.starts[term + 1])]]
        if partner == topic:
            return
        places = np.flatnonzero(inside | (self.assigned == int(partner)))
        sides, halves = (~inside[places]).view(np.uint8), self.weights[[topic, partner]]
        log_odds = self._log_odds(proposal, places, sides, halves, deal=False) + np.log(merges_per_split)
        if -self.rng.exponential() < lenience * min(np.count_nonzero(sides), np.count_nonzero(1 - sides)) - log_odds:
            self.assigned[places] = topic
            self.weights[[topic, partner]] = halves.sum(), 0

    def _log_odds(
        self, proposal: Proposal, places: np.ndarray, sides: np.ndarray, halves: np.ndarray, deal: bool
    ) -> float:
        """The log acceptance ratio of splitting the tokens at `places` into `sides`. A merge's is its negative."""
        documents, n_terms = self.tokens.by_document, self.tokens.n_terms
        terms = documents.labels[places]
        occurs = np.zeros(n_terms, bool)
        occurs[terms] = True
        own = (np.cumsum(occurs, dtype=np.int32) - 1)[terms]
        starts = np.unique(np.searchsorted(places, documents.starts))
        members = Members(starts, own, documents.weights[places], int(occurs.sum()), self.eta, self.eta * n_terms)
        evidence = proposal(members, sides, self.alpha * halves, deal, self.rng)

        n_topics = np.count_nonzero(self.weights) + deal
        first, second = np.bincount(2 * own + sides, minlength=2 * members.n_terms).reshape(-1, 2).T
        shared = first @ (second / np.diff(self.tokens.by_term.starts)[occurs]) / max(first.sum(), 1)
        pick_merge = (BLIND / n_topics + (1 - BLIND) * shared) / n_topics
        pick_split = len(places) / len(self.tokens)
        # With u the first half's fraction, the prior and the Jacobian give γ / (u(1-u)); u is drawn by 6u(1-u).
        balance = halves.prod() / halves.sum() ** 2
        return float(evidence + np.log(self.gamma / (6 * balance**2) * pick_merge / pick_split))
