"""The words and links of a grove's topics: the model's own, and those that edits have made."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from topicgrove.shards.folder import Folder

if TYPE_CHECKING:
    from topicgrove.models.fitted import Fitted


@dataclass(frozen=True)
class Blends:
    words: np.ndarray  # (topics that edits have changed, terms)
    edges: np.ndarray  # (3, all links): parent, child, p(child | parent)

    @classmethod
    def open(cls, folder: Folder) -> Self:
        return cls(folder.array("words.npy"), folder.array("edges.npy"))

    def save(self, folder: Path) -> Path:
        np.save(folder / "words.npy", self.words)
        np.save(folder / "edges.npy", self.edges)
        return folder


@dataclass(frozen=True)
class TopicTable:
    """A topic's `component` is its row here. The rows of the blends follow the model's."""

    model: "Fitted"
    blends: Blends | None = None

    def words(self, components: ArrayLike, columns: np.ndarray | None = None) -> np.ndarray:
        """(components, all terms or the `columns`): p(term | topic)."""

        def take(table: np.ndarray, rows: np.ndarray) -> np.ndarray:
            return table[rows] if columns is None else table[np.ix_(rows, columns)]

        fitted, rows = self.model.components_, np.asarray(components)
        is_blend = rows >= len(fitted)
        words = take(fitted, np.where(is_blend, 0, rows))
        if self.blends:
            words[is_blend] = take(self.blends.words, rows[is_blend] - len(fitted))
        return words

    def links(self) -> sparse.csr_array:
        """(rows, rows): p(child | parent), with parents in the rows."""
        if not self.blends:
            return self.model.links()
        (parents, children, strength), n = self.blends.edges, len(self.model.components_) + len(self.blends.words)
        return sparse.csr_array((strength, (parents.astype(int), children.astype(int))), (n, n))
