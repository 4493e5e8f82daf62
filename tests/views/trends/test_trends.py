import json
import random
from xml.etree import ElementTree

import polars as pl
import pytest

import topicgrove as tg
from tests.articles import articles, read_csv, write_csv


@pytest.fixture(scope="module")
def grove(tmp_path_factory):
    """Music comes late; `coin` has nothing to do with any topic."""
    rng, folder = random.Random(0), tmp_path_factory.mktemp("trends")
    rows = [
        row
        | {
            "published": f"{rng.randint(13, 28)}/06/{rng.randint(2020 if row['desk'] == 'music' else 2015, 2024)}",
            "coin": rng.choice(["=1+1", "$x$"]) if number >= 7 else "",
            "weight": 3 if row["desk"] == "music" else 1,
            "serial": number,
        }
        for number, row in enumerate(articles())
    ]
    rows[-1] |= {"title": "", "text": "of the"}
    return tg.build([write_csv(folder / "a.csv", rows[:200]), write_csv(folder / "b.csv", rows[200:])], levels=(4, 12))


@pytest.fixture(scope="module")
def music(grove):
    return grove.search("concert")[0].path.split("/")[0]


def test_the_topic_that_was_planted_late_is_rising(grove, music):
    result = tg.trends(grove, "published")
    assert (result.kind, result.values) == ("time", list(range(2015, 2025)))
    assert [topic.id for topic in result.topics if topic.direction == "rising"] == [music]
    assert result.findings[0].startswith(music)
    assert json.loads(json.dumps(result.to_json(), allow_nan=False)) == result.to_json()


def test_shares_are_the_means_of_the_stored_ones_and_no_document_is_lost_silently(grove, music):
    result = tg.trends(grove, "coin")
    table = grove.shares().with_columns(grove.documents["coin"]).head(-1)
    topic = next(topic for topic in result.topics if topic.id == music)
    assert topic.share == pytest.approx([table.filter(coin=value)[music].mean() for value in result.values], rel=1e-4)
    assert sum(result.documents) == 352
    assert result.notes == [
        "Left out: 1 document without usable words.",
        "Left out: 7 documents without a value of coin.",
    ]
    assert result.findings == ["No topic's share differs by coin more than chance would explain."]


def test_weights_count_a_document_several_times(grove, music):
    topic, *children = tg.trends(grove, "source", topic=music, weights="weight").topics
    assert topic.overall == pytest.approx(3 / (3 + 1 + 1 + 1), abs=0.02)
    assert [child.id for child in children] == [child.id for child in grove.tree.children(grove.tree[music])]


def test_the_rise_is_gone_once_the_desk_is_held_equal(grove):
    assert tg.trends(grove, "published", adjust="desk").findings[0].startswith("No topic")


def test_only_columns_that_vary_and_repeat_are_offered_with_times_first(grove):
    names = [own["name"] for own in tg.trend_columns(grove)]
    assert names == ["year", "published", "source", "desk", "subject", "coin", "weight"]


@pytest.mark.parametrize(
    ("by", "options", "message"),
    [
        ("language", {}, "every document has the same language, en. Columns to compare by: year"),
        ("yaer", {}, "Did you mean 'year'"),
        ("year", {"weights": "desk"}, "does not hold numbers"),
        ("year", {"level": 3}, "levels 1 to 2"),
        ("desk", {"adjust": ["subject"]}, "cannot be told apart"),
    ],
)
def test_a_mistake_gets_its_cause(grove, by, options, message):
    with pytest.raises(tg.InputError, match=message):
        tg.trends(grove, by, **options)


def test_the_csv_has_a_row_for_each_topic_and_value_and_no_formula(grove, tmp_path):
    result = tg.trends(grove, "coin", level=2)
    result.to_csv(tmp_path / "trends.csv")
    rows = read_csv(tmp_path / "trends.csv")
    assert len(rows) == 2 * len(grove.tree.level(2))
    assert {row["value"] for row in rows} == {"'=1+1", "$x$"}
    assert result.to_frame().select((pl.col("share").is_between("low", "high")).all()).item()


@pytest.mark.parametrize(("by", "label"), [("coin", "$x$"), ("published", "2015"), ("serial", "by serial")])
def test_the_plot_names_every_topic_and_shows_values_as_typed(grove, tmp_path, by, label):
    tg.trends(grove, by).plot(tmp_path / "trends.svg")
    text = " ".join(ElementTree.parse(tmp_path / "trends.svg").getroot().itertext())
    assert all(f"{topic.id} {topic.name}"[:20] in text for topic in grove.tree.level(1))
    assert label in text
