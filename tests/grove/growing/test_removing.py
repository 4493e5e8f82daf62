import numpy as np
import pytest

import topicgrove as tg
from tests.articles import articles, write_csv
from tests.groves import check_agreement, copy_of, everything_in, paths, topic_about
from tests.taxonomy.prose import documents, taxonomy  # noqa: F401

SECRETS = ["zanzibarite", "whistleblower", "dossier", "confidential", "informant", "quillfeather", "galaxies", "leak-"]


def secret_rows():
    """Enough of them to make a phrase, a topic and a name of their own."""
    text = "Zanzibarite whistleblower {}. The {} dossier, by galaxies."
    return [
        {
            "id": f"leak-{number}",
            "title": "Confidential",
            "text": text.format(*row["text"].split()[-2:]) + " Zanzibarite." * (number % 3),
            "tags": "Informant",
            "author": "Quillfeather",
        }
        for number, row in enumerate(articles(30, 5))
    ]


@pytest.mark.parametrize("arrival", ["built", "appended", "merged"])
def test_no_byte_of_a_removed_document_is_left(arrival, articles_grove, tmp_path, command):
    rows = secret_rows()
    if arrival == "built":
        grove = tg.build([articles(), rows], levels=(5, 14), tags_column="tags", output=tmp_path / "g")
        assert any("zanzibarite" in " ".join(topic.words).lower() for topic in grove.tree)
    else:
        grove = copy_of(articles_grove, tmp_path)
        grove.add(rows + articles(12, 9) * (arrival == "merged"), tags_column="tags")
    grove.edit.refile("leak-1", grove.tree.topics[0].id)
    grove.edit.split(grove.document("leak-0").path)
    assert [secret for secret in SECRETS if secret.encode() not in everything_in(grove.path)] == []

    assert command("remove", grove.path, *(row["id"] for row in rows)).status == 0
    assert [secret for secret in SECRETS if secret.encode() in everything_in(grove.path)] == []
    grove = tg.open(grove.path)
    assert grove.search("zanzibarite").total == 0
    assert grove.search("galaxy").total > 0
    assert not any("removed" in word for topic in grove.tree for word in topic.words)
    check_agreement(grove)


def test_a_replaced_text_is_gone_too(articles_grove, tmp_path):
    grove = copy_of(articles_grove, tmp_path)
    grove.add([{"id": "x", "text": "A zanzibarite comet."}])
    grove.add([{"id": "x", "text": "A plain comet."}], replace=True)
    assert b"zanzibarite" not in everything_in(grove.path)


def test_the_other_documents_keep_their_homes_and_shares(articles_grove, tmp_path):
    grove = copy_of(articles_grove, tmp_path)
    before, shares = paths(grove), grove.shares()
    changes = grove.remove(["a000", "a007"])
    assert (changes.removed, changes.moved, changes.ended) == (2, 0, {})
    assert paths(grove) == {id: path for id, path in before.items() if id not in ("a000", "a007")}
    assert grove.shares().select(shares.columns).equals(shares.filter(~shares["id"].is_in(["a000", "a007"])))
    assert {topic.id: topic.name for topic in grove.tree} == {topic.id: topic.name for topic in articles_grove.tree}


def test_a_word_goes_with_the_last_text_that_holds_it_even_uncounted_or_in_a_phrase(monkeypatch):
    monkeypatch.setattr("topicgrove.corpus.forgetting._READ_AT_ONCE", 3)
    monkeypatch.setattr("topicgrove.shards.matrix.MOST_ROWS", 16)
    notice = " Kindly forward this bulletin to your colleagues and tell them to subscribe to our weekly digest today."
    rows = [row | {"text": row["text"] + notice} for row in articles(96)]
    rows[0]["text"] += " Whereupon amongst comets, galaxies and a quokka subscribe the sea lion."
    rows[-1]["text"] += " Amongst comets."
    rows[50]["text"] = f"A sea lion. {rows[50]['text']}"
    grove = tg.build(rows, levels=4, keep=["sea lions"], threads=1)
    before, counts = set(grove.corpus.lexicon.frame["word"]), grove.corpus.counts.csr()[1:]
    assert {"whereupon", "amongst", "subscribe"} & set(grove.dropped()["term"])
    assert "sea lion" in grove.corpus.vocabulary.keys
    grove.remove("a000")
    assert before - set(grove.corpus.lexicon.frame["word"]) == {"whereupon", "galaxies", "quokka"}
    assert (grove.corpus.recount(grove.shelf.counted(np.arange(95)), grove.workers) != counts).nnz == 0


