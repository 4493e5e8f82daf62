"""The words and links of edited topics, which stand in for the model's own."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, Self

import numpy as np
from scipy import sparse

from topicgrove.shards.folder import Folder


class TopicTable(Protocol):
    """A topic's `component` is its row here. Every model is one."""

    @property
    def components_(self) -> np.ndarray: ...

    def links(self) -> sparse.csr_array: ...


@dataclass(frozen=True)
class EditedTable:
    components_: np.ndarray
    edges: np.ndarray  # (3, links): parent, child, p(child | parent)

    @classmethod
    def open(cls, folder: Folder) -> Self:
        return cls(folder.array("components.npy"), folder.array("edges.npy"))

    def save(self, folder: Path) -> Path:
        np.save(folder / "components.npy", self.components_)
        np.save(folder / "edges.npy", self.edges)
        return folder

    def links(self) -> sparse.csr_array:
        parents, children, strength = self.edges
        return sparse.csr_array((strength, (parents.astype(int), children.astype(int))), (len(self.components_),) * 2)
