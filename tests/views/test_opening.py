import pytest

import topicgrove as tg

VIEWS = {
    "export": lambda grove: [file.read_bytes() for file in tg.export(grove, "out")],
    "trends": lambda grove: tg.trends(grove, "year"),
    "trend_columns": lambda grove: tg.trend_columns(grove),
    "compare": lambda grove: tg.compare(grove, grove),
    "plot": lambda grove: [text.get_text() for text in tg.plot(grove, "tree").axes[0].texts],
    "plot of several": lambda grove: [text.get_text() for text in tg.plot([grove, grove], "tree").axes[0].texts],
    "plot by name": lambda grove: [text.get_text() for text in tg.plot({"mine": grove}, "tree").axes[0].texts],
}


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_a_view_takes_a_groves_path_and_refuses_anything_else(view, articles_grove, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert view(articles_grove.path) == view(str(articles_grove.path)) == view(articles_grove)
    with pytest.raises(tg.InputError, match="Give a grove, or the path"):
        view(articles_grove.documents)
    with pytest.raises(tg.InputError, match="no such grove"):
        view("missing")
