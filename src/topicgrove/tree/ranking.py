"""The largest entries of each row of a matrix, found in one pass over it."""

import numpy as np

from topicgrove.jit import kernel


def top_terms(topic_term: np.ndarray, n: int) -> np.ndarray:
    """(topics, n): each topic's heaviest terms, heaviest first; of equals, the earlier. Pass `term_topic.T` freely."""
    if len(topic_term) > 1 and topic_term.flags.c_contiguous:  # a row is its own transpose, which spares the copy
        return np.vstack([top_terms(row[None], n) for row in topic_term])
    term_topic = np.ascontiguousarray(topic_term.T, np.float32).view()
    term_topic.flags.writeable = False
    n_terms, n_topics = term_topic.shape
    best = np.zeros((n_topics, min(n, n_terms)), np.int32)
    _keep_best(term_topic, best, np.full(best.shape, -np.inf, np.float32), np.full(n_topics, -np.inf, np.float32))
    return best


@kernel
def _keep_best(term_topic: np.ndarray, best: np.ndarray, weights: np.ndarray, lightest: np.ndarray) -> None:
    last = best.shape[1] - 1
    for term in range(term_topic.shape[0]):
        row = term_topic[term]
        for topic in range(len(row)):
            if row[topic] > lightest[topic]:
                place = last
                while place > 0 and weights[topic, place - 1] < row[topic]:
                    weights[topic, place] = weights[topic, place - 1]
                    best[topic, place] = best[topic, place - 1]
                    place -= 1
                weights[topic, place] = row[topic]
                best[topic, place] = term
                lightest[topic] = weights[topic, last]
