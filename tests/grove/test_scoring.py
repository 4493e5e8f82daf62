import json
from collections import Counter
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel

import topicgrove as tg
from tests.quality.articles import LENGTH, articles
from tests.translations import translations
from topicgrove.grove.scoring.matrices import Matrices
from topicgrove.grove.scoring.trace import trace_frame
from topicgrove.grove.scoring.weak_spots import weak_spots
from topicgrove.sources.document import Document
from topicgrove.tree.topic_tree import TopicTree

ARTICLES = articles()


@pytest.fixture(scope="module")
def grove():
    return tg.build(ARTICLES, levels=(3, 6), language="en")


def gensim_scores(grove, texts, measure, window=None):
    topics, texts = [topic.top_words() for topic in grove.tree], [text.split(", ") for text in texts]
    peer = CoherenceModel(
        topics=topics, texts=texts, dictionary=Dictionary(texts), coherence=measure, window_size=window, processes=1
    )
    return pytest.approx(peer.get_coherence_per_topic())


def test_each_topic_is_scored_by_the_words_that_it_shows(grove):
    topics = grove.score().topics
    assert topics["id"].to_list() == [topic.id for topic in grove.tree]
    assert topics["u_mass"].to_list() == gensim_scores(grove, ARTICLES["text"], "u_mass")


def test_windows_slide_over_the_stored_texts(grove):
    assert grove.score(window=5).topics["c_v"].to_list() == gensim_scores(grove, ARTICLES["text"], "c_v", 5)


def test_a_reference_corpus_replaces_the_collection(grove):
    other = articles(60, seed=1).rename({"text": "prose"})
    topics = grove.score(reference=other, window=4, text_column="prose").topics
    assert topics["npmi"].to_list() == gensim_scores(grove, other["prose"], "c_npmi", 4)


def test_a_reference_without_most_top_words_gives_finite_scores(grove):
    report = grove.score(reference=["The rocket left its orbit.", "A planet has no fuel."])
    assert json.loads(json.dumps(report.to_json(), allow_nan=False))["basis"]["documents"] == 2
    assert report.topics["npmi"].min() == -1


def test_a_sequence_drops_function_words_and_keeps_a_place_for_unknown_ones(grove):
    matrices = Matrices(grove, 10)
    (found,) = matrices.in_order([Document("", "", "The rockets and a zeppelin, in orbit."), Document("", "", "")])
    assert found.terms.tolist() == [matrices.words.index("rocket"), -1, matrices.words.index("orbit")]
    assert found.bounds.tolist() == [0, 3, 3]


def test_vectors_come_from_a_file_if_one_is_given(grove, tmp_path):
    words = {word for topic in grove.tree for word in topic.top_words()}
    (tmp_path / "same.txt").write_text("".join(f"{word} 1 2\n" for word in words))
    report = grove.score(vectors=tmp_path / "same.txt")
    assert [report.overall["embedding"], report.overall["embed_sim"]] == pytest.approx([1, 1])


def test_without_held_out_documents_there_is_only_a_training_fit(grove):
    report = grove.score()
    assert report.held_out is None
    assert "Training fit" in str(report)
    assert "Perplexity" not in str(report)


@pytest.mark.parametrize("held_out", [True, articles(60, seed=1)])
def test_perplexity_comes_near_the_number_of_words_that_an_article_is_drawn_from(grove, held_out):
    subjects, specialities = grove.score(held_out=held_out).held_out.perplexity
    assert 13.5 < specialities < 18 < subjects < 28


def test_a_tenth_is_held_out_with_its_copies():
    doubled = tg.build([*ARTICLES["text"][:100]] * 2, levels=3, language="en")
    held = doubled.score(held_out=True).held_out
    assert (held.refitted, held.documents) == (True, 20)


def test_documents_that_the_grove_holds_stay_out_of_perplexity(grove):
    new = articles(30, seed=1)["text"].to_list()
    shuffled = ", ".join(reversed(ARTICLES["text"][0].split(", ")))
    given = pl.DataFrame({"text": [*new, ARTICLES["text"][1], shuffled], "title": [""] * 30 + ["Comet", ""]})
    mixed = grove.score(held_out=given).held_out
    assert mixed == replace(grove.score(held_out=new).held_out, in_grove=2)


def test_unknown_words_of_held_out_documents_are_reported(grove):
    texts = [f"{text}, the zeppelin" for text in articles(30, seed=1)["text"]]
    assert grove.score(held_out=texts).held_out.unknown_share == pytest.approx(1 / (LENGTH + 1))


def test_the_planted_labels_are_found_in_the_homes(grove):
    report = grove.score(label_column="Desk")
    assert min(report.labels.ami_top, report.labels.ami[1], report.labels.tree_f1) > 0.95
    assert set(report.topics.filter(level=2)["main_label"]) == set(ARTICLES["desk"])


def test_planted_topics_are_stable_and_topics_of_noise_are_not(grove):
    stable = grove.score(refits=2)
    assert stable.stability.seeds == [1, 2]
    assert min(np.min(stable.stability.ami), stable.topics["recurrence"].min()) > 0.95
    words = sorted({word for text in ARTICLES["text"] for word in text.split(", ")})
    noise = [", ".join(row) for row in np.random.default_rng(0).choice(words, (200, 12))]
    unstable = tg.build(noise, levels=8, model=tg.LDA(start="random"), language="en").score(refits=1)
    assert unstable.stability.ami[0][0] < 0.5
    assert "Topics that depend on the seed" in str(unstable)


