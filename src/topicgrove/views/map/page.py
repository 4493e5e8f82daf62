"""The page's many files joined: into one script and one style sheet, which load sooner, or into one HTML text."""

import base64
import hashlib
import json
import posixpath
import re
from importlib.resources import files
from typing import Any

_PAGE = files("topicgrove") / "web" / "page"
_STYLES = ("base", "frame", "map", "panel", "charts")
# The page's modules keep to these two forms, which is what lets them be joined without a bundler.
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)
_STYLE_SHEET = '<link rel="stylesheet" href="page.css">\n'
_SCRIPT = '<script type="module" src="page.js"></script>'
_CHARSET = '<meta charset="utf-8">\n'


def served_files() -> dict[str, tuple[str, str]]:
    """The type and the content at each address."""
    return {
        "/": ("text/html", _read("index.html")),
        "/page.css": ("text/css", _style()),
        "/page.js": ("text/javascript", _script("served.js")),
    }


def page_with(data: Any) -> str:
    """All in one, under a policy that lets it run its own script and reach nothing."""
    script, style = _script("standalone.js"), _style()
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )
    head = f'{_CHARSET}<meta http-equiv="Content-Security-Policy" content="{policy}">\n<style>{style}</style>\n'
    # Without a "<", no title can end the element that holds it.
    grove = json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=str).replace("<", "\\u003c")
    body = f'<script type="application/json" id="grove">{grove}</script>\n<script type="module">{script}</script>'
    return _read("index.html").replace(_STYLE_SHEET, "").replace(_CHARSET, head).replace(_SCRIPT, body)


def _style() -> str:
    return "".join(_read(f"styles/{name}.css") for name in _STYLES)


def _script(entry: str) -> str:
    modules: dict[str, str] = {}
    _gather(entry, modules)
    return "\n".join(["const modules = {};", *modules.values()])


def _gather(name: str, modules: dict[str, str]) -> None:
    """Add a module, after those that it imports, as a function that keeps its names to itself."""

    def imported(statement: re.Match[str]) -> str:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(name), statement[2]))
        if path not in modules:
            _gather(path, modules)
        return f'const {statement[1]} = modules["{path}"];'

    source = _IMPORT.sub(imported, _read(name))
    exports, body = ", ".join(own for _, own in _EXPORT.findall(source)), _EXPORT.sub(r"\1", source)
    modules[name] = f'modules["{name}"] = (() => {{\n{body}return {{ {exports} }};\n}})();'


def _read(name: str) -> str:
    return _PAGE.joinpath(name).read_text("utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
