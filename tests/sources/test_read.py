import bz2
import gzip
import io
import itertools
import json
import lzma
import subprocess
import sys
from dataclasses import asdict

import pytest

from topicgrove.errors import InputError
from topicgrove.shards.workers import Workers
from topicgrove.sources import limits
from topicgrove.sources.document import Document, Unreadable
from topicgrove.sources.options import ReadOptions
from topicgrove.sources.read import read, read_bytes

TABLE = b"id,text\na,rockets fly\nb,ships sail\n"


def pairs(documents):
    return [(document.id, document.text) for document in documents]


@pytest.mark.parametrize(("suffix", "pack"), [("gz", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress)])
def test_compressed_files_read_as_plain_ones(documents, suffix, pack):
    assert pairs(documents(f"A.CSV.{suffix}", pack(TABLE))) == [("a", "rockets fly"), ("b", "ships sail")]


def test_a_gz_file_that_the_browser_already_unpacked_is_read(documents):
    assert len(documents("a.csv.gz", TABLE)) == 2


def test_a_download_cut_short_is_refused(documents):
    whole = gzip.compress("".join(f'{{"text": "number {n}"}}\n' for n in range(5000)).encode())
    with pytest.raises(InputError, match=r"a\.jsonl\.gz: is damaged or cut short"):
        documents("a.jsonl.gz", whole[: len(whole) // 2])


def test_a_missing_file_is_refused_before_reading_with_the_likely_name(write):
    path = write("articles.csv", TABLE)
    with pytest.raises(InputError, match=r"artcles\.csv: no such file.*Did you mean .*articles\.csv"):
        read([path, path.with_name("artcles.csv")])


def test_files_of_one_name_get_distinct_sources_and_keep_the_same_ids(write):
    paths = [write(f"data/{month}/export.csv", TABLE) for month in ("may", "june")]
    keys = [(document.source, document.id) for document in read(paths)]
    assert keys == [(f"{month}/export.csv", id) for month in ("may", "june") for id in "ab"]


def test_a_file_given_twice_is_read_once(write):
    path = write("a.csv", TABLE)
    assert len(list(read([path, str(path)]))) == 2


def test_limit_stops_an_endless_source():
    endless = (f"text number {number}" for number in itertools.count())
    assert [document.id for document in read(endless, ReadOptions(limit=3))] == ["1", "2", "3"]


@pytest.mark.parametrize(
    "piped",
    [
        b"text\nrockets fly\nships sail\n",
        b'{"text": "rockets fly"}\n{"text": "ships sail"}\n',
        b'["rockets fly", "ships sail"]',
        b"rockets fly\nships sail\n",
        gzip.compress(TABLE),
    ],
)
def test_standard_input_is_recognised_by_its_content(monkeypatch, piped):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped)))
    assert [(d.source, d.text) for d in read("-")] == [("stdin", "rockets fly"), ("stdin", "ships sail")]


def test_a_text_file_is_one_document_unless_its_format_is_lines(documents):
    assert pairs(documents("a.txt", "one\r\ntwo\r\n")) == [("a.txt", "one\ntwo")]
    assert pairs(documents("a.txt", "one\n\ntwo\n", format="lines")) == [("1", "one"), ("2", ""), ("3", "two")]


def test_a_spreadsheet_saved_as_unicode_text_is_a_table(documents):
    assert pairs(documents("a.txt", "id\ttext\r\n7\tcafé\r\n".encode("utf-16"))) == [("7", "café")]


def test_tokenised_text_keeps_its_terms_as_they_are(documents):
    (document,) = documents("a.txt", "The C++ new_york C++", tokenised=True)
    assert document.terms == {"The": 1, "C++": 2, "new_york": 1}


def test_an_unreadable_file_stops_the_build_only_when_it_is_the_only_source(write):
    broken, good = write("broken.pdf", "no"), write("good.txt", "yes")
    assert [type(item) for item in read([broken, good])] == [Unreadable, Document]
    with pytest.raises(InputError, match=r"broken\.pdf: is damaged"):
        list(read(broken))


def test_one_and_two_processes_give_the_same_stream(write, pdf, zipped):
    for number in range(20):
        folder = write(f"all/{number:02}.pdf", pdf([[(50, f"Report on subject {number}")]] if number != 7 else [[]]))
    write("all/more.zip", zipped({"a.html": "<p>A page</p>", "b.txt": "A text"}))
    alone = list(read(folder.parent))
    assert len(alone) == 22
    assert list(read(folder.parent, workers=Workers(2))) == alone


def test_an_upload_is_read_from_memory_whatever_its_name(write):
    path = write("secret.csv", "id,text\n1,on disk\n")
    first, _ = read_bytes(str(path), TABLE)
    assert (first.source, first.text) == ("secret.csv", "rockets fly")


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.jsonl"])
def test_a_document_over_the_limit_is_refused(documents, monkeypatch, name):
    monkeypatch.setattr(limits, "DOCUMENT_SIZE", 1000)
    with pytest.raises(InputError, match="over the limit"):
        documents(f"{name}.gz", gzip.compress(json.dumps("word " * 300).encode()))


def test_a_stream_that_expands_without_end_is_refused(documents, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION", 10_000)
    with pytest.raises(InputError, match="unpacks to over 200 times"):
        documents("a.jsonl.bz2", bz2.compress(b"\n" * 1_000_000))


def test_a_column_named_for_sources_that_have_none_is_refused(write):
    with pytest.raises(InputError, match="no source has columns"):
        list(read(write("notes/a.txt", "text").parent, ReadOptions(date_column="year")))


def test_each_of_several_tables_uses_the_named_columns_that_it_has(write):
    paths = [write("a.csv", "memo,x\nrockets,1\n"), write("b.csv", "note,x\nships,2\n")]
    assert [d.text for d in read(paths, ReadOptions(text_columns=("memo", "note")))] == ["rockets", "ships"]
    with pytest.raises(InputError, match="has no column 'nte'"):
        list(read(paths, ReadOptions(text_columns=("memo", "note", "nte"))))


@pytest.mark.parametrize(
    ("option", "value"),
    [("limit", 0), ("format", "wordstar"), ("encoding", "klingon"), ("date_format", "dmy"), ("header_row", -1)],
)
def test_a_wrong_option_is_refused_under_its_flag(option, value):
    with pytest.raises(InputError, match="--" + option.replace("_", "-")):
        ReadOptions(**{option: value})


def test_options_come_back_from_json():
    options = ReadOptions(text_columns="body", limit=5)
    assert options.text_columns == ("body",)
    assert ReadOptions(**json.loads(json.dumps(asdict(options)))) == options


def test_reading_json_lines_imports_no_heavy_library(write):
    script = "import sys; from topicgrove.sources.read import read; list(read(sys.argv[1])); print(*sys.modules)"
    path = write("a.jsonl", '{"text": "a"}')
    modules = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True).stdout.split()
    assert "orjson" in modules
    assert not {"pandas", "polars", "pypdfium2", "docx"} & set(modules)


def test_the_heading_of_a_tokenised_file_is_counted(documents):
    assert documents("a.md", "# moon tide\n\nmoon", tokenised=True)[0].terms == {"moon": 2, "tide": 1}


@pytest.mark.parametrize("marked", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_overrules_the_encoding_that_is_named_for_other_files(documents, marked):
    (found,) = documents("a.csv", "id,text\n7,café\n".encode(marked), encoding="cp1252")
    assert (found.id, found.text) == ("7", "café")
