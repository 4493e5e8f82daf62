"""How alike topics are, and the spectrum: the order in which each topic lies beside those most like it."""

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from topicgrove.tree.topic_tree import TopicTree

if TYPE_CHECKING:
    from scipy import sparse


def profiles(tree: TopicTree) -> "sparse.csr_array":
    """(topics, terms), with unit rows whose products are Bhattacharyya coefficients: 1 - Hellinger distance².

    A topic is described by its own words and tags and by those of the topics under it. A term that many topics
    list says little about any two of them, so it is weighed down.
    """
    from scipy import sparse

    own = [topic.words | topic.tags for topic in tree]
    listed = Counter(term for terms in own for term in terms)
    column = {term: place for place, term in enumerate(listed)}
    rows, columns, values = [], [], []
    for topic, terms in zip(tree, own, strict=True):
        weights = np.array([weight * np.log1p(len(tree) / listed[term]) ** 2 for term, weight in terms.items()])
        weights *= max(topic.documents, 1) / max(weights.sum(), 1e-30)
        for step in tree.lineage(topic):
            rows += [tree.positions[step.id]] * len(terms)
            columns += [column[term] for term in terms]
            values += weights.tolist()
    mass = sparse.csr_array((values, (rows, columns)), shape=(len(tree), max(len(column), 1)), dtype=float)
    return sparse.csr_array(sparse.diags_array(1 / np.maximum(mass.sum(axis=1), 1e-30)) @ mass).sqrt()


def spectrum(likeness: np.ndarray) -> np.ndarray:
    """A short open path through all topics under Hellinger distance: nearest neighbours, then 2-opt."""
    n = len(likeness)
    # A stop at no distance from any topic closes the path into a tour, so that its ends can move too.
    distance = np.pad(np.sqrt(np.maximum(1 - likeness, 0)), (0, 1))
    stops, left = [n], np.ones(n, bool)
    for _ in range(n):
        stops.append(int(np.where(left, distance[stops[-1], :n], np.inf).argmin()))
        left[stops[-1]] = False
    tour = np.array([*stops, n])
    shortened = True
    while shortened:
        shortened = False
        for first in range(1, n):
            before, lasts, afters = tour[first - 1], tour[first + 1 : -1], tour[first + 2 :]
            gains = distance[before, tour[first]] + distance[lasts, afters]
            gains -= distance[before, lasts] + distance[tour[first], afters]
            if gains.max() > 1e-9:
                stop = first + 2 + gains.argmax()
                tour[first:stop] = tour[first:stop][::-1]
                shortened = True
    return tour[1:-1] if tour[1] < tour[-2] else tour[-2:0:-1]
