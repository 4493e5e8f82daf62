import json

import pytest

import topicgrove as tg
from tests.articles import articles, write_csv
from tests.groves import check_agreement, copy_of, paths, topic_about
from topicgrove.grove.growing.appending import kept_segments


def more(count, seed, **changes):
    return [row | {"id": f"{seed}-{row['id']}"} | changes for row in articles(count, seed)]


@pytest.fixture
def grove(articles_grove, tmp_path):
    return copy_of(articles_grove, tmp_path)


def test_a_few_documents_are_placed_where_place_says_and_move_nothing(grove):
    rows, before = more(12, 1), paths(grove)
    expected = grove.shares(rows)
    changes = grove.add(rows)
    assert (changes.added, changes.rounds, changes.moved, changes.waiting) == (12, None, 0, 12)
    assert [topic.documents - topic.before for topic in changes.topics if not topic.parent] == [3] * 4
    assert tg.open(grove.path).shares()[360:].equals(expected)
    assert paths(grove).items() >= before.items()
    assert grove.text(rows[5]["id"]) == rows[5]["text"]
    check_agreement(grove)


def test_new_words_tags_and_columns_are_searchable_at_once(grove):
    rows = [
        {"id": "q1", "text": "Quokkas watched the comet by telescope.", "tags": "Marsupial", "author": "Ada"},
        {"id": "q2", "text": "One quokka.", "tags": "marsupial; island", "author": "Bo"},
    ]
    changes = grove.add(rows, tags_column="tags")
    assert {hit.id for hit in grove.search("quokka")} == {"q1", "q2"}
    assert [hit.id for hit in grove.search("comet", where={"author": "Ada"})] == ["q1"]
    assert grove.corpus.vocabulary.frame.filter(modality="tag")["key"].to_list() == ["marsupial", "island"]
    assert changes.homeless == ["q2"]
    assert grove.documents["year"].null_count() == 2


def test_many_small_additions_equal_one_and_keep_the_files_few(grove, articles_grove, tmp_path):
    rows = [row | {"text": f"{row['text']} Xylo{'abcdefghij'[i // 2]}."} for i, row in enumerate(more(14, 2))]
    for start in range(0, 14, 2):
        grove.add(rows[start : start + 2])
        assert len(grove.snapshot.part("documents")) <= 3
    at_once = copy_of(articles_grove, tmp_path / "other")
    at_once.add(rows)
    assert grove.documents.equals(at_once.documents)
    assert grove.shares().equals(at_once.shares())
    for query in ("xyloa", "xylog", "comet yeast"):
        assert grove.search(query).to_json() == at_once.search(query).to_json()
    assert grove.related(rows[13]["id"]).to_json() == at_once.related(rows[13]["id"]).to_json()


def test_a_long_run_of_additions_rewrites_far_less_than_all_of_them_each_time():
    sizes, written = [100_000], 0
    for _ in range(100):
        n_kept = kept_segments(sizes, 100)
        sizes = [*sizes[:n_kept], sum(sizes[n_kept:]) + 100]
        written += sizes[-1]
    assert sizes[0] == 100_000
    assert written < sum(range(100, 10_001, 100)) / 4


def test_the_same_file_twice_changes_nothing(grove, articles_csv, command):
    manifest = (grove.path / "manifest.json").read_bytes()
    outcome = command("add", grove.path, articles_csv)
    assert (outcome.status, outcome.out) == (0, "Nothing changed: the grove already has 360 documents that came.\n")
    assert (grove.path / "manifest.json").read_bytes() == manifest


@pytest.mark.parametrize("change", [{"text": "Yeast and dough in the oven."}, {"year": 1999}])
def test_a_changed_document_replaces_its_old_self_only_when_asked(grove, tmp_path, command, change):
    rows = [articles()[0] | change, *articles()[1:5], *more(1, 3)]
    file = write_csv(tmp_path / "articles.csv", rows)
    refused = command("add", grove.path, file)
    assert refused.status == 2
    assert "a000" in refused.err
    assert "--replace" in refused.err
    assert tg.open(grove.path).summary.documents == 360
    report = json.loads(command("add", grove.path, file, "--replace", "--json").out)
    assert (report["added"], report["replaced"], report["unchanged"], report["documents"]) == (1, 1, 4, 361)
    stored = tg.open(grove.path).document("a000")
    assert (stored.text, stored.metadata["year"]) == (rows[0]["text"], rows[0]["year"])
    check_agreement(grove)


