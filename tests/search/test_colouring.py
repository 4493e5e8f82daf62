import numpy as np

from topicgrove.search.colouring import word_topics
from topicgrove.tree.branches import Branches

# Topics 0 and 1 are at the top, 2 and 3 under 0. The last word is equally common in all.
BRANCHES = Branches(np.array([-1, -1, 0, 0]))
TOPIC_TERM = np.column_stack([0.8 * np.eye(4), np.full(4, 0.2)])
SHARES, SIZES = np.array([0.7, 0.3, 0.2, 0.2]), np.array([30.0, 10, 10, 10])


def test_a_subtopics_words_count_for_its_parent_and_a_common_word_for_none():
    # Topic 1 is three quarters of this collection, so its own word is hardly commoner in it than anywhere.
    assert word_topics(TOPIC_TERM, SHARES, np.array([30.0, 90, 10, 10]), BRANCHES, 1).tolist() == [0, -1, 0, 0, -1]


def test_a_topic_above_the_level_keeps_its_own_words():
    assert word_topics(TOPIC_TERM, SHARES, SIZES, BRANCHES, 2).tolist() == [0, 1, 2, 3, -1]
