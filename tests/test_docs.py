"""The manual's examples run as they stand, its links lead somewhere, and its references agree with the code."""

import ast
import inspect
import re
import shlex
import shutil
from importlib import import_module
from pathlib import Path

import pytest

import topicgrove as tg
from tests import command_reference
from topicgrove.cli import _parser
from topicgrove.web import edits
from topicgrove.web.app import application

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
ENDLESS = ("serve", "demo")


def text_of(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def commands_in(code):
    lines = (line.removeprefix("$ ") for line in code.replace("\\\n", " ").splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("topicgrove ")]


def each_page(pattern):
    pages = [page for page in PAGES if re.search(pattern, page.read_text("utf-8"))]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@each_page("```(python|sh)\n")
def test_examples_run(page, articles_csv, articles_grove, command, tmp_path, monkeypatch):
    shutil.copy(articles_csv, tmp_path)
    shutil.copytree(articles_grove.path, tmp_path / "articles.grove")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": __name__}
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            exec(compile(code, page.name, "exec", dont_inherit=True), names)
        for arguments in commands_in(code) if language == "sh" else ():
            if arguments[0] not in ENDLESS:
                outcome = command(*arguments)
                assert outcome.status == 0, f"{arguments}\n{outcome.err}"


@each_page("```(console|sh)\n")
def test_commands_that_cannot_run_here_have_real_flags(page):
    for _, code in BLOCK.findall(page.read_text("utf-8")):
        for arguments in commands_in(code):
            if not {"--help", "--version"} & set(arguments):
                _parser(arguments).parse_args(arguments)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page(r"\]\(")
def test_links_lead_to_files_and_their_headings(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text("utf-8")))
    targets = [(page.parent / (name or page.name), anchor) for name, anchor in links]
    assert [file.name for file, _ in targets if not file.exists()] == []
    assert [(file.name, anchor) for file, anchor in targets if anchor and anchor not in anchors_of(file)] == []


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in readme] == []


def test_the_command_reference_is_what_the_parsers_give():
    assert text_of("commands.md") == command_reference.page(), "Run `python -m tests.command_reference`."


def test_the_python_reference_has_every_public_name_and_no_other():
    named = {owner: set(re.findall(rf"`{owner}\.(\w+)", text_of("python.md"))) for owner in ("tg", "grove")}
    for_the_package = {"changing", "placing", "search_encoder", "searcher"}
    assert named["tg"] == set(dir(tg))
    assert {name for name in vars(tg.Grove) if not name.startswith("_")} - for_the_package - named["grove"] == set()
    assert named["grove"] - set(dir(tg.Grove)) == set()


def test_the_python_reference_has_the_real_parameters_and_defaults():
    calls = re.findall(r"(?:^\||`,) `((?:tg|grove)\.\w+\(.*?\))`", text_of("python.md"), re.MULTILINE)
    assert len(calls) > 30
    for call in (ast.parse(text, mode="eval").body for text in calls):
        function = getattr(tg if call.func.value.id == "tg" else tg.Grove, call.func.attr)
        real = [own for own in inspect.signature(function).parameters.values() if own.name != "self"]
        told = [(name.id, inspect.Parameter.empty) for name in call.args]
        told += [
            (own.arg, ast.literal_eval(own.value) if own.arg else inspect.Parameter.empty) for own in call.keywords
        ]
        assert told == [(None if own.kind is own.VAR_KEYWORD else own.name, own.default) for own in real], function


def test_the_http_reference_has_every_route_and_edit_and_no_other():
    routes = [route for route in application(None)._app.routes if route.path.startswith("/api/")]
    served = {f"{method} {route.path}" for route in routes for method in route.methods - {"HEAD"}}
    assert set(re.findall(r"^\| `([A-Z]+ /\S+)`", text_of("http.md"), re.MULTILINE)) == served
    actions = text_of("http.md").partition("| `action` |")[2].partition("\n\n")[0]
    assert re.findall(r"^\| `(\w+)`", actions, re.MULTILINE) == list(edits._ARGUMENTS)


# For each row of limits.md, in order: the module that holds its numbers, and their names.
LIMITS = """
    sources.limits DOCUMENT_SIZE
    sources.limits FILE_SIZE
    sources.limits FREE_EXPANSION EXPANSION
    sources.limits ARCHIVE_DEPTH
    sources.limits SHEET_CELLS
    sources.limits NESTING
    sources.limits HTML_NESTING
    sources.formats.uci _MOST_EMPTY
    grove.joining.pairs MOST_ALIKE
    text.splitting _LONGEST_WORD
    models.checks MOST_LEVELS MOST_TOPICS
    models.hdp.estimator MOST_SLOTS
    models.embedded.points MOST_DIMENSIONS
    grove.steering.outline MOST_TOPICS MOST_DEPTH MOST_BYTES
    tree.edits LONGEST_NAME
    grove.editing.splitting MOST_PARTS
    search.query LONGEST
    grove.searching.examples MOST_DOCUMENTS
    web.query MOST_RESULTS
    web.uploads UPLOAD_LIMIT
    quality.lists LONGEST_LIST
    quality.agreement MOST_LABELS
    grove.scoring.score MOST_REFITS
    views.trends.axis MOST_PERIODS
    views.trends.axis MOST_VALUES
    views.trends.columns MOST_ADJUSTED_VALUES
    views.trends.plot MOST_PANELS
    views.plots.tree MOST_ROWS
    views.plots.style COLOURS
    views.map.standalone MOST_DOCUMENTS
    views.map.standalone NOTEBOOK_DOCUMENTS
    views.map.standalone MOST_TEXT_BYTES
"""


def test_the_stated_limits_are_those_of_the_code():
    rows = re.findall(r"^\| (.*) \| (\d.*) \|$", text_of("limits.md"), re.MULTILINE)
    for (what, limit), (module, *names) in zip(rows, map(str.split, LIMITS.strip().splitlines()), strict=True):
        stated = [int(n.replace(",", "")) * (10**6 if mb else 1) for n, mb in re.findall(r"(\d[\d,]*)( MB)?", limit)]
        values = [getattr(import_module(f"topicgrove.{module}"), name) for name in names]
        assert stated == [len(value) if isinstance(value, tuple) else value for value in values], what
