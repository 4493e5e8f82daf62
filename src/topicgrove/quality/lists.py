"""Topics as lists of their top terms, which is how most measures see them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from topicgrove.errors import InputError
from topicgrove.tree import ranking

TermLists = np.ndarray | Sequence[Sequence[int]]

NO_TERM = -1  # fills up a list that is shorter than the others
USUAL_LENGTH = 10
# Pairs grow with the square of the length. Published studies use 5 to 25.
LONGEST_LIST = 100
_ROUNDING = 1e-6


def distributions(topic_term: Any) -> np.ndarray:
    """(topics, terms) float32 whose rows sum to 1, from probabilities or counts. A row of zeros stays so."""
    weights = np.asarray(topic_term.toarray() if sparse.issparse(topic_term) else topic_term, np.float32)
    if weights.ndim != 2 or not weights.size:
        raise InputError(f"The topics have the shape {weights.shape}. Give a row per topic and a column per term.")
    totals = weights.sum(axis=1, keepdims=True, dtype=np.float64)
    if not np.isfinite(totals).all() or weights.min() < 0:
        raise InputError("The topics hold negative or missing weights. Give probabilities or counts, not logarithms.")
    if (np.abs(totals - 1) < _ROUNDING).all():  # which spares a copy
        return weights
    return weights / np.where(totals > 0, totals, 1).astype(np.float32)


def top_terms(topic_term: Any, n: int = USUAL_LENGTH) -> np.ndarray:
    """(topics, n): the columns of each topic's heaviest terms; of equals, the earlier. Zeros are left out."""
    if not 2 <= n <= LONGEST_LIST:
        raise InputError(f"Topics cannot be judged by their top {n} terms. Give a number from 2 to {LONGEST_LIST}.")
    weights = distributions(topic_term)
    best = ranking.top_terms(weights, n)
    return padded([columns[row[columns] > 0] for row, columns in zip(weights, best, strict=True)])


def padded(lists: TermLists | Sequence[np.ndarray]) -> np.ndarray:
    """Lists of columns as one array, the shorter ones filled up with `NO_TERM`."""
    lengths = np.fromiter(map(len, lists), np.int64, len(lists))
    width = max(lengths.max(initial=0), 1)
    if width > LONGEST_LIST:
        raise InputError(
            f"A list has {width} terms, and the limit is {LONGEST_LIST}. "
            "If these are rows of a topic-term matrix, pass it through top_terms() first."
        )
    table = np.full((len(lists), width), NO_TERM, np.int64)
    if lengths.any():
        columns = np.concatenate([np.asarray(terms) for terms in lists if len(terms)])
        if columns.dtype.kind not in "iu" or columns.min() < NO_TERM:
            raise InputError(
                "Top terms must be column numbers. Take them from a topic-term matrix with top_terms(), "
                "or from words with columns_of()."
            )
        table[np.arange(width) < lengths[:, None]] = columns
    return table


def columns_of(word_lists: Iterable[Iterable[str]], vocabulary: Sequence[str]) -> np.ndarray:
    """Lists of words as lists of columns. Words outside `vocabulary` get the columns after its last."""
    columns = {word: column for column, word in enumerate(vocabulary)}
    unknown: dict[str, int] = {}

    def column(word: str) -> int:
        return columns[word] if word in columns else unknown.setdefault(word, len(vocabulary) + len(unknown))

    return padded([[column(word) for word in words] for words in word_lists])


def incidence(top: np.ndarray) -> sparse.csr_array:
    """(lists, terms): 1 where a padded list holds the term."""
    rows, places = np.nonzero(top != NO_TERM)
    return sparse.csr_array((np.ones(len(rows)), (rows, top[rows, places])), shape=(len(top), top.max(initial=0) + 1))


def mean_where(scores: np.ndarray, counted: np.ndarray, otherwise: float) -> np.ndarray:
    """For each row, the mean of the scores that are `counted`, or `otherwise` if none is."""
    axes = tuple(range(1, scores.ndim))
    n = counted.sum(axis=axes)
    return np.where(n > 0, np.where(counted, scores, 0).sum(axis=axes) / np.maximum(n, 1), otherwise)
