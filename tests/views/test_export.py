import csv

import pytest

import topicgrove as tg
from tests.articles import articles


def test_an_export_leaves_no_file_of_an_earlier_one_but_all_of_the_users(articles_grove, tmp_path):
    tg.export(articles_grove, tmp_path, "phi")
    (tmp_path / "notes.csv").write_text("mine")
    tg.export(tg.build(articles(24), levels=2), tmp_path)
    files = {"documents.csv", "topics.csv", "shares-level-1.csv", "map.html", "notes.csv"}
    assert {file.name for file in tmp_path.glob("[!.]*")} == files


def test_ids_stay_text_in_the_tables_of_shares_and_of_texts(tmp_path):
    rows = [row | {"id": f"={number}+1"} for number, row in enumerate(articles(24))]
    tg.export(tg.build(rows, levels=2), tmp_path, "texts")
    for name in ("shares-level-1.csv", "documents.csv"):
        with (tmp_path / name).open(encoding="utf-8-sig", newline="") as file:
            assert {row["id"] for row in csv.DictReader(file)} == {f"'{row['id']}" for row in rows}


def test_what_to_include_is_read_once_and_checked_whole(articles_grove, tmp_path):
    assert tmp_path / "psi.csv" in tg.export(articles_grove, tmp_path, iter(["psi"]))
    with pytest.raises(tg.InputError, match="Cannot export 'ph'"):
        tg.export(articles_grove, tmp_path, ["all", "ph"])
