"""Markdown: the prose, without its marks, link targets, fenced code and front matter."""

import re

from markdown_it import MarkdownIt

from topicgrove.sources.files import File
from topicgrove.sources.formats.html import blocks, parse
from topicgrove.sources.options import ReadOptions

_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(?=[\w#])(.*?)\n(?:\1|\.\.\.) *(?:\n|$)", re.DOTALL)
_TITLE = re.compile(r"^title *[:=] *(.+)", re.MULTILINE | re.IGNORECASE)
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def read_markdown(file: File, options: ReadOptions) -> tuple[str, str]:
    source = file.text(options.encoding).lstrip("\n")
    title = ""
    if (front := _FRONT_MATTER.match(source)) and re.search(r"^[\w-]+ *[:=]", front[2], re.MULTILINE):
        source = source[front.end() :]
        title = found[1].strip().strip("\"'") if (found := _TITLE.search(front[2])) else ""
    tokens = _MARKDOWN.parse(source)
    prose = [token for token in tokens if token.type != "fence"] or tokens
    page = parse(_MARKDOWN.renderer.render(prose, _MARKDOWN.options, {}).encode(), file.place)
    if not title and (heading := page.css_first("h1")):
        title = heading.text()
    return "\n\n".join(text for text, _ in blocks(page.body)) if page.body else "", title
