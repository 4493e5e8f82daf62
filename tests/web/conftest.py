import os
import shutil
import threading
from contextlib import contextmanager

import httpx2
import pytest

import topicgrove as tg
from tests.articles import articles, write_csv
from topicgrove.web.server import Server

HOSTILE = '</script><img src="x.png" onerror="alert(1)"> <b>x</b>'
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def running(path):
    server = Server(path, 0)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield server
    finally:
        server.stop()
        thread.join()


@pytest.fixture(scope="session")
def grove(tmp_path_factory):
    """The articles from two sources that both have an `a000`, with a hostile document and a long one of many pages."""
    folder, rows = tmp_path_factory.mktemp("web"), articles()
    hostile = rows[0] | {"title": HOSTILE, "text": f"🙂🙂 The quokka {HOSTILE} saw a telescope. {rows[0]['text']}"}
    pages = [row["text"] + " A wombat." * (page == 25) for page, row in enumerate(rows[1::12], 1)]
    book = rows[1] | {"id": "shelf/a book #1?.pdf", "title": "A book", "text": "\f".join(pages)}
    sources = write_csv(folder / "daily.csv", rows), write_csv(folder / "weekly.csv", [hostile, book, *rows[2:40]])
    return tg.build(list(sources), levels=(4, 12), strip_boilerplate=False, output=folder / "news.grove")


@pytest.fixture(scope="module")
def server(grove):
    with running(grove.path) as server:
        yield server


@pytest.fixture(scope="module")
def client(server):
    with httpx2.Client(base_url=server.url, trust_env=False, timeout=120) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    lacking = pytest.fail if os.environ.get("CI") else pytest.skip
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not program:
        lacking(f"No browser is on PATH (looked for {', '.join(BROWSERS)}). On Debian: apt-get install chromium")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens an address in a new window. The test fails if the page logs an error or asks for anything elsewhere."""
    contexts, faults = [], []

    def visit(address, *, size=(1400, 860), refusals=False, **options):
        """With `refusals`, the browser's own report of a failed request is expected."""
        window = dict(zip(("width", "height"), size, strict=True))
        contexts.append(browser.new_context(viewport=window, **{"reduced_motion": "reduce"} | options))
        page, own = contexts[-1].new_page(), address.partition("#")[0]

        def logged(message):
            if message.type in ("error", "warning") and not (refusals and message.text.startswith("Failed to load")):
                faults.append(message.text)

        page.on("console", logged)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.goto(address)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
