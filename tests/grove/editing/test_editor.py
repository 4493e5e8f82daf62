import json
import subprocess
import sys

import numpy as np
import pytest

import topicgrove as tg
from tests.articles import SUBJECTS, articles, read_csv
from tests.groves import check_agreement, copy_of, paths, topic_about
from topicgrove.views.map.data import map_data

ROWS = articles()


@pytest.fixture
def grove(articles_grove, tmp_path):
    return copy_of(articles_grove, tmp_path)


def leaf(grove, word):
    return topic_about(grove, word, 2).id


def top(grove, word):
    return topic_about(grove, word, 1).id


def subjects(grove, topic):
    rows = grove.documents.filter(grove.documents["path"].str.split("/").list.contains(topic))
    return dict(rows.group_by("subject").len().iter_rows())


def check_place_agrees(grove):
    assert grove.place(ROWS)["path"].to_list() == grove.documents["path"][:360].to_list()
    assert grove.shares(ROWS[:20]).drop("source").equals(grove.shares()[:20].drop("source"))
    check_agreement(grove)


def test_a_new_name_is_in_search_map_and_exports(grove, tmp_path, command):
    id = leaf(grove, "comet")
    assert command("edit", grove.path, "rename", id, "  The  sky ").status == 0
    grove = tg.open(grove.path)
    assert grove.tree["the sky"].id == id
    assert "The sky" in [topic.name for topic in grove.search("comet").topics]
    assert "The sky" in json.dumps(map_data(grove))
    tg.export(grove, tmp_path / "out")
    assert {row["id"]: row["name"] for row in read_csv(tmp_path / "out" / "topics.csv")}[id] == "The sky"


def test_merged_topics_add_up(grove, articles_grove, tmp_path):
    wine, tennis, sport = leaf(grove, "grape"), leaf(grove, "racket"), top(grove, "racket")
    grove.edit.rename(grove.tree[tennis], "Tennis")
    grove.edit.merge(wine, "Tennis")
    assert subjects(grove, wine) == {"wine": 30, "tennis": 30}
    assert subjects(grove, sport) == {"football": 30, "sailing": 30}
    assert {"grape", "racket"} <= grove.tree[wine].words.keys()
    assert "racket" not in grove.tree[sport].top_words(20)
    assert grove.tree[wine].name == "Tennis"
    before = articles_grove.shares()
    np.testing.assert_allclose(grove.shares()[wine], before[wine] + before[tennis], atol=1e-5)
    assert grove.search("racket").topics[0].id == top(grove, "grape")
    check_place_agrees(grove)
    tg.export(grove, tmp_path / "out")
    assert {row["id"]: row["path"] for row in read_csv(tmp_path / "out" / "documents.csv")} == paths(grove)
    assert tennis not in json.dumps([topic["id"] for topic in map_data(grove)["topics"]]).split('"')
    assert len(grove.score().topics) == 15
    assert wine in {topic for *_, topic in grove.colouring("a004", level=2)}


def test_a_leaf_splits_by_its_documents_and_a_parent_by_its_children(grove):
    wine, fish, food = leaf(grove, "grape"), leaf(grove, "salmon"), top(grove, "grape")
    grove.edit.merge(wine, fish)
    grove.edit.split(wine)
    assert sorted([*subjects(grove, wine).items(), *subjects(grove, "t17").items()]) == [("fish", 30), ("wine", 30)]
    assert {leaf(grove, "grape"), leaf(grove, "salmon")} == {wine, "t17"}
    assert "salmon" not in grove.tree[leaf(grove, "grape")].top_words(15)
    assert grove.tree["t17"].parent == food
    grove.edit.merge(food, top(grove, "violin"))
    grove.edit.split(food)
    desks = [set(subjects(grove, id)) for id in (food, "t18")]
    assert sorted(map(sorted, desks)) == [["baking", "fish", "wine"], ["jazz", "opera", "orchestra"]]
    check_place_agrees(grove)
    grove.edit.undo()
    assert list(grove.edit.split(food).children) == ["t19"]


def test_a_sibling_from_a_split_can_take_in_its_children_and_be_split_itself(grove):
    grove.edit.merge(top(grove, "grape"), top(grove, "violin"))
    grove.edit.split(top(grove, "grape"))
    grove.edit.merge("t17", *grove.tree.children(grove.tree["t17"]))
    grove.edit.split("t17", 3)
    assert [list(subjects(grove, id).values()) for id in ("t17", "t18", "t19")] == [[30]] * 3
    check_place_agrees(grove)


def test_an_edit_words_only_its_own_topics_anew_and_a_sample_is_enough(grove, articles_grove, monkeypatch):
    monkeypatch.setattr("topicgrove.grove.describing.HEARD", 40)
    monkeypatch.setattr("topicgrove.grove.describing.FEWEST_HEARD", 12)
    wine, fish = leaf(grove, "grape"), leaf(grove, "salmon")
    grove.edit.merge(wine, fish)
    grove.edit.split(wine)
    for topic in grove.tree:
        if topic.id in articles_grove.tree.positions:
            assert topic.wordings == articles_grove.tree[topic.id].wordings or topic.id == wine
        if topic.id in (wine, "t17"):
            (subject,) = subjects(grove, topic.id)
            assert topic.name.lower().replace(",", "").split()[0] in SUBJECTS["food"][subject]
            assert grove.documents["subject"].gather(topic.telling).to_list() == [subject] * 10
    assert len(grove.topic_table.blends.words) <= 2
    names = grove.tree[wine].name, grove.tree["t17"].name
    grove.edit.merge(top(grove, "comet"), top(grove, "racket"), top(grove, "violin"))
    assert (grove.tree[wine].name, grove.tree["t17"].name) == names


