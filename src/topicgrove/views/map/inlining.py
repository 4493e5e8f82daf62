"""The served page folded into one HTML text, under a policy that lets it run its own script and reach nothing."""

import base64
import hashlib
import json
import posixpath
import re
from importlib.resources import files
from typing import Any

_PAGE = files("topicgrove") / "web" / "page"
_ENTRY = "standalone.js"
# The page's modules keep to these two forms, which is what lets them be joined without a bundler.
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)
_STYLE_SHEET = re.compile(r'<link rel="stylesheet" href="([^"]+)">\n')
_SCRIPT = '<script type="module" src="served.js"></script>'
_CHARSET = '<meta charset="utf-8">\n'


def page_with(data: Any) -> str:
    page, modules = _read("index.html"), dict[str, str]()
    _gather(_ENTRY, modules)
    script = "\n".join(["const modules = {};", *modules.values()])
    style = "".join(map(_read, _STYLE_SHEET.findall(page)))
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )
    head = f'{_CHARSET}<meta http-equiv="Content-Security-Policy" content="{policy}">\n<style>{style}</style>\n'
    # Without a "<", no title can end the element that holds it.
    grove = json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=str).replace("<", "\\u003c")
    body = f'<script type="application/json" id="grove">{grove}</script>\n<script type="module">{script}</script>'
    return _STYLE_SHEET.sub("", page).replace(_CHARSET, head).replace(_SCRIPT, body)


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
