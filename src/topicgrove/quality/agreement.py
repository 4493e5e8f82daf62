"""How far documents' homes agree with labels that people gave them, or with their homes in another run.

`homes` gives the topic at which each document's home ends, or -1; `parents` gives each topic's, -1 at the top.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from topicgrove.errors import InputError
from topicgrove.quality.lists import TermLists, incidence, padded
from topicgrove.quality.structure import branches_of
from topicgrove.tree.branches import Branches

# Some topic matches a smaller label by chance, so tree_f1 leaves it out unless every label is so small.
SMALLEST_LABEL = 20
# The adjustment for chance takes time in proportion to labels times topics.
MOST_LABELS = 10_000


@dataclass(frozen=True)
class LabelAgreement:
    documents: int  # that have a label
    labels: int
    ami: list[float]  # adjusted mutual information of whole labels and homes, at each level
    ami_top: float  # of the labels' first parts and the top level
    purity: list[float]  # the share of documents that have their topic's main label, at each level
    tree_f1: float  # the mean, over labels at any depth, of the F1 of the topic that matches best
    main_labels: list[str | None]  # each topic's most frequent label
    main_label_shares: list[float]


def label_agreement(homes: Any, parents: Any, labels: Sequence[str | None]) -> LabelAgreement:
    """Compare homes with labels, in which "/" separates levels. Documents without a label are left out."""
    branches, homes = _checked(homes, parents, len(labels))
    given = ["" if label is None or label != label else str(label) for label in labels]  # NaN differs from itself
    tidy = {label: "/".join(filter(None, map(str.strip, label.split("/")))) for label in set(given)}
    names = sorted(set(tidy.values()) - {""})
    numbers = {name: number for number, name in enumerate(names)}
    codes = np.array([numbers.get(tidy[label], -1) for label in given], int)
    homes, codes = homes[codes >= 0], codes[codes >= 0]
    if not 2 <= len(names) <= min(MOST_LABELS, len(codes) - 1):
        raise InputError(
            f"There are {len(names):,} different labels on {len(codes):,} documents. "
            f"Give labels that sort the documents into groups: from 2 to {MOST_LABELS:,} of them."
        )
    document_label = _indicator(codes, len(names))
    topic_label = (branches.members(homes) @ document_label).toarray()
    by_level, tops = _by_level(homes, branches), np.unique([n.split("/")[0] for n in names], return_inverse=True)[1]
    return LabelAgreement(
        documents=len(codes),
        labels=len(names),
        ami=[_ami(codes, topics) for topics in by_level],
        ami_top=_ami(tops[codes], by_level[0]),
        purity=[_purity(topics, codes) for topics in by_level],
        tree_f1=_tree_f1(topic_label, np.bincount(codes), names),
        main_labels=[names[row.argmax()] if row.any() else None for row in topic_label],
        main_label_shares=(topic_label.max(axis=1) / np.maximum(topic_label.sum(axis=1), 1)).tolist(),
    )


def home_agreement(homes: Any, parents: Any, other_homes: Any, other_parents: Any) -> tuple[list[float], np.ndarray]:
    """Two runs' adjusted mutual information at each level of the first, and how well each of its topics recurs.

    A topic recurs as far as its documents match those of the nearest topic of the other run, at any level, by F1.
    """
    branches, homes = _checked(homes, parents, len(other_homes))
    other_branches, other_homes = _checked(other_homes, other_parents, len(homes))
    placed = (homes >= 0) | (other_homes >= 0)
    ours, theirs = _by_level(homes[placed], branches), _by_level(other_homes[placed], other_branches)
    ami = [_ami(topics, theirs[min(level, len(theirs) - 1)]) for level, topics in enumerate(ours)]
    members, other_members = branches.members(homes), other_branches.members(other_homes)
    shared = (members @ other_members.T).toarray()
    return ami, _f1(shared, members.sum(axis=1), other_members.sum(axis=1)).max(axis=1)


def matched_overlap(top: TermLists, other_top: TermLists) -> np.ndarray:
    """Pair two runs' topics off, and give each of the first's the share of its top terms that its partner has."""
    from scipy.optimize import linear_sum_assignment

    lists = incidence(padded([*padded(top), *padded(other_top)]))
    ours, theirs = lists[: len(top)], lists[len(top) :]
    overlap = (ours @ theirs.T).toarray() / np.maximum(ours.sum(axis=1), 1)[:, None]
    rows, partners = linear_sum_assignment(overlap, maximize=True)
    return np.bincount(rows, overlap[rows, partners], len(top))


def _checked(homes: Any, parents: Any, n_documents: int) -> tuple[Branches, np.ndarray]:
    homes = np.asarray(homes)
    if homes.shape != (n_documents,) or homes.dtype.kind != "i" or ((homes < -1) | (homes >= len(parents))).any():
        raise InputError(f"Give a home for each of the {n_documents} documents: a topic's row, or -1 for none.")
    return branches_of(parents, len(parents)), homes


def _ami(one: np.ndarray, other: np.ndarray) -> float:
    from sklearn.metrics import adjusted_mutual_info_score  # slow to import, and most reports do without

    return float(adjusted_mutual_info_score(one, other))


def _by_level(homes: np.ndarray, branches: Branches) -> list[np.ndarray]:
    """Each document's topic at each level. A home that ends higher up stays where it ends."""
    levels, by_level = np.append(branches.levels, 0), [homes]
    for level in range(levels.max(), 1, -1):
        by_level.insert(0, np.where(levels[by_level[0]] == level, branches.parents[by_level[0]], by_level[0]))
    return by_level


def _indicator(groups: np.ndarray, n_groups: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(groups)), (np.arange(len(groups)), groups)), shape=(len(groups), n_groups))


def _purity(topics: np.ndarray, codes: np.ndarray) -> float:
    table = sparse.csr_array(((topics >= 0).astype(int), (topics + 1, codes)))
    return float(table.max(axis=1).sum() / len(codes))


def _tree_f1(topic_label: np.ndarray, label_sizes: np.ndarray, names: list[str]) -> float:
    under: dict[tuple[str, ...], list[int]] = {}
    for number, parts in enumerate(name.split("/") for name in names):
        for depth in range(1, len(parts) + 1):
            under.setdefault(tuple(parts[:depth]), []).append(number)
    groups = [list(group) for group in sorted({tuple(group) for group in under.values() if len(group) < len(names)})]
    groups = [group for group in groups if label_sizes[group].sum() >= SMALLEST_LABEL] or groups
    shared = np.array([topic_label[:, group].sum(axis=1) for group in groups])
    sizes = np.array([label_sizes[group].sum() for group in groups])
    return float(_f1(shared, sizes, topic_label.sum(axis=1)).max(axis=1).mean())


def _f1(shared: np.ndarray, row_sizes: np.ndarray, column_sizes: np.ndarray) -> np.ndarray:
    return 2 * shared / np.maximum(row_sizes[:, None] + column_sizes, 1)
