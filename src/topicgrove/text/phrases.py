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


@dataclass(frozen=True)
class PhraseTrie:
    """Node t is the term t. The edges of a node are `first[node]:first[node + 1]`; edge e leads to node n_terms + e."""

    first: np.ndarray
    labels: np.ndarray  # each edge's term, ascending within a node
    phrases: np.ndarray  # the phrase that ends with each edge, or -1
    strengths: np.ndarray  # and its strength

    @classmethod
    def of(cls, parts: np.ndarray, ids: np.ndarray, strengths: np.ndarray, n_terms: int) -> Self:
        """`parts` has a row of terms for each phrase, padded with -1."""
        nodes = parts[:, 0].astype(np.int64)
        edges = np.zeros(0, np.int64)
        for column in parts.T[1:]:
            longer = column >= 0
            new, places = np.unique(nodes[longer] << 32 | column[longer], return_inverse=True)
            nodes[longer] = n_terms + len(edges) + places
            edges = np.concatenate([edges, new])
        phrases, edge_strengths = np.full(len(edges), -1, np.int32), np.zeros(len(edges), np.float32)
        phrases[nodes - n_terms], edge_strengths[nodes - n_terms] = ids, strengths
        first = np.cumsum(np.bincount((edges >> 32) + 1, minlength=n_terms + len(edges) + 1), dtype=np.int32)
        return cls(first, edges.astype(np.int32), phrases, edge_strengths)

    def merge(self, terms: np.ndarray, roles: np.ndarray) -> np.ndarray:
        """Put each phrase in place of its first term. Returns the position of each one's first and last token."""
        spans = np.empty((len(terms) // 2, 2), np.int64)
        return spans[: _merge(terms, roles, self.first, self.labels, self.phrases, self.strengths, spans)]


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
    spans: np.ndarray,
) -> int:
    """From the left; but a phrase yields its last word to a stronger one: `former [Soviet Union]`."""
    n = 0
    for i in range(len(terms)):
        if terms[i] < 0 or first[terms[i]] == first[terms[i] + 1]:
            continue
        edge, last = _longest(terms, roles, first, labels, phrases, i)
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
