"""The examples in the manual run as they stand."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_run(page, articles_csv, articles_grove, command, tmp_path, monkeypatch):
    shutil.copy(articles_csv, tmp_path)
    shutil.copytree(articles_grove.path, tmp_path / "articles.grove")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": __name__}
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            exec(compile(code, page.name, "exec", dont_inherit=True), names)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            if line.startswith("topicgrove"):
                outcome = command(*shlex.split(line, comments=True)[1:])
                assert outcome.status == 0, f"{line}\n{outcome.err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
