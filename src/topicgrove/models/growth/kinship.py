"""How alike two groups of documents are, on a scale that does not depend on their sizes or the documents' lengths."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from topicgrove.models.growth.nodes import Node
from topicgrove.models.start.neighbours import heaviest
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.norms import unit_rows

# A long document is known by its heaviest terms; the rest is what all long documents share.
TERMS_A_DOCUMENT = 100
MOST_TERMS = 2**15
_BLOCK = 4096


class Kinship:
    """The mean cosine across two groups, over the geometric mean of those within each (on tf-idf vectors).

    A document's cosine with itself is left out, and copies count once. So two samples of one subject have about 1,
    however few or short their documents are, and subjects without a common term have 0.
    """

    def __init__(self, counts: ShardedMatrix, rows: np.ndarray) -> None:
        """Only these `rows` can be asked about."""
        self._rows = np.sort(rows)
        blocks = [self._rows[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK)]
        frequency = counts.document_frequency
        idf = np.log((1 + counts.n_rows) / np.maximum(frequency, 1)).astype(np.float32)
        vectors = sparse.vstack([_heaviest(counts.take(block), idf) for block in blocks], format="csr")
        used = np.bincount(vectors.indices, minlength=counts.n_columns)
        vectors = vectors[:, np.sort(np.argsort(-used, kind="stable")[: min(MOST_TERMS, np.count_nonzero(used))])]
        self._vectors = unit_rows(vectors)
        self._squares = (self._vectors.sum(axis=1) > 0).astype(float)
        self._fingerprints = self._vectors @ np.random.default_rng(0).random(vectors.shape[1])

    def distinct(self, rows: np.ndarray) -> np.ndarray:
        """The rows without those that repeat an earlier one's terms."""
        return rows[np.unique(self._fingerprints[np.searchsorted(self._rows, rows)], return_index=True)[1]]

    def vectors(self, rows: np.ndarray) -> sparse.csr_array:
        return self._vectors[np.searchsorted(self._rows, rows)]

    def direction(self, rows: np.ndarray) -> np.ndarray:
        """The vector whose product with another group's is their kinship."""
        rows = self.distinct(rows)
        total, n = self.vectors(rows).sum(axis=0, dtype=np.float64), len(rows)
        square, selves = total @ total, self._squares[np.searchsorted(self._rows, rows)].sum()
        # Among very few documents the cosines within are mostly chance, and would inflate every kinship.
        within = max((square - selves) * n / max(n - 1, 1), square / 4, 1e-12)
        return (total / np.sqrt(within)).astype(np.float32)

    def directions(self, nodes: Sequence[Node]) -> np.ndarray:
        return np.array([self.direction(node.rows) for node in nodes])

    def joined(
        self, nodes: Sequence[Node], least: Callable[[np.ndarray], ArrayLike], join: Callable[[list[Node]], Node]
    ) -> list[Node]:
        """The nodes, joined by average linkage while two have the `least` kinship for their size together."""
        directions, groups = self.directions(nodes), [[node] for node in nodes]
        kin, sizes = (directions @ directions.T).astype(float), np.array([len(node.rows) for node in nodes], float)
        np.fill_diagonal(kin, -np.inf)
        while (enough := kin >= least(np.add.outer(sizes, sizes))).any():
            kept, gone = sorted(divmod(int((kin.clip(0) * enough).argmax()), len(kin)))
            kin[kept] = kin[:, kept] = np.average(kin[[kept, gone]], axis=0, weights=sizes[[kept, gone]])
            kin[gone] = kin[:, gone] = -np.inf
            groups[kept], groups[gone] = groups[kept] + groups[gone], []
            sizes[kept] += sizes[gone]
        return [join(group) if len(group) > 1 else group[0] for group in groups if group]


def _heaviest(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    counts.data = np.log1p(counts.data) * idf[counts.indices]
    return heaviest(ShardedMatrix.of(counts), TERMS_A_DOCUMENT).csr()
