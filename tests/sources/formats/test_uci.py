import pytest

from topicgrove.errors import InputError
from topicgrove.sources.read import read

COUNTS = "4\n3\n3\n1 1 2\n1 3 1\n3 2 5\n"
EXPECTED = [{"Moon": 2, "new_york": 1}, {}, {"the": 5}, {}]


@pytest.mark.parametrize(("counts", "vocabulary"), [("docword.a.txt", "vocab.a.txt"), ("a.uci", "a.uci.vocab")])
def test_counts_are_taken_as_they_are_alone_or_in_a_folder(write, zipped, counts, vocabulary):
    terms = write(vocabulary, "Moon\nthe\nnew_york\n")
    path = write(counts, COUNTS)
    assert [document.terms for document in read(path)] == EXPECTED
    assert [document.terms for document in read(path.parent)] == EXPECTED
    assert [document.terms for document in read([path, terms])] == EXPECTED
    packed = write("a.zip", zipped({counts: COUNTS, vocabulary: terms.read_text()}))
    assert [document.terms for document in read(packed)] == EXPECTED


@pytest.mark.parametrize("terms", ["moon @default_class\nsun\nspace @labels\n", "moon\t12\n\nspace\t@labels\n"])
def test_labels_and_further_columns_in_the_vocabulary_are_not_words(write, documents, terms):
    write("vocab.a.txt", terms)
    assert documents("docword.a.txt", COUNTS)[0].terms == {"moon": 2}


@pytest.mark.parametrize(
    ("counts", "message"),
    [(COUNTS + "4 9 1", "line 7: is not"), (COUNTS + "2 1 1", "line 7: is out of"), (COUNTS[:-6], "2 of the 3")],
)
def test_faults_are_named(write, documents, counts, message):
    write("vocab.a.txt", "a\nb\nc\n")
    with pytest.raises(InputError, match=message):
        documents("docword.a.txt", counts)


def test_a_missing_vocabulary_is_named(documents):
    with pytest.raises(InputError, match=r"Put vocab\.a\.txt beside it"):
        documents("docword.a.txt", COUNTS)
