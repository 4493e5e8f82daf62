import numpy as np
import pytest
from gensim.models import KeyedVectors

from topicgrove.errors import InputError
from topicgrove.quality.vector_files import read_vectors

WORDS = {"Bill": [1, 0], "bill": [0, 1], "Élève": [2, -2], "New_York": [5, 5], "black": [1, 3], "hole": [3, 1]}
ASKED = {"bill": [0, 1], "BILL": [1, 0], "élève": [2, -2], "New York": [5, 5], "black hole": [2, 2], "none": [0, 0]}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("words.txt", {}),
        ("words.bin", {"binary": True}),
        ("words.bin.gz", {"binary": True}),
        ("glove.txt", {"write_header": False}),
    ],
)
def test_files_that_gensim_writes_are_read(tmp_path, name, options):
    saved = KeyedVectors(2)
    saved.add_vectors(list(WORDS), np.array(list(WORDS.values()), np.float32))
    saved.save_word2vec_format(str(tmp_path / name), **options)
    assert read_vectors(tmp_path / name, list(ASKED)).tolist() == list(ASKED.values())


def test_marks_line_ends_and_words_with_spaces_change_nothing(tmp_path):
    (tmp_path / "v.txt").write_bytes("\ufeffat 1 2 \r\n\r\nto name@host 7 7\r\nto 3 4e-1 \r\n".encode())
    assert read_vectors(tmp_path / "v.txt", ["at", "to"]) == pytest.approx(np.array([[1, 2], [3, 0.4]]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no such file"),
        (b"", "does not begin"),
        (b"id,text\n1,hello\n", "does not begin"),
        (b"dog 1 2 3\ncat 1 2\n", "line 2 is not a word and 3 numbers"),
        (b"2 2\ncat " + bytes(8) + b"dog " + bytes(3), "breaks off at word 2"),
        (b"chat 1 2\n", "none of the topics' words"),
    ],
)
def test_a_wrong_file_is_named(tmp_path, content, message):
    if content is not None:
        (tmp_path / "v").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path / "v", ["cat"])
