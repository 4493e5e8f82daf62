import csv
import json
from dataclasses import replace

import pytest

import topicgrove as tg
from tests.quality.articles import articles, subject_of
from topicgrove.cli import main
from topicgrove.tree.topic_tree import TopicTree

VOTE = "related (yes or no)"


@pytest.fixture(scope="module")
def grove():
    return tg.build(articles(), levels=(3, 6), language="en")


@pytest.fixture
def score(grove, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*flags, status=0):
        assert main(["score", str(grove.path), *flags]) == status
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out) if "--json" in flags else printed.out

    return run


def read(name):
    with open(name, encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
        return list(csv.DictReader(file))


def write(name, rows, encoding="utf-8", **dialect):
    with open(name, "w", encoding=encoding, newline="") as file:  # noqa: PTH123
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)


@pytest.fixture
def sheet(score):
    """Filled in by someone who knows the planted subjects."""
    score("--write-sheet", "sheet.csv")
    rows = read("sheet.csv")
    for row in rows:
        first, second = (subject_of(row[column].split(", ")) for column in ("first topic", "second topic"))
        row[VOTE] = "yes" if first == second else "no"
    return rows


def test_the_text_gives_the_values_of_the_json(score):
    flags = "--label-column", "desk", "--refits", "2", "--held-out"
    lines, report = [line.split() for line in score(*flags).splitlines()], score(*flags, "--json")
    npmi = [*(level["npmi"] for level in report["levels"]), report["overall"]["npmi"]]
    assert ["NPMI", *(f"{value:.3f}" for value in npmi)] in lines
    assert ["Perplexity", *(f"{value:.0f}" for value in report["held_out"]["perplexity"])] in lines
    assert ["Tree", "F1", f"{report['labels']['tree_f1']:.3f}"] in lines


def test_other_documents_are_read_with_the_reading_flags(score):
    articles(30, seed=1).write_csv("more.csv")
    report = score("--reference", "more.csv", "--held-out", "more.csv", "--limit", "24", "--window", "5", "--json")
    assert (report["basis"]["documents"], report["basis"]["window"], report["held_out"]["documents"]) == (24, 5, 24)


def test_true_votes_give_every_measure_a_perfect_auc(score, sheet):
    write("votes.csv", sheet)
    votes = score("--votes", "votes.csv", "--json")["votes"]
    assert votes["auc"] == {"embed_sim": 1, "cooc_sim": 1, "hellinger_sim": 1, "kl_sim": 1}
    assert "18 votes on 18 pairs, of which 6 are good" in score("--votes", "votes.csv", "./votes.csv")


def test_a_sheet_is_read_as_people_save_it(score, sheet):
    write("plain.csv", sheet)
    typed = {"yes": " Oui ", "no": "N."}
    messy = [{**row, VOTE: typed[row[VOTE]], "notes": "pas sûr; à revoir, peut-être"} for row in reversed(sheet)]
    write("messy.csv", messy, "utf-16", delimiter=";")
    assert score("--votes", "messy.csv", "--json")["votes"] == score("--votes", "plain.csv", "--json")["votes"]


def test_judges_may_have_a_file_or_a_column_each(score, sheet):
    write("one.csv", [{**row, "second judge": row[VOTE], "third judge": "?"} for row in sheet])
    write("other.csv", [{**row, VOTE: "no" if row[VOTE] == "no" else ""} for row in sheet])
    edges = score("--votes", "one.csv", "other.csv", "--json")["votes"]["edges"]
    assert {(edge["votes"], edge["related"]) for edge in edges} == {(2, 2), (3, 0)}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({VOTE: "perhaps"}, "votes.csv, line 2: 'perhaps' under"),
        ({VOTE: ""}, "no votes in votes.csv"),
        ({VOTE: "yes"}, "both good and bad"),
        ({"pair": "t1-t4-000000"}, "not of this grove's topics"),
        ({"pair": "t1-t99-000000"}, "not of this grove's topics"),
    ],
)
def test_a_faulty_sheet_is_named(score, sheet, change, message):
    write("votes.csv", [row | change for row in sheet])
    assert message in score("--votes", "votes.csv", status=2)


def test_another_table_is_not_taken_for_a_sheet(score):
    articles(6).write_csv("articles.csv")
    assert "no column `pair`" in score("--votes", "articles.csv", status=2)


def test_a_sheet_never_replaces_a_file(score, sheet):
    write("sheet.csv", sheet)
    assert "may hold votes" in score("--write-sheet", "sheet.csv", status=2)
    assert read("sheet.csv") == sheet


def test_a_word_that_looks_like_a_formula_stays_text(score, grove, monkeypatch):
    tree = TopicTree(tuple(replace(topic, words={"=1+1": 1.0}) for topic in grove.tree))
    monkeypatch.setattr(tg.Grove, "tree", tree)
    assert score("--write-sheet", "sheet.csv", "--sheet-size", "4", "--json")["pairs"] == 4
    assert {row["first topic"] for row in read("sheet.csv")} == {"'=1+1"}
