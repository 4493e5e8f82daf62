import gzip

import numpy as np
import pandas as pd
import polars as pl
import pytest

from topicgrove.errors import InputError
from topicgrove.taxonomy.pair_lists import pairs_of

PAIRS = [("élan", "deer"), ("deer", "animal")]


@pytest.mark.parametrize(
    "content",
    [
        "élan\tdeer\ndeer\tanimal",
        "\ufeffchild,parent\r\nélan, deer\r\n\r\ndeer,animal\r\n",
        'Hypernym;Hyponym;note\n"deer";"élan";x\nanimal;deer;y',
        "élan  deer 3\ndeer animal 1\ndeer deer 1",
    ],
)
def test_files_as_people_save_them_give_the_same_pairs(tmp_path, content):
    (tmp_path / "pairs.csv").write_bytes(content.encode())
    (tmp_path / "pairs.gz").write_bytes(gzip.compress(content.encode()))
    assert pairs_of(tmp_path / "pairs.csv").rows() == pairs_of(str(tmp_path / "pairs.gz")).rows() == PAIRS


@pytest.mark.parametrize(
    "given",
    [
        iter(PAIRS),
        np.array(PAIRS),
        pd.DataFrame(PAIRS),
        pl.DataFrame(PAIRS, ["narrower", "broader"], orient="row")[:, ::-1],
    ],
)
def test_iterables_arrays_and_frames_give_the_same_pairs(given):
    assert pairs_of(given).rows() == PAIRS


@pytest.mark.parametrize("content", ["a\tb\nlonely", "a b\nsea lion mammal", "a,b\nc,d,-1"])
def test_a_bad_line_is_named(tmp_path, content):
    (tmp_path / "pairs.txt").write_text(content)
    with pytest.raises(InputError, match="line 2"):
        pairs_of(tmp_path / "pairs.txt")


@pytest.mark.parametrize("given", [[], [("a", "a")], ["ab"], [("a", None)], [("a", "b", "c")], 7])
def test_what_is_not_pairs_is_refused(given):
    with pytest.raises(InputError):
        pairs_of(given)
