import io
from datetime import date, datetime

import pandas as pd
import polars as pl
import pytest

from topicgrove.errors import InputError
from topicgrove.sources.read import read

COLUMNS = {"id": [7, 8], "Text": ["rockets", None], "date": [datetime(2024, 3, 15), None], "score": [None, 1.5]}
EXPECTED = [
    ("7", "rockets", date(2024, 3, 15), {"date": "2024-03-15", "score": None}),
    ("8", "", None, {"date": None, "score": 1.5}),
]


def summary(documents):
    return [(document.id, document.text, document.date, document.metadata) for document in documents]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS).convert_dtypes(),
        pd.DataFrame(COLUMNS).set_index("id"),
        pd.DataFrame(COLUMNS, index=["7", "8"]).drop(columns="id"),
        pl.DataFrame(COLUMNS),
        pl.LazyFrame(COLUMNS),
    ],
)
def test_frames_give_plain_values(frame):
    assert repr(summary(read(frame))) == repr(EXPECTED)


@pytest.mark.parametrize("series", [pd.Series(["a.txt", None], name="x"), pl.Series(["a.txt", None])])
def test_a_series_is_always_texts(series):
    assert [document.text for document in read(series)] == ["a.txt", ""]


def test_parquet_reads_as_its_frame_does(documents, zipped):
    saved = io.BytesIO()
    pl.DataFrame(COLUMNS).write_parquet(saved)
    assert summary(documents("a [1].parquet", saved.getvalue())) == EXPECTED
    assert documents("a.zip", zipped({"a.parquet": saved.getvalue()}))[0].text == "rockets"
    with pytest.raises(InputError, match="not a whole Parquet file"):
        documents("b.parquet", saved.getvalue()[:-20])
