import time

import httpx2
import pytest

import topicgrove as tg
from tests.articles import articles
from tests.groves import copy_of
from tests.web.conftest import running


@pytest.fixture
def served(articles_grove, tmp_path):
    path = copy_of(articles_grove, tmp_path).path
    with running(path) as server, httpx2.Client(base_url=server.url, trust_env=False, timeout=120) as client:
        yield path, server, client


def test_only_a_whole_request_from_the_own_page_or_a_program_edits(served):
    path, _, client = served
    rename = {"action": "rename", "topic": "t1", "name": "Mine"}
    assert client.get("/api/edit", params=rename).status_code == 405
    assert client.post("/api/edit", params=rename, headers={"Origin": "null"}).status_code == 403
    assert client.post("/api/edit", params=rename | {"nmae": "x"}).status_code == 400
    assert client.post("/api/edit", params={"action": "_log"}).status_code == 400
    assert tg.open(path).edits == []
    assert client.post("/api/edit", params=rename).json() == {"edit": "rename t1 to Mine"}
    assert "Mine" in [topic["name"] for topic in client.get("/api/map").json()["topics"]]


def test_the_server_answers_throughout_an_addition_and_then_finds_the_document(served):
    path, _, client = served
    tg.open(path).add([{"id": "new", "text": f"A quokka. {articles(1)[0]['text']}"}])
    deadline = time.monotonic() + 120
    while not (answer := client.get("/api/search", params={"q": "quokka"}).raise_for_status().json())["total"]:
        assert time.monotonic() < deadline, "the server never took up the change"
        assert client.get("/api/search", params={"q": "comet"}).json()["total"]
        time.sleep(0.05)
    assert answer["documents"][0]["id"] == "new"


def test_the_page_renames_merges_and_undoes(served, visit):
    from playwright.sync_api import expect

    path, server, _ = served
    page = visit(f"{server.url}#topic=t5")
    page.get_by_text("Edit this topic").click()
    page.get_by_label("Name", exact=True).fill("<b>Mine</b>")
    page.get_by_role("button", name="Rename").click()
    expect(page.locator("#panel h2")).to_have_text("<b>Mine</b>")
    page.get_by_text("Edit this topic").click()
    page.get_by_label("Merge into…").select_option("t6")
    page.get_by_role("button", name="Merge").click()
    expect(page.locator("#panel header")).to_contain_text("60 documents")
    expect(page.locator("#panel .kicker")).to_contain_text("t6")
    page.get_by_text("Edit this topic").click()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#panel header")).to_contain_text("30 documents")
    assert [str(edit) for edit in tg.open(path).edits] == ["rename t5 to <b>Mine</b>"]
