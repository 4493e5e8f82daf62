from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import polars as pl
import pytest

import topicgrove as tg
from tests.quality.articles import articles
from topicgrove.grove.scoring.votes import VOTE, edge_sheet
from topicgrove.tree.topic_tree import TopicTree
from topicgrove.views.plots import tree as tree_module
from topicgrove.views.plots.plot import plot


@pytest.fixture(scope="module")
def grove():
    return tg.build(articles(), levels=(3, 6), language="en")


@pytest.fixture(scope="module")
def flat():
    return tg.build(articles(), levels=4, model="lda", language="en")


def texts_of(svg):
    return [element.text for element in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


def written(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def test_the_tree_shows_every_topic_inside_the_picture_without_overlap(grove):
    figure = plot(grove, "tree")
    assert {topic.name for topic in grove.tree} <= set(written(figure))
    boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_a_branch_shows_only_its_own_topics(grove):
    top = grove.tree.children()[1]
    names = set(written(plot(grove, "tree", topic=top.id))) & {topic.name for topic in grove.tree}
    assert names == {top.name, *(child.name for child in grove.tree.children(top))}


def test_a_large_tree_is_cut_at_a_level_and_says_so(grove, monkeypatch):
    monkeypatch.setattr(tree_module, "USUAL_ROWS", 5)
    assert "Documents: 240. Topics: 3, and 6 more below these." in written(plot(grove, "tree"))
    monkeypatch.setattr(tree_module, "MOST_ROWS", 5)
    with pytest.raises(tg.InputError, match="would take 6 rows"):
        plot(grove, "tree", depth=2)


@pytest.mark.parametrize("name", ["$x$ and $\\nonsense{$", "_<b>&amp;</b>"])
def test_names_stay_text(grove, tmp_path, name):
    renamed = tg.open(grove.path)
    renamed.tree = TopicTree(tuple(replace(topic, name=f"{name}\x00\n") for topic in grove.tree))
    plot(renamed, "tree", tmp_path / "tree.svg")
    assert texts_of(tmp_path / "tree.svg").count(name) == 9
    plot({name: grove}, "edges").savefig(tmp_path / "later.png")
    plot({name: grove}, "edges", tmp_path / "edges.svg")
    assert name in texts_of(tmp_path / "edges.svg")


def test_a_file_is_the_same_every_time_whatever_the_users_settings(grove, tmp_path):
    plot(grove, "tree", tmp_path / "one.svg")
    with mpl.rc_context({"font.size": 30, "text.usetex": True}):
        plot(grove, "tree", tmp_path / "two.svg")
        assert mpl.rcParams["text.parse_math"]
    assert (tmp_path / "one.svg").read_bytes() == (tmp_path / "two.svg").read_bytes()


def test_the_trace_goes_on_from_phase_to_phase(grove):
    first, second = (line for line in plot(grove, "trace").axes[0].lines if line.get_marker() == "o")
    assert [*first.get_ydata(), *second.get_ydata()] == [step.fit for step in grove.trace]
    assert second.get_xdata()[0] == first.get_xdata()[-1] + 1


def test_coherence_has_a_dot_for_each_topic_at_its_level(grove):
    x, y = plot(grove, "coherence").axes[0].collections[0].get_offsets().T
    assert np.rint(x).tolist() == [topic.level for topic in grove.tree]
    assert y.tolist() == grove.score().topics["npmi"].to_list()


def test_edge_quality_runs_from_the_mean_of_all_links_to_the_strongest(grove):
    edges, curve = grove.score().edges, plot(grove, "edges").axes[0].lines[0].get_ydata()
    assert [curve[0], curve[-1]] == pytest.approx([edges["embed_sim"].mean(), edges.sort("strength")["embed_sim"][-1]])


def test_groves_of_different_depths_and_one_name_stand_side_by_side(grove, flat):
    figure = plot([grove, flat], "compare")
    assert [[bar.get_height() for bar in bars] for bars in figure.axes[0].containers] == [[3, 6], [4]]
    assert [text.get_text() for text in figure.legends[0].texts] == ["1: grove (hartm)", "2: grove (lda)"]


def test_a_flat_grove_has_no_edges_to_plot(flat):
    assert len(plot(flat, "compare").axes) == 4
    with pytest.raises(tg.InputError, match="no edges"):
        plot(flat, "edges")


def test_votes_are_drawn_with_each_measures_auc(grove, tmp_path):
    sheet = edge_sheet(grove.tree, 18)
    in_tree = [grove.tree[code.split("-")[1]].parent == code.split("-")[0] for code in sheet["pair"]]
    sheet.with_columns(pl.Series(VOTE, in_tree)).write_csv(tmp_path / "votes.csv")
    figure = plot(grove, "votes", votes=tmp_path / "votes.csv")
    assert figure.axes[0].get_title("left") == "EmbedSim: ROC AUC 1.000"
    assert [text.get_text() for text in figure.legends[0].texts] == ["6 good edges", "12 bad edges"]
