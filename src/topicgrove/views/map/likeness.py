"""How alike topics are, and the spectrum: the order in which each topic lies beside those most like it."""

import numpy as np
from scipy import sparse

from topicgrove.tree.succession import branches_of
from topicgrove.tree.topic_tree import TopicTree


def profiles(tree: TopicTree) -> sparse.csr_array:
    """(topics, terms), with unit rows whose products are Bhattacharyya coefficients: 1 - Hellinger distance².

    A topic is described by its own words and tags and by those of the topics under it. A term that many topics
    list says little about any two of them, so it is weighed down.
    """
    own, column = [topic.words | topic.tags for topic in tree], dict[str, int]()
    columns = np.array([column.setdefault(term, len(column)) for terms in own for term in terms], int)
    values = np.array([weight for terms in own for weight in terms.values()])
    values *= np.log1p(len(tree) / np.bincount(columns)[columns]) ** 2
    weights = sparse.csr_array((values, columns, np.cumsum([0, *map(len, own)])), (len(tree), max(len(column), 1)))
    documents = np.array([max(topic.documents, 1) for topic in tree])
    return _rows_summing_to(branches_of(tree).lineage @ _rows_summing_to(weights, documents), 1).sqrt()


def _rows_summing_to(matrix: sparse.csr_array, totals: np.ndarray | int) -> sparse.csr_array:
    return sparse.csr_array(sparse.diags_array(totals / np.maximum(matrix.sum(axis=1), 1e-30)) @ matrix)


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
