"""The sampler's step over terms: count each topic's tokens, and draw its distribution over terms."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from topicgrove.jit import kernel
from topicgrove.models.hdp.tokens import Groups

# A draw for a very small count can underflow, and a token's own topic has to stay possible.
SMALLEST_DRAW = 1e-30
# Jumps of size 1 alone, the Poisson(η) of Terenin, Magnusson and Jonsson (2020), cost over 1% in perplexity.
JUMP_SIZES = (0.1, 10.0)


class TermTopic(NamedTuple):
    """A sparse matrix of terms by topics, as CSR arrays in no order within a row."""

    starts: np.ndarray  # int64
    topics: np.ndarray  # uint16
    values: np.ndarray  # float32

    @classmethod
    def stack(cls, blocks: list["TermTopic"]) -> "TermTopic":
        if len(blocks) == 1:
            return blocks[0]
        starts = np.cumsum(np.concatenate([[0], *(np.diff(block.starts) for block in blocks)]))
        return cls(starts, np.concatenate([b.topics for b in blocks]), np.concatenate([b.values for b in blocks]))

    def csr(self, n_topics: int) -> sparse.csr_array:
        return sparse.csr_array((self.values, self.topics, self.starts), shape=(len(self.starts) - 1, n_topics))


def count_topics(terms: Groups, assigned: np.ndarray, n_slots: int, listed: np.ndarray | None = None) -> TermTopic:
    """n_wk for some terms. The cells `listed` (as term * n_slots + topic, ascending) are kept even when empty."""
    listed = np.empty(0, np.int64) if listed is None else listed
    room = min(len(terms.labels) + len(listed), len(terms) * n_slots) + 1
    starts, topics, values = np.zeros(len(terms) + 1, np.int64), np.empty(room, np.uint16), np.empty(room, np.float32)
    gathered = assigned.take(terms.labels)
    _count(terms.starts, gathered, terms.weights, listed, np.zeros(n_slots), starts, topics, values)
    return TermTopic(starts, topics[: starts[-1]], values[: starts[-1]])


def draw_topics(
    terms: Groups, assigned: np.ndarray, is_open: np.ndarray, eta: float, exact: bool, rng: np.random.Generator
) -> TermTopic:
    """Some terms' rows of φ_k ~ Dirichlet(η + n_k), before normalising: Gamma(η + n_wk) for every open topic.

    Unless `exact`, the empty cells are drawn by `_jumps` and are nearly all 0. So a row lists few topics besides those
    that its term is in.
    """
    open_topics = np.flatnonzero(is_open)
    n_cells = len(terms) * len(open_topics)
    if exact:
        cells = np.arange(n_cells)
    else:
        cells, jumps = _jumps(n_cells, eta, rng)
    listed = cells // len(open_topics) * len(is_open) + open_topics[cells % len(open_topics)]
    starts, topics, counts = count_topics(terms, assigned, len(is_open), listed)
    shapes = counts + eta if exact else np.where(counts > 0, counts + eta, 0)
    draws = np.maximum(rng.standard_gamma(shapes), SMALLEST_DRAW).astype(np.float32)
    if not exact:
        places = np.arange(len(listed))
        rows = listed // len(is_open)
        places += starts[rows] - np.searchsorted(rows, rows)
        empty = counts[places] == 0
        draws[places[empty]] = jumps[empty]
    return TermTopic(starts, topics, draws)


def _jumps(n_cells: int, eta: float, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Gamma(η) in every cell, sparsely: the cells that are not 0, ascending, and their values.

    Gamma(η) is a sum of jumps that form a Poisson process of intensity η·exp(-x)/x. The countless small ones are left
    out, and the others made just enough more frequent to keep the mean.
    """
    low, high = np.log(JUMP_SIZES)
    sizes = np.exp(rng.uniform(low, high, rng.poisson(eta * n_cells * (high - low) * np.exp(JUMP_SIZES[0]))))
    sizes = sizes[sizes < rng.standard_exponential(len(sizes))]
    cells = np.sort(rng.integers(n_cells, size=len(sizes)))
    firsts = np.flatnonzero(np.diff(cells, prepend=-1))
    return cells[firsts], np.add.reduceat(sizes, firsts)


@kernel
def _count(
    term_starts: np.ndarray,
    assigned: np.ndarray,
    weights: np.ndarray,
    listed: np.ndarray,
    sums: np.ndarray,
    starts: np.ndarray,
    topics: np.ndarray,
    values: np.ndarray,
) -> None:
    """A row begins with its listed cells, in their order."""
    n_slots, end, cell = len(sums), 0, 0
    for term in range(len(term_starts) - 1):
        while cell < len(listed) and listed[cell] < (term + 1) * n_slots:
            topics[end] = listed[cell] - term * n_slots
            sums[topics[end]] = 1e-300  # not 0, which means unlisted; but 0 once it is a float32
            end += 1
            cell += 1
        for token in range(term_starts[term], term_starts[term + 1]):
            topic = assigned[token]
            topics[end] = topic
            end += sums[topic] == 0
            sums[topic] += weights[token]
        for place in range(starts[term], end):
            values[place] = sums[topics[place]]
            sums[topics[place]] = 0
        starts[term + 1] = end