def test_a_small_edit_keeps_the_name_of_a_large_one_even_if_that_was_the_fitted_name(grove):
    wine = grove.tree[leaf(grove, "grape")]
    grove.edit.merge(wine, leaf(grove, "salmon"), leaf(grove, "racket"))
    assert grove.tree[wine].name != wine.name
    with grove.changing() as draft:
        edited = draft.grove.noted("edited")
        next(own for own in edited["topics"] if own["id"] == wine.id)["name"] = wine.name
        draft.note(edited=edited)
    grove.edit.refile("a000", wine)
    assert grove.tree[wine].name == wine.name


def test_a_new_name_and_its_undoing_load_no_heavy_library(grove):
    code = (
        "import sys; from topicgrove.cli import main; "
        "main(['edit', sys.argv[1], 'rename', 't1', 'X']); main(['edit', sys.argv[1], 'undo']); "
        "print(sorted({'scipy', 'polars', 'numba', 'sklearn'} & sys.modules.keys()))"
    )
    lines = subprocess.check_output([sys.executable, "-c", code, grove.path], text=True).splitlines()
    assert (lines[0], lines[-1]) == ("Done: rename t1 to X.", "[]")


def test_a_topic_moves_with_its_documents(grove):
    jazz, sport, science = leaf(grove, "saxophone"), top(grove, "racket"), top(grove, "comet")
    grove.edit.move(jazz)
    grove.edit.move(sport, science)
    assert (grove.tree[jazz].level, grove.tree[science].documents, grove.tree.level_sizes) == (1, 180, [4, 9, 3])
    check_place_agrees(grove)


def test_hidden_documents_stay_searchable(grove):
    jazz, music, sport = leaf(grove, "saxophone"), top(grove, "saxophone"), top(grove, "racket")
    grove.edit.hide(jazz)
    grove.edit.hide(sport)
    assert {hit.path for hit in grove.search("saxophone")} == {music}
    assert {hit.path for hit in grove.search("racket")} == {""}
    assert grove.tree.level_sizes == [3, 8]
    assert "Hidden topics hold 90 documents" in str(grove.summary)
    check_place_agrees(grove)


def test_a_refiled_document_lives_where_it_was_put(grove):
    jazz = leaf(grove, "saxophone")
    grove.edit.refile("a000", jazz)
    assert subjects(grove, jazz) == {"jazz": 30, "astronomy": 1}
    assert grove.shares()[jazz][0] > 0.9
    check_agreement(grove)


def test_undo_goes_back_to_the_very_start(grove, articles_grove, command):
    for edit in (["merge", "t5", "t6"], ["split", "t5", "3"], ["move", "t7", "top"], ["hide", "t8"]):
        assert command("edit", grove.path, *edit).status == 0
    assert command("edit", grove.path, "refile", "a001", "t9").status == 0
    assert command("edit", grove.path, "log").out.splitlines()[:2] == [
        "1. merge t6 into t5",
        "2. split t17, t18 off t5",
    ]
    assert [command("edit", grove.path, "undo").status for _ in range(6)] == [0] * 5 + [2]
    grove = tg.open(grove.path)
    assert grove.tree == articles_grove.tree
    assert grove.shares().equals(articles_grove.shares())


def test_edits_survive_additions_and_can_still_be_undone(grove):
    wine, fish, jazz, opera = (leaf(grove, word) for word in ("grape", "salmon", "saxophone", "soprano"))
    grove.edit.refile("a000", opera)
    grove.edit.merge(wine, fish)
    grove.edit.split(wine)
    grove.edit.merge(jazz, opera)
    grove.edit.rename(jazz, "Night out")
    grove.edit.move(jazz)
    rows = [row | {"id": f"n{row['id']}"} for row in articles(60, 1)]
    for some, each in ((rows[:12], 31), (rows[12:], 35)):
        changes = grove.add(some)
        assert subjects(grove, jazz) == {"jazz": each, "opera": each, "astronomy": 1}
        assert list(subjects(grove, "t17").values()) == [each]
        assert (grove.tree[jazz].name, grove.tree[jazz].parent, changes.lapsed) == ("Night out", None, [])
        check_agreement(grove)
    assert changes.rounds
    for _ in range(3):
        grove.edit.undo()
    assert subjects(grove, jazz) == {"jazz": 35}


def test_documents_of_several_passages_are_edited_whole():
    rows = [{"id": row["id"], "text": f"{row['text']}\f{row['text']}"} for row in ROWS[:120]]
    grove = tg.build(rows, levels=4, split="page")
    grove.edit.split("t1", 3)
    assert grove.place(rows)["path"].equals(grove.documents["path"])
    grove.edit.refile("a000", "t6")
    assert grove.passages.filter(id="a000")["path"].to_list() == ["t6", "t6"]
    check_agreement(grove)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (["rename", "t99", "X"], "no topic 't99'"),
        (["rename", "t1", " "], "1 to 200 characters"),
        (["merge", "t1", "1"], "at least one other"),
        (["move", "t1", "t5"], "cannot go under itself"),
        (["move", "t1", "top"], "already at the top"),
        (["split", "t1", "4"], "has 3 subtopics"),
        (["split", "t5", "1"], "2 to 20 parts"),
        (["refile", "nobody", "t1"], "no document"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(grove, command, edit, message):
    outcome = command("edit", grove.path, *edit)
    assert outcome.status == 2
    assert message in outcome.err
    assert grove.snapshot.is_current(grove.path)
