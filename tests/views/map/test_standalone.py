import json
import re

import pytest

import topicgrove as tg
from tests.articles import articles, write_csv
from topicgrove.views.map import standalone

SECRETS = {
    "ids": ["smith-divorce", "clients", "cabinet"],
    "metadata": ["confidential-remark", "secret-label"],
    "texts": ["hapaxlegomenon"],
}


@pytest.fixture(scope="module")
def grove(tmp_path_factory):
    """Files, of which only the first has a title, described by a table."""
    root = tmp_path_factory.mktemp("private")
    (root / "clients").mkdir()
    rows = articles(48)
    for number, row in enumerate(rows):
        opening = "# A real title\n\nhapaxlegomenon " * (number == 0)
        (root / "clients" / f"smith-divorce-{number}.{'txt' if number else 'md'}").write_text(opening + row["text"])
    table = [
        {"id": file.name, "remark": "confidential-remark", "tags": "secret-label" * ("-1" in file.name)}
        for file in sorted((root / "clients").iterdir())
    ]
    catalogue = write_csv(root / "catalogue.csv", table)
    return tg.build(root / "clients", metadata=catalogue, levels=4, output=root / "cabinet.grove")


def data_of(page):
    return json.loads(re.search(r'id="grove">(.*?)</script>', page)[1])


@pytest.mark.parametrize("asked", [None, *SECRETS])
def test_the_file_holds_titles_and_only_what_else_is_asked_for(grove, asked, command, tmp_path):
    options = ["--in-map", asked] if asked else []
    assert command("export", grove.path, "-o", tmp_path, "--include", "all", *options).status == 0
    page = (tmp_path / "map.html").read_text("utf-8")
    assert "A real title" in page
    assert [secret for own in SECRETS.values() for secret in own if secret in page] == SECRETS.get(asked, [])
    assert str(grove.path.parent) not in page


def test_an_unknown_thing_to_hold_is_refused_before_anything_is_written(grove, command, tmp_path):
    outcome = command("export", grove.path, "-o", tmp_path / "out", "--in-map", "text")
    assert outcome.status == 2 and "ids, metadata, texts" in outcome.err
    assert not (tmp_path / "out").exists()


def test_more_text_than_a_browser_can_open_is_refused(grove, monkeypatch):
    monkeypatch.setattr(standalone, "MOST_TEXT_BYTES", 1000)
    with pytest.raises(tg.InputError, match="topicgrove serve"):
        standalone.map_html(grove, ["texts"])


def test_every_titled_document_is_listed_in_its_home(articles_grove):
    listed = [(own["title"], own["home"]) for own in data_of(standalone.map_html(articles_grove))["documents"]]
    rows = articles_grove.documents.select("title", "path").iter_rows()
    assert sorted(listed) == sorted((title, path.split("/")[-1]) for title, path in rows)


def test_a_notebook_keeps_no_secrets_and_no_more_than_its_limit(grove, articles_grove, monkeypatch):
    assert [secret for own in SECRETS.values() for secret in own if secret in grove._repr_html_()] == []
    monkeypatch.setattr(standalone, "NOTEBOOK_DOCUMENTS", 36)
    assert articles_grove._repr_html_().count("&quot;home&quot;") == 36
