import json

import pandas as pd
import pytest

from topicgrove.errors import InputError

RECORDS = [{"id": 7, "text": "the café is open today"}, {"id": "007", "text": "the ships sail at dawn"}]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    "saved",
    [
        LINES,
        LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=1).encode("utf-16"),
        json.dumps({"title": "Export", "result": {"items": RECORDS}}, indent=1),
        json.dumps({"7": RECORDS[0]["text"], "007": RECORDS[1]["text"]}, indent=1),
        *(pd.DataFrame(RECORDS).to_json(orient=layout, indent=1) for layout in ("columns", "split", "index", "table")),
    ],
)
def test_records_are_found_in_any_usual_layout(documents, name, saved):
    assert [(d.id, d.text) for d in documents(name, saved)] == [("7", RECORDS[0]["text"]), ("007", RECORDS[1]["text"])]


def test_nested_values_become_flat_columns(documents):
    (found,) = documents("a.jsonl", '{"text": "a", "user": {"name": "x", "age": 3}, "seen": ["b", "c"], "zip": "12"}')
    assert found.metadata == {"user.name": "x", "user.age": 3, "seen": "b; c", "zip": "12"}


def test_what_python_writes_beyond_the_standard_is_read(documents):
    (found,) = documents("a.jsonl", json.dumps({"text": "cut \ud83d", "score": float("nan")}))
    assert (found.text, found.metadata) == ("cut \ufffd", {"score": None})


def test_a_column_of_mixed_values_is_all_text(documents):
    found = documents("a.jsonl", '{"text": "a", "n": 1}\n{"text": "b", "n": "many"}')
    assert [document.metadata["n"] for document in found] == ["1", "many"]


def test_a_list_in_the_text_column_is_tokens_or_paragraphs(documents):
    tokens, paragraphs = documents("a.jsonl", '{"text": ["a", "b", "a"]}\n{"text": ["a b c d", "e f g h"]}')
    assert tokens.terms == {"a": 2, "b": 1}
    assert (paragraphs.text, paragraphs.terms) == ("a b c d\n\ne f g h", None)


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_a_broken_line_is_named(documents, name):
    with pytest.raises(InputError, match=f"{name}, line 4: is not valid JSON"):
        documents(name, LINES + '\n{"id": 9, "text": "cut\n' + LINES)


@pytest.mark.parametrize("depth", [300, 100_000])
def test_values_nested_past_the_limit_are_refused(documents, depth):
    with pytest.raises(InputError, match="nested over 200"):
        documents("a.jsonl", LINES + '{"text": "a", "x": ' + "[" * depth + "]" * depth + "}")


def test_a_single_record_is_not_mistaken_for_its_list_of_authors(documents):
    saved = json.dumps({"content": "the ships sail at dawn", "authors": [{"name": "A B"}, {"name": "C D"}]})
    assert [document.text for document in documents("a.json", saved)] == ["the ships sail at dawn"]


def test_a_very_long_number_is_an_exact_id(documents):
    assert documents("a.jsonl", '{"id": 123456789012345678901234, "text": "a"}')[0].id == "123456789012345678901234"
