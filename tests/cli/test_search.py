import json

import pytest

import topicgrove
from tests.articles import articles

ROWS = {row["id"]: row for row in articles()}


@pytest.fixture
def found(command, articles_grove):
    def run(*arguments):
        outcome = command("search", articles_grove.path, *arguments, "--json")
        assert outcome.status == 0, outcome.err
        return json.loads(outcome.out)

    return run


def subjects(answer):
    return {ROWS[hit["id"]]["subject"] for hit in answer["documents"]}


def test_the_command_answers_as_python_does(found, articles_grove):
    expected = articles_grove.search("oven cakes", limit=3, offset=1, where={"year": "2018.."})
    assert found("oven", "cakes", "--limit", 3, "--offset", 1, "--where", "year=2018..") == expected.to_json()
    assert len(expected) == 3


def test_a_file_a_stored_document_and_a_topic_can_be_searched_by(found, articles_grove, tmp_path):
    (tmp_path / "note.md").write_text("# Sailing\n\nThe *yacht* lost its mast and rudder in the regatta.")
    assert subjects(found("--file", tmp_path / "note.md")) == {"sailing"}
    assert subjects(found("--related", "a001", "--limit", 5)) == {"biology"}
    assert found("--topic", "t1")["total"] == articles_grove.tree["t1"].documents


def test_words_may_follow_the_flags(found):
    assert found("--limit", 2, "oven") == found("oven", "--limit", 2)


def test_text_names_documents_and_regions(command, articles_grove):
    out = command("search", articles_grove.path, "oven xyzzy", "--limit", 1).out
    best = articles_grove.search("oven")[0]
    assert out.startswith(f" 1. {best.title}  [{best.id}]  {best.path}\n")
    assert "Not found: xyzzy\nLevel 1: " in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give one thing"),
        (["oven", "--related", "a001"], "Give one thing"),
        (["oven", "--where", "year>=2020"], "year=2019.."),
        (["oven", "--where", "year=2020", "--where", "year=2021"], "twice"),
        (["--file", "nowhere.pdf"], "no such file"),
    ],
)
def test_a_mistake_exits_with_its_remedy(command, articles_grove, arguments, message):
    outcome = command("search", articles_grove.path, *arguments)
    assert outcome.status == 2
    assert message in outcome.err


def test_control_characters_of_a_document_never_reach_the_terminal(command, tmp_path):
    rows = [*articles(60), {"id": "\x1b[2J", "title": "\x1b]0;x\x07", "text": "\x1b[31m wombat \x9b"}]
    topicgrove.build(rows, levels=2, output=tmp_path / "own.grove")
    out = command("search", tmp_path / "own.grove", "wombat", "\x1b[1m").out
    assert "wombat" in out
    assert not set(out) & set("\x1b\x07\x9b")
