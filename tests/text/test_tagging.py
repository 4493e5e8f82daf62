import sys
from importlib.util import find_spec

import pytest

from tests.corpus.samples import bags, documents, queried
from topicgrove.corpus.pruning import prune
from topicgrove.corpus.settings import Pruning
from topicgrove.errors import InputError
from topicgrove.shards.workers import Workers

MODEL = "en_core_web_sm"
needs_model = pytest.mark.skipif(not (find_spec("spacy") and find_spec(MODEL)), reason=f"needs spaCy and {MODEL}")
TEXTS = [
    "The meetings of the board ended slowly, and one meeting is long.",
    "She is meeting the teacher early. They don't meet NASA's C++ at https://example.org/page.",
]


@needs_model
def test_lemmas_follow_the_context(counted):
    corpus = counted(TEXTS, spacy=MODEL)
    first, second = bags(corpus)
    assert first["meeting"] == 2
    assert second == {"meet": 2, "teacher": 1, "early": 1, "NASA": 1, "C++": 1}
    assert queried(corpus, "the teachers") == {"teacher": 1}
    assert bags(corpus, corpus.recount(documents(TEXTS[1:]), Workers(1))) == [second]


@needs_model
def test_unwanted_parts_of_speech_are_dropped_unless_listed(counted):
    corpus = counted(TEXTS[:1], spacy=MODEL, parts_of_speech=["noun"], keep=["long"])
    pruned = prune(corpus, Pruning())
    assert set(corpus.vocabulary.displays.gather(pruned.kept)) == {"meeting", "board", "long"}
    assert set(pruned.dropped().filter(reason="part of speech")["term"]) == {"ended", "slowly"}


@needs_model
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"spacy": "xx_missing"}, "spacy download xx_missing"),
        ({"spacy": "blank:en"}, "no parts of speech"),
        ({"spacy": MODEL, "language": "fr"}, "is for 'en'"),
        ({"spacy": MODEL, "parts_of_speech": ["nouns"]}, "'nouns' is not a part of speech"),
    ],
)
def test_a_pipeline_that_cannot_serve_is_refused(counted, settings, message):
    with pytest.raises(InputError, match=message):
        counted(TEXTS, **settings)


def test_without_spacy_the_message_names_the_extra(counted, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(InputError, match=r"pip install .*\[spacy\]"):
        counted(TEXTS, spacy="any_pipeline")