def test_a_topic_shows_other_documents_and_words_for_those_that_went(tmp_path):
    rows = articles(96)
    rows[0]["text"] += " Zanzibarite." * 30
    grove = tg.build(rows, levels=4, min_documents=1, threads=1)
    before = {topic.id: grove.documents["id"].gather(topic.telling).to_list() for topic in grove.tree}
    science, sport = (paths(grove)[id] for id in ("a000", "a003"))
    assert "zanzibarite" in str(grove.tree[science].words).lower()
    grove.remove(["a000", before[sport][0]])
    assert b"zanzibarite" not in everything_in(grove.path)
    for topic in grove.tree:
        telling = grove.documents[topic.telling]
        assert (len(telling), set(telling["path"])) == (10, {topic.id})
        assert topic.id in (science, sport) or telling["id"].to_list() == before[topic.id]


def test_a_name_that_an_edit_brought_goes_with_its_word():
    rows = articles(192)
    for row in rows[0:36:12]:
        row["text"] += " Zanzibarite." * 20
    grove = tg.build(rows, levels=4, strip_boilerplate=False, threads=1)
    grove.edit.split(paths(grove)["a000"], 3)
    with grove.changing() as draft:
        edited = draft.grove.noted("edited")
        next(own for own in edited["topics"] if own["id"] == "t5")["name"] = "Zanzibarite"
        draft.note(edited=edited)
    grove.remove("a003")
    assert grove.tree["t5"].name == "Zanzibarite"
    grove.remove(["a000", "a012", "a024"])
    assert b"zanzibarite" not in everything_in(grove.path)


def test_documents_of_several_passages_and_segments_keep_all_that_is_theirs():
    rows = [row | {"text": row["text"].replace(". ", ".\f", number % 3)} for number, row in enumerate(articles(99))]
    grove = tg.build(rows[:96], levels=4, split="page", threads=1)
    grove.add(rows[96:])
    tables, gone = (grove.documents, grove.passages, grove.shares()), ["a001", "a002", "a095", "a097"]
    grove.remove(gone)
    for before, after in zip(tables, (grove.documents, grove.passages, grove.shares()), strict=True):
        assert after.equals(before.filter(~before["id"].is_in(gone)))
    assert [*map(grove.text, grove.documents["id"])] == [row["text"] for row in rows if row["id"] not in gone]
    check_agreement(grove)


def test_the_id_of_an_emptied_topic_is_never_used_again(articles_grove, tmp_path):
    grove = copy_of(articles_grove, tmp_path)
    jazz, rows = topic_about(grove, "saxophone", 2), [row for row in articles() if row["subject"] == "jazz"]
    grove.edit.rename(jazz.id, "Jazz")
    changes = grove.remove(row["id"] for row in rows)
    assert (changes.ended, changes.lapsed) == ({jazz.id: "Jazz"}, [f"rename {jazz.id} to Jazz"])
    grove.add([row for row in articles(600, 1) if row["subject"] == "jazz"])
    assert topic_about(grove, "saxophone", 2).id == "t17"


def test_a_taxonomy_loses_only_the_evidence_of_what_is_removed_or_replaced(taxonomy, tmp_path):  # noqa: F811
    def quotes(taxonomy):
        evidence = taxonomy.quoted(taxonomy.pairs, 99)["evidence"].to_list()
        return {(quote["id"], quote["sentence"]) for own in evidence for quote in own}

    grove, rows = copy_of(taxonomy.grove, tmp_path), documents()
    assert grove.add([{"id": f"new{row['id']}", "text": row["text"]} for row in articles(24, 1)]).rounds
    assert quotes(grove.taxonomy) == quotes(taxonomy)
    grove.remove(rows[0]["id"])
    grove.add([rows[1] | {"text": "A plain comet."}], replace=True)
    left = {quote for quote in quotes(taxonomy) if quote[0] not in (rows[0]["id"], rows[1]["id"])}
    assert quotes(grove.taxonomy) == left != set()
    assert b"zanthium" not in everything_in(grove.path)


def test_an_unknown_or_ambiguous_id_removes_nothing(articles_grove, tmp_path, command):
    grove = copy_of(articles_grove, tmp_path)
    grove.add(write_csv(tmp_path / "other.csv", articles(1, 3)))
    assert "no document with the id 'b1'" in command("remove", grove.path, "a001", "b1").err
    assert "several sources (articles.csv, other.csv)" in command("remove", grove.path, "a000").err
    with pytest.raises(tg.InputError, match="no document in any topic"):
        tg.build(articles(24)).remove(row["id"] for row in articles(24))
    assert command("remove", grove.path, "a000", "--source", "other.csv").status == 0
    assert tg.open(grove.path).summary.sources == {"articles.csv": 360}
