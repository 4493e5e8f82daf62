import httpx2
import pytest
from playwright.sync_api import expect

from tests.taxonomy.prose import taxonomy  # noqa: F401
from tests.web.conftest import running


@pytest.fixture(scope="module")
def url(taxonomy):  # noqa: F811
    with running(taxonomy.grove.path) as server:
        yield server.url


def test_a_search_offers_neighbours_which_lead_to_the_term_its_evidence_and_back(visit, url):
    page = visit(f"{url}#q=wind+instruments")
    expect(page.locator("section:has(h3:text('Broader terms')) a")).to_have_text(["instrument"])
    page.click("text=in the taxonomy")
    expect(page.locator("#panel h2")).to_have_text("wind instrument")
    page.click(".disk [data-term='oboe'] circle")
    expect(page.locator("#panel h2")).to_have_text("oboe")
    page.click(".hits .about a")
    expect(page.locator("article")).to_contain_text("oboes, flutes and other wind instruments")
    page.click("section:has(h3:text('Terms it explains')) a:text('flute')")
    expect(page.locator("#panel h2")).to_have_text("flute")
    page.click("a.bar")
    expect(page.locator("section:has(h3:text('Terms it explains'))")).to_contain_text("flute")


def test_dragging_brings_the_point_that_was_held_to_the_pointer(visit, url):
    page = visit(f"{url}#term=instrument")
    violin, disk = page.locator(".disk [data-term='violin'] circle"), page.locator(".disk")

    def middle(shape):
        box = shape.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    page.mouse.move(*middle(violin))
    page.mouse.down()
    page.mouse.move(*middle(disk), steps=3)
    page.mouse.up()
    assert middle(violin) == pytest.approx(middle(disk), abs=5)
    expect(page.locator("#panel h2")).to_have_text("instrument")


def test_a_query_that_is_no_term_has_no_neighbours_and_an_unknown_term_is_refused(url):
    with httpx2.Client(base_url=url, trust_env=False, timeout=120) as client:
        assert client.get("api/neighbours?q=(+quokka").json() == {"term": None, "broader": [], "narrower": []}
        assert "no term 'quokka'" in client.get("api/concept?term=quokka").json()["error"]
