import random

import pytest

from tests.corpus.samples import SUBJECTS, bags, on_subjects, prose, queried
from topicgrove.corpus.pruning import prune
from topicgrove.corpus.settings import Pruning
from topicgrove.errors import InputError
from topicgrove.sources.document import Document

SUBJECT_WORDS = set(" ".join(SUBJECTS).split())


def kept(corpus, **pruning):
    return set(corpus.vocabulary.displays.gather(prune(corpus, Pruning(**pruning)).kept))


def test_what_is_dropped_is_listed_with_its_reason(counted):
    texts = [f"{text} Reports, {row}." for row, text in enumerate(on_subjects(10))]
    corpus = counted([texts[0] + " A zebra, x.", *texts[1:]], drop=["ovens"], strip_boilerplate=False)
    dropped = {term: rest for term, *rest in prune(corpus, Pruning()).dropped()["term", "documents", "reason"].rows()}
    assert dropped["the"] == [40, "function word"]
    assert dropped["reports"] == [40, "ubiquitous"]
    assert dropped["zebra"] == [1, "rare"]
    assert dropped["7"] == [1, "number"]
    assert dropped["x"] == [1, "single letter"]
    assert dropped["oven"] == [sum("oven" in text for text in texts), "drop list"]
    assert kept(corpus) == SUBJECT_WORDS - {"oven"}


def test_three_documents_keep_all_their_words(counted):
    corpus = counted(["The comet is in 3D.", "A comet and CO2.", "This comet, in C++ on X11."])
    assert kept(corpus) == {"comet", "3D", "CO2", "C++", "X11"}


def test_a_document_with_only_rare_words_keeps_one(counted):
    corpus = counted([*on_subjects(10), "A zebra and a walrus."])
    assert len(kept(corpus) & {"zebra", "walrus"}) == 1
    assert kept(corpus, min_documents=2) == SUBJECT_WORDS


def test_identical_short_answers_keep_their_words(counted):
    assert kept(counted(["work from home"] * 30 + ["n/a", ""] * 5)) == {"work", "home"}


def test_each_language_is_pruned_among_its_own_documents(counted):
    french = [text + " Le rapport." for text in prose(12, "fr", sentences=1)]
    corpus = counted(on_subjects(30) + french, strip_boilerplate=False)
    assert prune(corpus, Pruning()).dropped().filter(reason="ubiquitous")["term", "language"].rows() == [
        ("rapport", "fr")
    ]


def test_tags_are_pruned_too(counted):
    tags = [("all", f"group {row % 2}", f"own {row}") for row in range(20)]
    corpus = counted([Document("test", str(row), text, tags=tags[row]) for row, text in enumerate(on_subjects(5))])
    assert kept(corpus) - SUBJECT_WORDS == {"group 0", "group 1"}


def test_max_terms_keeps_the_most_widespread(counted):
    assert kept(counted(["comet, oven, piano", "comet, oven", "comet"]), max_terms=2) == {"comet", "oven"}


def test_planted_filler_is_found_and_subject_words_are_not(counted):
    rng, filler = random.Random(0), ["thing", "writes", "stuff", "guess"]
    texts = [text + "".join(f" The {word}." for word in filler if rng.random() < 0.4) for text in on_subjects(100)]
    corpus = counted(texts, strip_boilerplate=False)
    assert kept(corpus) == SUBJECT_WORDS
    assert kept(corpus, drop_filler=False) == SUBJECT_WORDS | set(filler)


def test_a_heading_that_favours_one_subject_is_no_filler(counted):
    rng, texts = random.Random(0), on_subjects(100)
    texts = [text + " The history." * (rng.random() < (0.25 if row < 100 else 0.02)) for row, text in enumerate(texts)]
    assert "history" in kept(counted(texts, strip_boilerplate=False))


def test_few_documents_are_too_little_evidence_against_a_word(counted):
    texts = [text + " The report." * (row % 5 > 0) for row, text in enumerate(on_subjects(4)[:15])]
    assert "report" in kept(counted(texts, strip_boilerplate=False))


def test_the_list_to_keep_overrides_every_rule(counted):
    texts = [text + " Reports." for text in on_subjects(10)]
    corpus = counted(
        [texts[0] + " A zebra, in C, in 1984, at will.", *texts[1:]], keep=["zebras", "C", "1984", "will", "report"]
    )
    assert {word.lower() for word in kept(corpus) - SUBJECT_WORDS} == {"zebra", "c", "1984", "will", "reports"}


def test_listed_phrases_are_kept_or_dropped_whole(counted):
    text = "We work from home for the Bank of England, by the river bank, on climate change."
    corpus = counted([text], keep=["work from home", "Bank of England"], drop=["climate change"])
    assert kept(corpus) == {"work from home", "Bank of England", "river", "bank"}
    assert queried(corpus, text) == bags(corpus)[0]


@pytest.mark.parametrize(
    ("texts", "pruning", "message"),
    [
        (["", "?!"], {}, "hold no words"),
        (["the of and", "it is"], {}, "dropped .function word: and, "),
        (["the comet", "an oven"], {"min_documents": 5}, "lower --min-documents"),
    ],
)
def test_when_nothing_is_left_the_message_says_why(counted, texts, pruning, message):
    with pytest.raises(InputError, match=message):
        prune(counted(texts), Pruning(**pruning))


@pytest.mark.parametrize(
    "limits", [{"min_documents": 0}, {"max_share": 50}, {"max_share": float("nan")}, {"max_terms": -1}]
)
def test_limits_out_of_range_are_refused(limits):
    with pytest.raises(InputError, match="Give a"):
        Pruning(**limits)
