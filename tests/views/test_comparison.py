import json

import numpy as np
import pytest
from scipy import sparse

import topicgrove as tg
from tests.articles import articles
from tests.groves import topic_about
from tests.two_languages import stories
from topicgrove.views.comparison import compare
from topicgrove.views.comparison.profiles import _products


@pytest.fixture(scope="module")
def other(tmp_path_factory):
    """Other articles in a flat tree, without jazz or any food."""
    rows = [row for row in articles(seed=1) if row["subject"] != "jazz" and row["desk"] != "food"]
    return tg.build([row["text"] for row in rows], levels=8, output=tmp_path_factory.mktemp("other") / "other.grove")


def test_topics_match_across_depths_and_what_was_held_back_is_found(articles_grove, other):
    result = compare(articles_grove, other.path)
    ours = {topic.id: topic for topic in result.first.topics}
    for word in ("telescope", "volcano", "racket", "soprano"):
        found = ours[topic_about(articles_grove, word, 2).id]
        assert (found.status, found.nearest) == ("matched", topic_about(other, word, 1).id), word
    missing = {topic_about(articles_grove, "saxophone", 2).id, topic_about(articles_grove, "recipe", 1).id}
    assert {topic.id for topic in result.first.only} == missing
    assert ours[topic_about(articles_grove, "scientist", 1).id].status == "partly"
    assert result.second.only == []


def test_common_and_rare_words_both_count_in_the_products_of_topics():
    rng, rates = np.random.default_rng(0), np.geomspace(0.001, 1, 300)
    ours, theirs = (rng.random((n, 300)) * (rng.random((n, 300)) < rates) for n in (50, 70))
    assert _products(sparse.csr_array(ours), sparse.csr_array(theirs)) == pytest.approx(ours @ theirs.T)


def test_every_topic_of_a_grove_matches_itself(articles_grove):
    table = compare(articles_grove, articles_grove).to_frame()
    assert len(table) == 32 and set(table["status"]) == {"matched"} and (table["id"] == table["nearest"]).all()


def test_the_command_reports_in_text_and_json(articles_grove, other, command):
    jazz = topic_about(articles_grove, "saxophone", 2)
    text = command("compare", other.path, articles_grove.path).out
    assert f"{jazz.id} {jazz.name} (30)" in text.partition("Only in articles.grove, with 33%")[2]
    assert jazz.id in json.loads(command("compare", other.path, articles_grove.path, "--json").out)["second"]["only"]


def test_only_shared_languages_are_compared_and_none_is_refused(articles_grove):
    both = compare(tg.build(stories(), levels=(2, 6)), articles_grove)
    assert both.languages == ["en"]
    assert (
        sum(topic.documents for topic in both.first.topics if (topic.status, topic.level) == ("not compared", 2)) == 105
    )
    with pytest.raises(tg.InputError, match=r"share no language .* is in en; .* is in fr"):
        compare(articles_grove, tg.build([row for row in stories() if row["lang"] == "fr"], levels=3))


def test_groves_without_a_word_in_common_have_everything_to_themselves():
    pets = tg.build(["the cat and the dog sat", "a cat and a dog ran"])
    result = compare(pets, tg.build(["the stock market fell", "a stock market rose"]))
    assert [(topic.documents, topic.nearest) for topic in result.first.only + result.second.only] == [(2, None)] * 2
