"""Replace runs of terms by the phrases that they spell.

Terms stand in an array with one entry for each token. Links (`of`, `de la`) and hyphens are looked through, so
`black hole` and `black-hole` are one phrase.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from topicgrove.jit import kernel

GAP = -1  # a token that has no term, and that no phrase crosses
SKIP = -2  # a hyphen, or a token that is now part of a phrase

# What a term is to a phrase.
CONTENT, NOISE, LINK, ARTICLE = range(4)

_SIEVE_SIZE, _SIEVE_FACTOR = 2**20, 0x9E3779B1


@dataclass(frozen=True)
class PhraseTrie:
    """Node t is the term t. The edges of a node are `first[node]:first[node + 1]`; edge e leads to node n_terms + e."""

    first: np.ndarray
    labels: np.ndarray  # each edge's term, ascending within a node
    phrases: np.ndarray  # the phrase that ends with each edge, or -1
    strengths: np.ndarray  # and its strength
    sieve: np.ndarray  # by the hash of two tokens' terms, whether a phrase may start with them

    @classmethod
    def of(cls, parts: np.ndarray, ids: np.ndarray, strengths: np.ndarray, roles: np.ndarray) -> Self:
        """`parts` has a row of terms for each phrase, padded with -1."""
        n_terms, nodes = len(roles), parts[:, 0].astype(np.int64)
        edges = np.zeros(0, np.int64)
        for column in parts.T[1:]:
            longer = column >= 0
            new, places = np.unique(nodes[longer] << 32 | column[longer], return_inverse=True)
            nodes[longer] = n_terms + len(edges) + places
            edges = np.concatenate([edges, new])
        phrases, edge_strengths = np.full(len(edges), -1, np.int32), np.zeros(len(edges), np.float32)
        phrases[nodes - n_terms], edge_strengths[nodes - n_terms] = ids, strengths
        first = np.cumsum(np.bincount((edges >> 32) + 1, minlength=n_terms + len(edges) + 1), dtype=np.int32)
        sieve, openers = np.zeros(_SIEVE_SIZE, bool), parts[:, 0].astype(np.int64) * _SIEVE_FACTOR
        for second in (parts[:, 1], *np.append(np.flatnonzero(roles == LINK), SKIP)):
            sieve[(openers + second) % _SIEVE_SIZE] = True
        return cls(first, edges.astype(np.int32), phrases, edge_strengths, sieve)

    def merge(self, terms: np.ndarray, roles: np.ndarray) -> np.ndarray:
        """Put each phrase in place of its first term. Returns the position of each one's first and last token."""
        starts, spans = np.empty(len(terms), np.int32), np.empty((len(terms) // 2, 2), np.int64)
        trie = self.first, self.labels, self.phrases, self.strengths, self.sieve
        return spans[: _merge(terms, roles, *trie, starts, spans)]


def adjacent_pairs(terms: np.ndarray, roles: np.ndarray) -> np.ndarray:
    """The positions of every two terms of content that stand next to each other."""
    pairs = np.empty((len(terms), 2), np.int32)
    return pairs[: _adjacent_pairs(terms, roles, pairs)]


@kernel
def _following(terms: np.ndarray, roles: np.ndarray, i: int) -> int:
    """The position of the term that may continue a phrase after position `i`, or -1."""
    passable = LINK
    for j in range(i + 1, len(terms)):
        if terms[j] == GAP:
            break
        if terms[j] != SKIP:
            if roles[terms[j]] != passable:
                return j
            passable = ARTICLE
    return -1


@kernel
def _adjacent_pairs(terms: np.ndarray, roles: np.ndarray, pairs: np.ndarray) -> int:
    n = 0
    for i in range(len(terms)):
        if terms[i] >= 0 and roles[terms[i]] == CONTENT:
            j = _following(terms, roles, i)
            if j >= 0 and roles[terms[j]] == CONTENT:
                pairs[n, 0], pairs[n, 1] = i, j
                n += 1
    return n


@kernel
def _longest(
    terms: np.ndarray, roles: np.ndarray, first: np.ndarray, labels: np.ndarray, phrases: np.ndarray, i: int
) -> tuple[int, int]:
    """The last edge and the last position of the longest phrase that starts at `i`; or -1 twice."""
    node, edge, last = np.int64(terms[i]), -1, -1
    while first[node] < first[node + 1]:
        i = _following(terms, roles, i)
        if i < 0:
            break
        low, high = np.int64(first[node]), np.int64(first[node + 1]) - 1
        while low < high:
            middle = (low + high) >> 1
            if labels[middle] < terms[i]:
                low = middle + 1
            else:
                high = middle
        if labels[low] != terms[i]:
            break
        if phrases[low] >= 0:
            edge, last = int(low), i
        node = len(first) - 1 - len(labels) + low
    return edge, last


@kernel
def _merge(
    terms: np.ndarray,
    roles: np.ndarray,
    first: np.ndarray,
    labels: np.ndarray,
    phrases: np.ndarray,
    strengths: np.ndarray,
    sieve: np.ndarray,
    starts: np.ndarray,
    spans: np.ndarray,
) -> int:
    """From the left; but a phrase yields its last word to a stronger one: `former [Soviet Union]`."""
    n = n_starts = 0
    for i in range(len(terms) - 1):  # without branches, which would be mispredicted at every other token
        starts[n_starts] = i
        n_starts += sieve[(np.int64(terms[i]) * _SIEVE_FACTOR + terms[i + 1]) & (len(sieve) - 1)]
    for i in starts[:n_starts]:
        if terms[i] < 0:
            continue
        edge, last = _longest(terms, roles, first, labels, phrases, int(np.int64(i)))
        if edge < 0:
            continue
        rival, _ = _longest(terms, roles, first, labels, phrases, last)
        if rival < 0 or strengths[rival] <= strengths[edge]:
            terms[i] = phrases[edge]
            for j in range(i + 1, last + 1):
                terms[j] = SKIP
            spans[n, 0], spans[n, 1] = i, last
            n += 1
    return n