def test_monthly_exports_without_ids_add_up(tmp_path):
    texts = [{"text": row["text"]} for row in articles(126)]
    twice = [{"text": "The comet was fine."}] * 2
    files = {}
    for month, rows in {"jan": texts[:120] + twice[:1], "feb": texts[117:] + twice}.items():
        (tmp_path / month).mkdir()
        files[month] = write_csv(tmp_path / month / "export.csv", rows)
    grove = tg.build(files["jan"], levels=4)
    changes = grove.add(files["feb"])
    assert (changes.added, changes.unchanged) == (7, 4)
    assert grove.documents["id"].to_list() == [str(number) for number in range(1, 129)]
    assert sorted(map(grove.text, grove.documents["id"])) == sorted(row["text"] for row in texts + twice)
    assert grove.add(files["feb"]).added == grove.add(files["jan"]).added == 0
    assert tg.build(list(files.values()), levels=4).add(files["feb"]).added == 0


def test_the_topics_are_fitted_again_at_a_tenth_unless_frozen(grove):
    assert grove.add(more(35, 4)).rounds is None
    assert grove.add(more(40, 5), freeze=True).rounds is None
    changes = grove.add(more(1, 6))
    assert (changes.rounds, changes.waiting) == (3, 0)  # 36, 39 and 1
    assert not changes.new_topics
    assert not changes.ended
    assert changes.moved == 0


def test_passages_and_counted_terms_survive_every_kind_of_change():
    rows = [{"id": row["id"], "text": f"{row['text']}\f{row['text']}"} for row in articles(126)]
    paged = tg.build(rows[:96], levels=(4, 8), split="page")
    tokens = tg.build([row["text"].lower().split() for row in articles(96)], levels=4)
    for grove, few, many in (
        (paged, rows[96:99], rows[99:]),
        (tokens, [["comet", "new_term"]], [row["text"].lower().split() for row in articles(24, 1)]),
    ):
        assert grove.add(few).rounds is None
        grove.remove(grove.documents["id"][0])
        assert grove.add(many).rounds
        check_agreement(grove)
    assert len(paged.passages) == 2 * 125
    assert "new_term" in tokens.corpus.vocabulary.keys


@pytest.mark.parametrize("model", ["hartm", "lda", "plsa", "artm", "hdp", "nhdp"])
def test_a_subject_that_was_held_back_becomes_a_topic_and_the_others_keep_their_ids(model):
    rows = articles()
    levels = {"hartm": (3, 9), "nhdp": (3, 9), "hdp": None}.get(model, 9)
    grove = tg.build([row for row in rows if row["desk"] != "music"], model=model, levels=levels, threads=1)
    before, named = grove.tree, topic_about(grove, "comet", 1)
    grove.edit.rename(named.id, "Mine")
    changes = grove.add([row for row in rows if row["desk"] == "music"])
    assert {topic.id for topic in before.children()} <= {topic.id for topic in grove.tree.children()}
    assert topic_about(grove, "comet", 1).id == named.id
    assert grove.tree[named.id].name == "Mine"
    tops = grove.documents.with_columns(top=grove.documents["path"].str.split("/").list.first())
    music = set(tops.filter(desk="music")["top"])
    assert music == {topic.id for topic in changes.new_topics if not topic.parent}
    assert set(tops.filter(tops["top"].is_in(music))["desk"]) == {"music"}
    assert len(music) == 1 or not grove.model.is_tree
    assert min(int(id[1:]) for id in music) > len(before)
    assert any("saxophone" in grove.tree[topic.id].words for topic in changes.new_topics)
    check_agreement(grove)


def test_the_tree_deepens_where_documents_crowd_a_topic():
    rows = articles(1200)
    grove = tg.build(rows[:120], levels=4, threads=1)
    sport = topic_about(grove, "racket", 1).id
    changes = grove.add([row for row in rows[120:] if row["desk"] == "sport"])
    assert len(grove.tree.children()) == 4
    assert {topic.parent for topic in changes.new_topics} == {sport}
    assert grove.documents.filter(desk="sport").group_by("path", "subject").len().height == 3
    assert changes.moved == 0


