import io
from datetime import date, datetime
from decimal import Decimal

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
    with pytest.raises(InputError, match="cannot be read as Parquet"):
        documents("b.parquet", saved.getvalue()[:-20])


def parquet(columns):
    saved = io.BytesIO()
    pl.DataFrame(columns).write_parquet(saved)
    return saved.getvalue()


def test_a_databases_decimal_and_binary_ids_stay_distinct(documents):
    def ids(column):
        return [document.id for document in documents("a.parquet", parquet({"id": column, "text": ["a", "b"]}))]

    assert ids([Decimal(10**20), Decimal(10**20 + 1)]) == ["100000000000000000000", "100000000000000000001"]
    assert ids([b"\xfe", b"\xff"]) == ["\\xfe", "\\xff"]


def test_embeddings_and_pictures_are_no_metadata(documents):
    columns = {"text": ["a"], "vector": [[0.5] * 384], "image": [{"bytes": bytes(999), "path": "a.png"}]}
    assert documents("a.parquet", parquet(columns))[0].metadata == {"image.path": "a.png"}


def test_a_table_that_spark_wrote_is_its_rows(write):
    write("a.parquet/_SUCCESS", "")
    folder = write("a.parquet/part-0.snappy.parquet", parquet({"text": ["rockets"]})).parent
    assert [document.text for document in read(folder)] == ["rockets"]


def test_batches_that_end_early_lose_no_row_silently(documents, monkeypatch):
    monkeypatch.setattr(pl.LazyFrame, "collect_batches", lambda frame, **_: [frame.head(2).collect()])
    with pytest.raises(InputError, match="row 3 is damaged"):
        documents("a.parquet", parquet({"text": ["a", "b", "c"]}))