def test_tags_are_not_taken_for_words():
    tagged = tg.build(ARTICLES, levels=6, tags_column="desk", language="en")
    report = tagged.score(label_column="desk")
    assert report.topics["u_mass"].to_list() == gensim_scores(tagged, ARTICLES["text"], "u_mass")
    assert report.labels.labels == 6


def test_a_split_grove_is_scored_on_its_passages():
    texts = [
        f"{one}, {two}\f{two}, {one}" for one, two in zip(ARTICLES["text"][:60], ARTICLES["text"][60:120], strict=True)
    ]
    report = tg.build(texts, levels=3, split="page", language="en").score(window=10, held_out=True, refits=1)
    assert (report.basis["documents"], report.basis["unit"], report.held_out.documents) == (120, "passages", 12)


def test_lists_of_terms_keep_their_order_and_spelling():
    texts = ARTICLES["text"].str.replace_all("rocket", "the_Rockets")
    lists = [text.split(", ") for text in texts]
    grove = tg.build(lists, levels=3)
    for reference in (None, lists):
        assert grove.score(window=5, reference=reference).topics["c_v"].to_list() == gensim_scores(
            grove, texts, "c_v", 5
        )


def test_bags_of_words_have_no_windows(tmp_path):
    bags = [Counter(text.split(", ")) for text in ARTICLES["text"]]
    words = sorted(set().union(*bags))
    entries = [f"{d} {words.index(word) + 1} {n}" for d, bag in enumerate(bags, 1) for word, n in bag.items()]
    (tmp_path / "docword.a.txt").write_text("\n".join(map(str, [len(bags), len(words), len(entries), *entries])))
    (tmp_path / "vocab.a.txt").write_text("\n".join(words))
    with pytest.raises(tg.InputError, match="no order"):
        tg.build(tmp_path / "docword.a.txt", levels=3).score(window=10)


def test_the_report_is_the_same_at_any_thread_count(grove):
    one, two = (tg.open(grove.path, threads=n).score(held_out=True, window=5).to_json() for n in (1, 2))
    assert one == two


def test_the_last_step_of_the_trace_has_the_coherence_of_the_leaves(grove):
    last = trace_frame(grove).row(-1, named=True)
    assert (last["topics"], last["npmi"]) == pytest.approx((6, grove.score().levels["npmi"][1]))


def test_weak_spots_name_the_worst_for_their_level_and_a_better_parent(grove):
    report, child = grove.score(), grove.tree.level(2)[0]
    elsewhere = next(topic for topic in grove.tree.level(1) if topic.id != child.parent)
    topics = report.topics.with_columns(
        npmi=pl.when(id=child.id).then(0.3).otherwise(pl.col("level") * 0.2), nearest_parent=pl.lit(elsewhere.id)
    )
    edges = report.edges.with_columns(embed_sim=pl.when(child=child.id).then(0.1).otherwise(0.5))
    topic, edge = (spot for spot in weak_spots(grove.tree, topics, edges) if spot.kind != "twins")
    assert (topic.topics, edge.topics) == ([child.id], [child.parent, child.id])
    assert "NPMI 0.30; 0.40 is usual at level 2" in topic.text
    assert f"nearer to {elsewhere.id} “{elsewhere.name}”" in edge.text


def test_siblings_with_the_same_words_are_pointed_out(grove):
    first, second, third = grove.tree.level(1)
    tree = TopicTree((first, replace(second, words=first.words), third))
    report = grove.score()
    spots = weak_spots(tree, report.topics.clear(), report.edges.clear())
    assert [(spot.kind, spot.topics) for spot in spots] == [("twins", [first.id, second.id])]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"held_out": ARTICLES}, "trained on all of these"),
        ({"reference": ["Zeppelins and walruses."]}, "none of the topics' terms"),
        ({"label_column": "topic"}, "one of: source, desk"),
        ({"label_column": "source"}, "into groups"),
        ({"refits": -1}, "from 0 to"),
        ({"top_words": 1}, "from 2 to"),
        ({"window": 0}, "holds no pair"),
        ({"text_column": "body"}, "none is given"),
        ({"windows": 5}, "no option 'windows'"),
    ],
)
def test_a_mistake_is_named(grove, options, message):
    with pytest.raises(tg.InputError, match=message):
        grove.score(**options)


def test_a_grove_in_three_languages_scores_as_it_would_in_one():
    rows = translations(paired=1)
    alone, joined = (
        tg.build(own, levels=6, text_column="text", **pairs).score(top_words=5, held_out=True)
        for own, pairs in (([row for row in rows if row["tongue"] == "en"], {}), (rows, {"pair_column": "pair"}))
    )
    assert joined.overall["u_mass"] == pytest.approx(alone.overall["u_mass"], abs=0.2)
    assert joined.held_out.perplexity == pytest.approx(alone.held_out.perplexity, rel=0.25)
