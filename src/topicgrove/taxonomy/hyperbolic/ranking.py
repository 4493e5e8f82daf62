"""How well distances single out each term's hypernyms: reconstruction and link prediction."""

from dataclasses import dataclass

import numpy as np

from topicgrove.errors import InputError
from topicgrove.taxonomy.hyperbolic.geometry import mirrored, to_hyperboloid
from topicgrove.taxonomy.hyperbolic.graph import Graph

_BLOCK = 32


@dataclass(frozen=True)
class Ranking:
    mean_rank: float  # over pairs; 1 is best
    map: float  # mean average precision, over the narrower terms
    pairs: int


def rank(ball: np.ndarray, asked: Graph, known: Graph) -> Ranking:
    """Rank each `asked` hypernym among the nodes that are neither asked nor `known` ones. A tie counts against it."""
    points = to_hyperboloid(ball)
    columns = np.ascontiguousarray(mirrored(points).T)
    nodes = np.unique(asked.narrower)
    ranks = precisions = 0.0
    for start in range(0, len(nodes), _BLOCK):
        block = nodes[start : start + _BLOCK]
        for node, cosh in zip(block, points[block] @ columns, strict=True):
            right = np.sort(cosh[asked.hypernyms(node)])
            cosh[asked.hypernyms(node)] = cosh[known.hypernyms(node)] = cosh[node] = np.inf
            wrong_before = np.searchsorted(np.sort(cosh[cosh <= right[-1]]), right, side="right")
            found = np.arange(1, len(right) + 1)
            ranks += (wrong_before + 1).sum()
            precisions += (found / (found + wrong_before)).mean()
    return Ranking(float(ranks / len(asked)), float(precisions / len(nodes)), len(asked))


def hold_out(graph: Graph, share: float, seed: int | None) -> np.ndarray:
    """Which pairs to hide for link prediction: none that touches a root or a leaf, nor a term's first pair."""
    if not 0 < share < 1:
        raise InputError(f"The share of pairs to hold out must lie between 0 and 1, not {share}.")
    inner = (np.diff(graph.up.indptr) > 0) & (np.diff(graph.down.indptr) > 0)
    eligible = inner[graph.narrower] & inner[graph.broader]
    order = np.random.default_rng(seed).permutation(len(graph))
    eligible[order[np.unique(graph.narrower[order], return_index=True)[1]]] = False
    if not eligible.any():
        raise InputError("No pair can be held out: each touches a root or a leaf, or is its term's only one.")
    hidden = np.zeros(len(graph), bool)
    hidden[order[eligible[order]][: max(1, round(share * eligible.sum()))]] = True
    return hidden
