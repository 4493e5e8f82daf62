"""Building, saving and placing, through Python."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import adjusted_mutual_info_score

import topicgrove as tg
from tests.articles import SUBJECTS, articles
from topicgrove.models import training
from topicgrove.shards import matrix

ROWS = articles()
TEXTS = [row["text"] for row in ROWS]


def top(paths):
    return [path.split("/")[0] for path in paths]


def test_the_planted_tree_is_found_and_named_from_its_own_words(articles_grove):
    documents = articles_grove.documents
    assert adjusted_mutual_info_score(documents["subject"], documents["path"]) > 0.98
    assert adjusted_mutual_info_score(documents["desk"], top(documents["path"])) > 0.98
    for path, desk, subject in documents.select("path", "desk", "subject").unique().iter_rows():
        parent, leaf = (articles_grove.tree[id] for id in path.split("/"))
        assert parent.name.lower().replace(",", "").split()[0] in SUBJECTS[desk][""]
        assert leaf.name.lower().replace(",", "").split()[0] in SUBJECTS[desk][subject]
        assert set(documents[leaf.telling]["subject"]) == {subject}


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_frame_gives_the_grove_of_its_file(frame, articles_grove):
    grove = tg.build(frame(ROWS), levels=(4, 12))
    assert grove.topics.equals(articles_grove.topics)
    assert grove.documents.drop("source").equals(articles_grove.documents.drop("source"))


def test_other_columns_never_reach_the_model(articles_grove):
    bare = tg.build([{name: row[name] for name in ("id", "title", "text")} for row in ROWS], levels=(4, 12))
    np.testing.assert_array_equal(bare.model.components_, articles_grove.model.components_)


@pytest.mark.parametrize("model", ["hartm", "lda", "plsa", "artm", "hdp", "nhdp"])
def test_every_model_gives_a_grove_that_places_its_own_documents_where_they_are(model, tmp_path):
    built = tg.build(ROWS, model=model)
    built.save(tmp_path / "g")
    grove = tg.open(tmp_path / "g")
    assert grove.shares(ROWS).equals(built.shares())
    assert grove.shares(ROWS[7:8]).equals(built.shares()[7])
    assert grove.place(ROWS)["path"].equals(built.documents["path"])
    paths = [path.split("/") for path in grove.documents["path"]]
    assert all(topic.documents == sum(topic.id in path for path in paths) > 0 for topic in grove.tree)
    assert grove.topics["name"].is_unique().all()
    assert grove.trace[-1].n_topics > 0
    assert grove.search("telescope").to_json()["documents"][0]["id"] in {
        r["id"] for r in ROWS if "telescope" in r["text"]
    }
    assert {file.name for file in tg.export(grove, tmp_path / "out", "all")} >= {"topics.csv", "phi.npy", "psi.csv"}


def test_a_home_follows_from_the_shares(articles_grove):
    for shares, path in zip(articles_grove.shares().to_dicts(), articles_grove.documents["path"], strict=True):
        topic = None
        while children := articles_grove.tree.children(topic):
            topic = max(children, key=lambda child: shares[child.id])
        assert articles_grove.tree.path(topic) == path


@pytest.mark.parametrize("model", ["hartm", "hdp", "nhdp"])
def test_one_and_two_threads_export_the_same_bytes(model, tmp_path, monkeypatch):
    monkeypatch.setattr(matrix, "FEWEST_ENTRIES", 500)
    one, two = (tg.export(tg.build(ROWS, model=model, threads=n), tmp_path / str(n), "all") for n in (1, 2))
    assert [a.name for a, b in zip(one, two, strict=True) if a.read_bytes() != b.read_bytes()] == []


def test_a_configured_estimator_is_used_and_left_unchanged():
    estimator = tg.ARTM(12, regularisers=[tg.regularisers.SeedWords(0.1, words={3: ["yacht"]}, relative=True)])
    grove = tg.build(ROWS, model=estimator)
    assert not hasattr(estimator, "components_")
    assert [topic.top_words(1) for topic in grove.tree if topic.component == 3] == [["yacht"]]


def test_tags_are_a_modality_of_their_own():
    grove = tg.build([row | {"keywords": f"about-{row['desk']}"} for row in ROWS], levels=4, tags_column="keywords")
    assert {next(iter(topic.tags)) for topic in grove.tree} == {f"about-{desk}" for desk in SUBJECTS}
    assert not any(word.startswith("about") for topic in grove.tree for word in topic.words)


def test_files_without_words_are_listed_with_an_empty_home(tmp_path):
    for name, text in {"empty": "", "stop": "the and of it", **{row["id"]: row["text"] for row in ROWS[:60]}}.items():
        (tmp_path / f"{name}.txt").write_text(text)
    grove = tg.build(tmp_path)
    assert grove.documents.filter(path="")["id"].to_list() == ["empty.txt", "stop.txt"]
    assert "Placed 60 documents. 2 had no usable words, and so no home: empty.txt, stop.txt." in str(grove.summary)


@pytest.mark.parametrize("model", ["hartm", "lda", "hdp", "nhdp"])
@pytest.mark.parametrize("count", [1, 3, 15])
def test_a_handful_of_documents_gets_a_small_tree(model, count):
    grove = tg.build(TEXTS[:count], model=model)
    assert 1 <= len(grove.tree.children()) <= count
    assert grove.summary.placed == count


def test_more_topics_than_documents_gives_fewer_and_says_so():
    grove = tg.build(TEXTS[:15] + TEXTS[:5], levels=(10, 50, 200))
    assert grove.topics["documents"].min() >= 1
    assert grove.topics["words"].is_unique().all()
    assert all(len(grove.tree.children(topic)) != 1 for topic in grove.tree)
    assert "fewer than the 10 > 50 > 200 asked for" in str(grove.summary)


@pytest.mark.parametrize("canned", [True, False])
def test_boilerplate_names_at_most_one_topic(canned):
    notice = "Thank you for your message. Our office is closed and your request will be forwarded to customer support."
    texts = TEXTS + [notice] * 180 if canned else [f"{text}\n\n{notice}" for text in TEXTS]
    grove = tg.build(texts, levels=13 if canned else 12)
    assert adjusted_mutual_info_score([row["subject"] for row in ROWS], grove.documents["path"][:360]) > 0.95
    assert sum(word in notice.split() for topic in grove.tree for word in topic.top_words(1)) <= 1


def test_one_huge_book_is_placed_and_does_not_take_over():
    words = [f"{a}{b}{c}ium" for a in "bcdfg" for b in "aeiou" for c in "lmnrs"] + SUBJECTS["food"]["wine"].split()
    book = " ".join(np.random.default_rng(0).choice(words, 300_000))
    grove = tg.build([*TEXTS, book], levels=(4, 12))
    assert grove.documents["path"][-1]
    assert adjusted_mutual_info_score([row["subject"] for row in ROWS], grove.documents["path"][:360]) > 0.95
    assert not any(word.endswith("ium") and word != "stadium" for topic in grove.tree for word in topic.top_words())


def test_passages_keep_their_pages_and_roll_up_to_their_file():
    books = [
        {"id": f"b{n}", "text": "\f".join([TEXTS[n], TEXTS[n + 12], TEXTS[n + 24], TEXTS[n + 3]])} for n in range(99)
    ]
    grove = tg.build(books, levels=12, split="page")
    pages = grove.passages.filter(id="b0")
    assert pages["page"].to_list() == [1, 2, 3, 4]
    assert pages["path"][0] == pages["path"][2] == grove.documents["path"][0] != pages["path"][3]
    assert grove.shares(books).equals(grove.shares())
    assert grove.topics["documents"].sum() == 99


def test_the_same_id_in_two_sources_keeps_both_documents():
    grove = tg.build([pl.DataFrame(ROWS[:30]), pl.DataFrame(articles(30, seed=1))])
    first, second = grove.summary.sources
    assert len(grove.documents) == 60
    assert grove.text("a000", first) == TEXTS[0] != grove.text("a000", second)
    with pytest.raises(tg.InputError, match="several sources"):
        grove.text("a000")


def test_a_sources_column_keeps_its_name_unless_the_name_is_fixed():
    documents = tg.build([{"text": text, "source": "mine", "path": "p"} for text in TEXTS[:30]]).documents
    assert documents.select("source", "source_path").row(0) == ("mine", "p")
    assert documents["path"][0].startswith("t")


def test_an_open_grove_survives_being_replaced(tmp_path):
    tg.build(ROWS[:60], output=tmp_path / "g")
    old = tg.open(tmp_path / "g")
    tg.build(ROWS[60:90], output=tmp_path / "g", overwrite=True)
    assert old.place(ROWS[:60])["path"].equals(old.documents["path"])


def test_an_interrupted_build_leaves_no_grove_and_resumes(tmp_path, monkeypatch, articles_grove, caplog):
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("topicgrove.grove.building.settle", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        tg.build(ROWS, levels=(4, 12), output=tmp_path / "g")
    assert not (tmp_path / "g").exists()
    with caplog.at_level("INFO", "topicgrove"):
        grove = tg.build(ROWS, levels=(4, 12), output=tmp_path / "g")
    assert "Resuming level 2" in caplog.text
    assert grove.topics.equals(articles_grove.topics)
    assert [path.name for path in tmp_path.iterdir()] == ["g"]


def test_a_mistyped_option_gets_a_suggestion():
    with pytest.raises(tg.InputError, match="Did you mean 'language'"):
        tg.build(TEXTS, langauge="en")


def test_a_small_topic_shows_no_word_that_its_documents_lack():
    answers = [
        "violin cello",
        "cello violin oboe",
        "oboe violin",
        "salmon trout",
        "trout salmon oyster",
        "oyster trout",
    ]
    grove = tg.build(answers, levels=2)
    assert sorted(sorted(topic.words) for topic in grove.tree) == [
        ["cello", "oboe", "violin"],
        ["oyster", "salmon", "trout"],
    ]


def test_a_topics_row_of_terms_leads_to_its_words(articles_grove):
    terms = articles_grove.vocabulary["term"].gather(articles_grove.topic_term.argmax(axis=1))
    assert terms.to_list() == [next(iter(topic.words)) for topic in articles_grove.tree]


def test_other_libraries_ways_get_a_pointer():
    with pytest.raises(tg.InputError, match="Did you mean 'vectors'"):
        tg.build(["a comet"], embeddings=[[1.0]])
    with pytest.raises(tg.InputError, match="corpus2csc"):
        tg.LDA(2).fit([[(0, 1)], [(0, 2), (1, 1)]])


@pytest.mark.parametrize("name", ["*", "^x$"])
def test_a_column_named_like_a_pattern_is_a_column_like_any_other(name):
    rows = [{"id": row["id"], "text": row["text"], name: row["desk"]} for row in articles(60)]
    grove = tg.build(rows, levels=3)
    assert grove.documents[f"column {name}"].to_list() == [row[name] for row in rows]
    assert [own["name"] for own in tg.trend_columns(grove)] == [f"column {name}"]