def test_the_command_reports_new_topics_and_the_share_of_each_source(tmp_path, command):
    old, new = ([row for row in articles() if (row["desk"] == "music") == wanted] for wanted in (False, True))
    tg.build(write_csv(tmp_path / "old.csv", old), levels=(3, 9), output=tmp_path / "g")
    outcome = command("add", tmp_path / "g", write_csv(tmp_path / "new.csv", new + more(3, 1)))
    assert "90     new  new.csv 100%" in outcome.out
    assert "93      +3  old.csv 97%, new.csv 3%" in outcome.out
    assert "Merged in 4 rounds" in outcome.out


def test_concatenation_fits_afresh_and_still_passes_the_ids_on(grove):
    before = paths(grove)
    assert grove.add(more(2, 7), concatenate=True).rounds == 0
    assert paths(grove).items() >= before.items()
    with pytest.raises(tg.InputError, match="only one"):
        grove.add(more(2, 8), concatenate=True, freeze=True)


def test_a_handful_of_documents_does_not_dictate_the_tree_of_many():
    grove = tg.build(articles(4), levels=4, threads=1)
    assert grove.add(articles(120)[4:]).rounds == 0
    assert grove.documents.group_by("path", "desk").len()["len"].to_list() == [30] * 4


def test_an_unsaved_grove_changes_and_then_saves(tmp_path):
    grove = tg.build(articles(120), levels=4)
    grove.add(more(3, 1))
    grove.save(tmp_path / "g")
    grove.remove("a000")
    grove.save(tmp_path / "g")
    assert tg.open(tmp_path / "g").summary.documents == 122


def test_the_same_short_answer_from_somebody_else_is_added_but_a_revised_row_is_not():
    def month(seed, **columns):
        texts = ["Great wine", *(row["text"] for row in articles(24, seed))]
        return [{"who": f"{seed}-{number}", "text": text} | columns for number, text in enumerate(texts)]

    grove = tg.build(month(1), levels=4)
    assert grove.add(month(2), freeze=True).added == 25
    assert grove.add(month(2)).added == 0
    assert grove.add(month(1, status="closed") + month(2, status="closed") + month(3), freeze=True).added == 25
    assert sorted(grove.documents["who"]) == sorted(row["who"] for seed in (1, 2, 3) for row in month(seed))


@pytest.mark.parametrize(("built", "added"), [("ab", "a"), ("a", "ba")])
def test_a_file_stays_one_source_with_or_without_its_namesake(built, added, tmp_path):
    rows = {"a": articles(24, 1), "b": articles(24, 2)}

    def files(folders):
        for folder in folders:
            (tmp_path / folder).mkdir(exist_ok=True)
        return [write_csv(tmp_path / folder / "data.csv", rows[folder]) for folder in folders]

    grove = tg.build(files(built), levels=4)
    source = grove.documents["source"][0]
    rows["a"][0]["text"] = "A revised comet."
    assert grove.add(files(added), replace=True, freeze=True).replaced == 1
    assert grove.summary.sources == {source: 24, "b/data.csv": 24}
    assert (grove.text("a000", source), grove.text("a000", "b/data.csv")) == (
        rows["a"][0]["text"],
        rows["b"][0]["text"],
    )


def test_a_file_is_known_by_itself_and_within_its_folder(grove, tmp_path):
    (folder := tmp_path / "notes" / "may").mkdir(parents=True)
    for name in ("comet", "oboe"):
        (folder / f"{name}.txt").write_text(f"A note on the {name}.")
    assert grove.add(folder / "comet.txt").added == grove.add(folder.parent).added == 1
    assert grove.add(sorted(folder.iterdir())).unchanged == 2


def test_a_change_goes_to_the_folder_that_was_opened_wherever_the_process_has_gone(grove, monkeypatch):
    monkeypatch.chdir(grove.path.parent)
    opened = tg.open(grove.path.name)
    monkeypatch.chdir("..")
    opened.add(more(1, 1))
    assert tg.open(grove.path).summary.documents == 361
