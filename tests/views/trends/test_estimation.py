import numpy as np
import polars as pl
import pytest
from scipy import sparse, stats

from topicgrove import InputError
from topicgrove.views.trends.axis import axis_of
from topicgrove.views.trends.columns import covariates
from topicgrove.views.trends.estimation import estimate_trends
from topicgrove.views.trends.findings import findings
from topicgrove.views.trends.regression import false_discovery_rates

USUAL = np.array([0.3, 0.25, 0.2, 0.1, 0.08, 0.04, 0.02, 0.01])
NOTHING = "No topic's share differs"


def drawn(rng, means):
    """Shares with these means, and as lopsided as real ones: most of a document is one topic."""
    amounts = rng.gamma(0.3 * means) + 1e-300
    return amounts / amounts.sum(axis=1, keepdims=True)


def moved(amount):
    """The usual means, with so much going from topic 0 to topic 3 in each document."""
    return USUAL + np.outer(amount, np.eye(8)[3] - np.eye(8)[0])


def estimated(shares, values, adjust=(), weights=None):
    axis, names = axis_of(pl.Series("x", values), None), {f"t{n}": "name" for n in range(shares.shape[1])}
    blocks = covariates([pl.Series("other", own) for own in adjust])
    topics = estimate_trends(
        names, sparse.csr_array(shares), axis, blocks, np.ones(len(shares)) if weights is None else weights
    )
    return topics, findings("x", axis, topics), axis.values


def test_a_planted_rise_and_fall_are_recovered_and_nothing_else():
    rng = np.random.default_rng(0)
    years = rng.integers(2010, 2020, 5000)
    topics, found, _ = estimated(drawn(rng, moved(0.015 * (years - 2010))), years)
    assert [topic.direction for topic in topics] == ["falling", None, None, "rising", None, None, None, None]
    assert topics[3].slope.low < 0.015 < topics[3].slope.high
    assert len(found) == 2


def test_a_burst_in_one_year_is_a_peak_and_no_rise():
    rng = np.random.default_rng(0)
    years = rng.integers(2010, 2019, 4000)
    topics, found, _ = estimated(drawn(rng, moved(0.2 * (years == 2014))), years)
    assert topics[3].direction is None
    assert any(line.startswith("t3 “name” peaks in 2014") for line in found)


def test_a_topic_that_sets_a_group_apart_is_named():
    rng = np.random.default_rng(0)
    groups = rng.choice(["north", "south"], 2000)
    _, found, _ = estimated(drawn(rng, moved(0.15 * (groups == "north"))), groups)
    assert sorted(line.split(" “")[0] for line in found) == ["x north has more of t3", "x south has more of t0"]
    assert not any(";" in line for line in found)


@pytest.mark.parametrize(
    "column",
    [
        lambda rng: rng.integers(2010, 2020, 400),
        lambda rng: rng.lognormal(0, 2, 400),
        lambda rng: rng.choice(list("abcd"), 400, p=[0.7, 0.2, 0.07, 0.03]),
        lambda rng: np.array(["big"] * 380 + list("abcdefgghhiiijjjkkkk")),
    ],
    ids=["years", "skewed numbers", "unequal groups", "tiny groups"],
)
def test_nothing_is_found_where_there_is_nothing(column):
    rng = np.random.default_rng(0)
    runs = [
        estimated(drawn(rng, moved(np.zeros(400))), column(rng), weights=rng.lognormal(0, 0.5, 400)) for _ in range(100)
    ]
    assert sum(not found[0].startswith(NOTHING) for _, found, _ in runs) <= 5


def test_intervals_hold_the_truth_about_as_often_as_they_claim():
    rng, held = np.random.default_rng(0), []
    groups = np.repeat(["a", "b", "c"], [400, 150, 50])
    for _ in range(60):
        topics, _, _ = estimated(drawn(rng, moved(0.1 * (groups == "b"))), groups, weights=rng.uniform(0.3, 3, 600))
        low, high = (np.array([getattr(topic, end) for topic in topics]).T for end in ("low", "high"))
        held.append((low <= moved([0, 0.1, 0])) & (moved([0, 0.1, 0]) <= high))
    assert 0.94 <= np.mean(held) <= 0.985


def test_adjusting_removes_a_difference_that_other_columns_cause_and_keeps_a_real_one():
    rng = np.random.default_rng(0)
    region, age = rng.choice([1, 2, 3], 6000), rng.uniform(0, 1, 6000)
    party = np.where(rng.random(6000) < 0.1 + 0.4 * (region == 2) + 0.4 * age, "red", "blue")
    caused = 0.12 * (region == 2) + 0.1 * age
    shares = drawn(rng, moved(caused))
    assert not estimated(shares, party)[1][0].startswith(NOTHING)
    assert estimated(shares, party, [region, age])[1][0].startswith(NOTHING)
    topics, _, values = estimated(drawn(rng, moved(caused + 0.06 * (party == "red"))), party, [region, age])
    red = values.index("red")
    assert topics[3].q[red] < 0.05
    assert topics[3].share[red] == pytest.approx(0.1 + caused.mean() + 0.06, abs=0.02)


def test_weighted_shares_and_slopes_are_numpys():
    rng = np.random.default_rng(0)
    years, weights, shares = rng.integers(2010, 2013, 300), rng.uniform(1, 9, 300), drawn(rng, moved(np.zeros(300)))
    topic = estimated(shares, years, weights=weights)[0][1]
    means = [np.average(shares[years == year, 1], weights=weights[years == year]) for year in (2010, 2011, 2012)]
    assert topic.share == pytest.approx(means, rel=1e-5)
    assert topic.slope.change == pytest.approx(np.polyfit(years, shares[:, 1], 1, w=np.sqrt(weights))[0], rel=1e-5)
    assert estimated(shares, years, weights=1000 * weights)[0][1].high == pytest.approx(topic.high)


def test_all_or_nothing_shares_get_wilsons_interval():
    shares = np.tile(np.arange(500) < 100, 2)[:, None].astype(float)
    topic = estimated(shares, np.repeat(["a", "b"], 500))[0][0]
    expected = stats.binomtest(100, 500).proportion_ci(method="wilson")
    assert (topic.low[0], topic.high[0]) == pytest.approx(expected, abs=1e-4)


def test_a_topic_that_holds_everything_has_no_trend():
    topics, found, _ = estimated(np.ones((60, 1)), np.arange(60) % 4 + 2000)
    assert found[0].startswith(NOTHING)
    assert topics[0].share == [1] * 4


def test_a_column_that_tells_the_groups_cannot_be_adjusted_for():
    rng = np.random.default_rng(0)
    towns = rng.integers(0, 4, 100)
    with pytest.raises(InputError, match="cannot be told apart"):
        estimated(drawn(rng, moved(np.zeros(100))), np.where(towns < 2, "north", "south"), [towns])


def test_false_discovery_rates_are_scipys():
    p = np.random.default_rng(0).random((5, 8)) ** 3
    assert false_discovery_rates(p).ravel() == pytest.approx(stats.false_discovery_control(p.ravel()))
