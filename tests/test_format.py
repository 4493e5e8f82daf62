"""A grove that was saved earlier, on another machine, works today. What it should hold follows from its sources."""

import re
import shutil
from pathlib import Path

import pytest

import topicgrove as tg
from tests.articles import SUBJECTS, articles
from tests.groves import check_agreement, everything_in, paths
from tests.sample_grove import ARTICLES, NOTES, STORIES, make, make_joined
from tests.translations import Dictionary

SAMPLE = Path(__file__).with_name("format-1.grove")
JOINED = Path(__file__).with_name("format-1-joined.grove")
SKY = "The night sky ★"
ABOUT_THE_SKY = "The astronomer saw a comet, a nebula and an eclipse through the telescope."


@pytest.fixture(scope="module")
def grove():
    return tg.open(SAMPLE, threads=1)


@pytest.fixture
def copy(tmp_path):
    return tg.open(shutil.copytree(SAMPLE, tmp_path / "copy.grove"), threads=1)


def ids_about(*subjects):
    return {row["id"] for row in ARTICLES if row["subject"] in subjects}


def neighbours_of(grove, subject):
    """The articles that have the same home as the subject's first."""
    homes = paths(grove)
    return {row["id"] for row in ARTICLES if homes[row["id"]] == homes[min(ids_about(subject))]}


@pytest.mark.parametrize("sample", [SAMPLE, JOINED])
def test_its_bytes_are_those_that_were_written_and_name_no_folder_of_the_machine(sample):
    snapshot = tg.open(sample).snapshot
    for segment in snapshot.segments.values():
        segment.check()
    assert len(snapshot.part("documents")) == 2
    assert re.findall(rb"""["'](?:/|[a-z]:\\\\)\w{3,}[/\\]+\w""", everything_in(sample)) == []


def test_documents_keep_their_texts_and_columns(grove):
    columns = "id", "title", "year", "desk"
    assert grove.summary.sources == {"articles.csv": len(ARTICLES), "texts": len(NOTES)}
    given = ARTICLES + [note | {"title": ""} for note in NOTES]
    assert grove.documents.select(columns).rows() == [tuple(map(row.get, columns)) for row in given]
    assert [grove.text(row["id"]) for row in ARTICLES + NOTES] == [row["text"] for row in ARTICLES + NOTES]
    assert grove.document("a000").date.year == ARTICLES[0]["year"]


def test_topics_are_the_planted_ones_as_they_were_edited(grove):
    check_agreement(grove)
    assert grove.tree.level_sizes == [4, 11]
    assert neighbours_of(grove, "tennis") == ids_about("tennis")
    assert neighbours_of(grove, "baking") == ids_about("baking", "wine")
    assert set(grove.tree[SKY].top_words(5)) < set(SUBJECTS["science"]["astronomy"].split())
    assert [type(edit).__name__ for edit in grove.edits] == ["Merge", "Rename"]


def test_search_finds_what_the_texts_hold(grove):
    holding = {row["id"] for row in ARTICLES + NOTES if "comet" in f"{row.get('title')} {row['text']}".lower()}
    assert {hit.id for hit in grove.search("comets", limit=100)} == holding
    assert [hit.id for hit in grove.search("cafe")] == ["n3"]
    assert {hit.id for hit in grove.related("a004", limit=3)} < ids_about(ARTICLES[4]["subject"])


def test_the_model_places_new_and_stored_texts(grove):
    assert grove.place([ABOUT_THE_SKY])["home"].to_list() == [SKY]
    assert grove.place(ARTICLES)["path"].to_list() == [paths(grove)[row["id"]] for row in ARTICLES]


def test_the_taxonomy_has_its_pairs_evidence_and_points(grove):
    pair = grove.taxonomy.isa("violin").row(0, named=True)
    assert (pair["broader"], pair["evidence"][0]["id"]) == ("instrument", "n1")
    assert "violin" in grove.taxonomy.space.terms


def test_it_can_be_scored_and_exported(grove, tmp_path):
    assert grove.score(label_column="desk").labels.ami[0] == pytest.approx(1)
    assert {"map.html", "topics.csv", "phi.npy"} < {file.name for file in tg.export(grove, tmp_path, include="all")}


def test_a_copy_takes_a_document_gives_one_up_and_undoes_its_edits(copy):
    copy.add([{"id": "n4", "text": f"{ABOUT_THE_SKY} So did a quokka."}])
    copy.remove("n3")
    assert [(hit.id, copy.tree[hit.path].name) for hit in copy.search("quokka cafe")] == [("n4", SKY)]
    copy.edit.undo()
    copy.edit.undo()
    assert neighbours_of(copy, "baking") == ids_about("baking")
    check_agreement(copy)


def test_a_copy_keeps_its_edits_when_it_is_fitted_again(copy):
    copy.add([row | {"id": f"b{row['id']}"} for row in articles(24, seed=1)])
    assert copy.noted("growth")["fitted"] == len(ARTICLES) + len(NOTES) + 24
    assert copy.place([ABOUT_THE_SKY])["home"].to_list() == [SKY]
    check_agreement(copy)


def test_joined_languages_share_topics_and_are_searched_across():
    grove = tg.open(JOINED, threads=1, encoder=Dictionary())
    check_agreement(grove)
    assert (sorted(grove.summary.joined), len(grove.passages)) == (["en", "fr"], 2 * len(STORIES))
    assert len(set(grove.documents.select("subject", "path").rows())) == len(grove.tree) == 4
    assert grove.related("s16-en", language="fr")[0].id == "s16-fr"
    assert grove.place(STORIES, text_column="text")["path"].equals(grove.documents["path"])
    assert grove.place(["A spaceship."])["path"][0] in grove.documents.filter(subject="astronomy")["path"]


def test_a_joined_copy_takes_a_document_and_gives_one_up(tmp_path):
    copy = tg.open(shutil.copytree(JOINED, tmp_path / "copy.grove"), threads=1, encoder=Dictionary())
    copy.add([{"id": "new", "text": "Le marin et le bateau sont dans la vague."}])
    copy.remove("s17-fr")
    assert paths(copy)["new"] == paths(copy)["s2-en"]
    check_agreement(copy)


def files_of(*groves):
    return {
        (part, name)
        for own in groves
        for part in own.snapshot.manifest.parts
        for segment in own.snapshot.part(part)
        for name in segment
    }


def test_the_samples_hold_and_the_manual_names_every_part_and_file_that_is_written_today(tmp_path):
    files = files_of(make(tmp_path / "one.grove"), make_joined(tmp_path / "joined.grove"))
    assert files == files_of(tg.open(SAMPLE), tg.open(JOINED))
    parts = {part for part, _ in files}
    page = (Path(__file__).parents[1] / "docs" / "format.md").read_text("utf-8")
    tables = page[page.index("## Parts") : page.index("### A topic")]
    assert parts == set(re.findall(r"`(\w+)`", "".join(re.findall(r"^\|[^|]*", tables, re.MULTILINE))))
    # The manual describes the arrays of a model, and those of a bridge, together.
    named = {re.sub("/.*", "/", name) for part, name in files if part != "bridge" and not name.endswith("_.npy")}
    assert named - set(re.findall(r"`([\w./]+)`", page)) == set()
