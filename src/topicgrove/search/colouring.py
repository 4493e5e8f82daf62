"""Which topic each word of a document comes from."""

from collections.abc import Iterator, Sequence

import numpy as np

from topicgrove.corpus.vocabulary import Vocabulary
from topicgrove.search.words import Glossary, Located
from topicgrove.tree.branches import Branches

# A word is coloured if one topic accounts for this much of it, and uses it this many times as often as the collection.
LEAST_PART = 0.5
LEAST_LIFT = 1.5


def located_terms(
    texts: Sequence[str], languages: np.ndarray, glossary: Glossary, vocabulary: Vocabulary
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each text, the spans of its words and phrases, and their terms."""
    located = Located.of(texts)
    terms = glossary.known(located.words["word"])[np.repeat(languages, np.diff(located.bounds)), located.forms]
    first, last = vocabulary.trie.merge(terms, vocabulary.roles).T
    spans = located.spans.copy()
    spans[first, 1] = spans[last, 1]
    for start, stop in zip(located.bounds, located.bounds[1:], strict=False):
        found = start + np.flatnonzero(terms[start:stop] >= 0)
        yield spans[found], terms[found]


def own_parts(shares: np.ndarray, branches: Branches) -> np.ndarray:
    """What each topic holds itself, without its subtopics."""
    below = np.bincount(branches.parents + 1, shares, len(shares) + 1)[1:]
    return np.where(shares - below > 1e-4 * shares, shares - below, 0)


def word_topics(
    topic_term: np.ndarray, shares: np.ndarray, sizes: np.ndarray, branches: Branches, level: int
) -> np.ndarray:
    """(terms,): the topic of the level with the largest p(t | d, w) ∝ φ_wt θ_td, subtopics included; or -1.

    `sizes` are the topics' sizes in the whole collection. A topic above the level keeps the words that it holds itself.
    """
    own, above = own_parts(shares, branches), branches.levels < level
    joint = own[:, None] * topic_term
    under = np.where(above[:, None], joint, (branches.levels == level)[:, None] * (branches.lineage @ joint))
    best, part = under.argmax(axis=0), under.max(axis=0)
    own_sizes = own_parts(sizes, branches)
    usual = own_sizes @ topic_term / own_sizes.sum()
    clear = (part > LEAST_PART * joint.sum(axis=0)) & (part >= LEAST_LIFT * usual * np.where(above, own, shares)[best])
    return np.where(clear, best, -1)
