import re
import socket
import subprocess
import sys
import threading
import webbrowser

import httpx2
import pytest

from topicgrove.grove import demo
from topicgrove.web import server


@pytest.fixture
def served(monkeypatch):
    """The addresses of the servers that were run. Each is interrupted at once, as by Ctrl+C."""
    addresses = []

    def run(self):
        addresses.append(self.url)
        self._socket.close()
        raise KeyboardInterrupt

    monkeypatch.setattr(server.Server, "run", run)
    return addresses


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def test_serve_prints_an_address_that_answers(articles_grove):
    arguments = [sys.executable, "-m", "topicgrove", "serve", articles_grove.path, "--port", "0", "--no-open"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            assert httpx2.get(f"{address}api/map", trust_env=False, timeout=60).json()["documents"] == 360
        finally:
            process.kill()


def test_the_browser_is_opened_at_the_address_and_an_interrupt_ends_quietly(
    command, articles_grove, served, monkeypatch
):
    opened, called = [], threading.Event()
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(webbrowser, "open", lambda address: (opened.append(address), called.set()))
    outcomes = [command("serve", articles_grove.path, "--port", 0, *more) for more in (["--no-open"], [])]
    assert [(outcome.status, outcome.err) for outcome in outcomes] == [(0, "")] * 2
    assert called.wait(30) and opened == served[1:]


def test_a_taken_port_is_refused_if_named_and_passed_over_if_not(
    command, articles_grove, served, taken_port, monkeypatch
):
    outcome = command("serve", articles_grove.path, "--port", taken_port, "--no-open")
    assert outcome.status == 2 and "--port" in outcome.err
    monkeypatch.setattr(server, "USUAL_PORT", taken_port)
    assert command("serve", articles_grove.path, "--no-open").status == 0
    assert len(served) == 1 and f":{taken_port}/" not in served[0]


def test_a_missing_grove_is_named(command, tmp_path):
    outcome = command("serve", tmp_path / "none.grove", "--no-open")
    assert outcome.status == 2 and "none.grove" in outcome.err


@pytest.mark.parametrize(
    ("terminal", "more", "serves"), [(False, [], False), (False, ["--port", 0], True), (True, [], True)]
)
def test_the_demo_ends_in_the_server_except_in_a_script(
    command, articles_grove, served, monkeypatch, terminal, more, serves
):
    monkeypatch.setattr(demo, "build_demo", lambda *_, **__: articles_grove)
    monkeypatch.setattr(server, "USUAL_PORT", 0)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    outcome = command("demo", "--no-open", *more)
    assert articles_grove.tree["t1"].name in outcome.out
    assert (bool(served), "topicgrove serve" in outcome.out) == (serves, not serves)
