import textwrap

from tests.corpus.samples import bags, on_subjects
from topicgrove.corpus.pruning import prune
from topicgrove.corpus.settings import Pruning

DISCLAIMER = (
    "This message is confidential and intended solely for the addressee. If you have received it in error, "
    "notify the sender immediately and destroy every copy."
)


def test_a_disclaimer_on_every_text_is_left_out_however_it_is_wrapped(counted):
    texts = [*on_subjects(10), "comet"]
    signed = [f"{text} {textwrap.fill(DISCLAIMER, 30 + row)}" for row, text in enumerate(texts)]
    assert bags(counted(signed)) == bags(counted(texts))


def test_a_signature_on_a_few_texts_is_left_out_and_reported(counted):
    texts = on_subjects(50)
    corpus = counted([f"{text}\n--\n{DISCLAIMER}" if row % 10 == 0 else text for row, text in enumerate(texts)])
    assert bags(corpus) == bags(counted(texts))
    assert prune(corpus, Pruning()).dropped().filter(term="addressee")["documents", "reason"].rows() == [
        (20, "boilerplate")
    ]


def test_its_words_still_count_elsewhere(counted):
    corpus = counted([f"{text} {DISCLAIMER}" for text in [*on_subjects(5), "A confidential recipe."]])
    assert bags(corpus)[-1] == {"confidential": 1, "recipe": 1}


def test_a_canned_reply_keeps_its_words_so_that_it_has_a_home(counted):
    assert "addressee" in bags(counted(on_subjects(10) + [DISCLAIMER] * 20))[-1]


def test_copies_of_a_document_stay_whole(counted):
    texts = on_subjects(30)
    assert bags(counted(texts + [texts[0] + " zebra"] * 15))[-1] == bags(counted(texts))[0] | {"zebra": 1}


def test_boilerplate_can_be_kept(counted):
    corpus = counted([f"{text} {DISCLAIMER}" for text in on_subjects(5)], strip_boilerplate=False)
    assert "addressee" in bags(corpus)[0]
