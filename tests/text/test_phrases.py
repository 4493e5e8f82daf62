import random

import numpy as np
import pytest

from tests.corpus.samples import NOUNS, bags, on_subjects, prose, queried
from topicgrove.text.phrases import ARTICLE, CONTENT, GAP, LINK, SKIP, PhraseTrie


def planted(phrases, language="en"):
    rng, nouns = random.Random(0), NOUNS[language].split()
    word = {"en": "and", "fr": "et", "ru": "и"}[language]
    texts = prose(120, language)
    return [f"{text} {rng.choice(nouns)} {word} {rng.choice(phrases)} {word} {rng.choice(nouns)}" for text in texts]


def phrases_of(corpus):
    terms = corpus.vocabulary.frame
    return set(terms.filter(terms["parts"].is_not_null())["display"])


@pytest.mark.parametrize(
    ("language", "phrases"),
    [
        ("en", ["Hong Kong", "operating system", "Lord of the Rings", "Edgar Allan Poe", "peer-reviewed journal"]),
        ("fr", ["trou noir", "pomme de terre", "longueur d'onde", "vitesse de la lumière", "États-Unis"]),
        ("ru", ["чёрная дыра", "министр иностранных дел", "Нью-Йорк"]),
    ],
)
def test_planted_phrases_are_found_and_shown_as_written(counted, language, phrases):
    assert phrases_of(counted(planted(phrases, language))) == set(phrases)


def test_a_russian_phrase_that_is_only_met_in_other_cases_is_shown_in_the_nominative(counted):
    corpus = counted(planted(["Нобелевскую премию", "кредитных карт", "министра иностранных дел"], "ru"))
    assert phrases_of(corpus) == {"Нобелевская премия", "кредитные карты", "министр иностранных дел"}


def test_a_rare_spelling_does_not_win_by_holding_more_lemmas(counted):
    assert phrases_of(counted(planted(["решение суда"] * 4 + ["решение суд"], "ru"))) == {"решение суда"}


def test_words_that_only_share_a_subject_make_no_phrase(counted):
    rng = random.Random(0)
    subjects = [[f"w{subject}x{word}" for word in range(15)] for subject in range(20)]
    assert not phrases_of(counted([" ".join(rng.choices(words, k=40)) for words in subjects for _ in range(30)]))


def test_a_phrase_stands_for_its_forms_but_does_not_cross_punctuation(counted):
    corpus = counted(planted(["black hole", "Hong Kong"]))
    assert queried(corpus, "Black holes, a black-hole") == {"black hole": 2}
    assert queried(corpus, "black. hole") == {"black": 1, "hole": 1}


def test_a_phrase_is_found_by_its_parts(counted):
    corpus = counted(planted(["Hong Kong"]))
    assert bags(corpus, corpus.counts.csr() @ corpus.vocabulary.phrase_parts)[0] == {"Hong": 1, "Kong": 1}


def test_one_sentence_that_is_quoted_makes_no_phrase(counted):
    texts = [text + " Then purple elephants arrived." * (row < 6) for row, text in enumerate(on_subjects(20))]
    assert not phrases_of(counted(texts))


def test_phrases_can_be_turned_off(counted):
    assert not phrases_of(counted(planted(["Hong Kong"]), phrases=False))


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        ([0, 1, GAP, 1, 2], [10, SKIP, GAP, 11, SKIP]),
        ([0, 1, 2], [0, 11, SKIP]),  # the stronger takes the shared word
        ([1, 2, 3], [12, SKIP, SKIP]),  # the longer wins
        ([0, 4, 5, 1], [10, SKIP, SKIP, SKIP]),  # through a link and its article
        ([0, 5, 1], [0, 5, 1]),  # but not through an article alone
    ],
)
def test_merging_follows_the_cases_worked_by_hand(terms, expected):
    parts = np.array([[0, 1, -1], [1, 2, -1], [1, 2, 3]])
    roles = np.array([CONTENT] * 4 + [LINK, ARTICLE], np.uint8)
    trie = PhraseTrie.of(parts, np.array([10, 11, 12]), np.array([0.5, 0.9, 0.6]), roles)
    terms = np.array(terms, np.int32)
    trie.merge(terms, roles)
    assert terms.tolist() == expected
