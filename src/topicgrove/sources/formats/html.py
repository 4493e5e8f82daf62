"""Web pages: the main text, without menus, banners, scripts and lists of links."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from topicgrove.errors import InputError
from topicgrove.sources import limits
from topicgrove.sources.files import File
from topicgrove.sources.options import ReadOptions

_NEVER_TEXT = {
    *("script", "style", "noscript", "template", "svg", "math", "iframe", "object", "canvas"),
    *("select", "button", "textarea", "head", "rt"),
}
_BLOCKS = {
    *("p", "div", "section", "article", "main", "header", "footer", "aside", "nav", "blockquote", "pre", "address"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li", "dl", "dt", "dd", "hr", "form", "center"),
    *("table", "tr", "td", "th", "caption", "figure", "figcaption", "details", "summary"),
}
_FURNITURE = (
    "nav, aside, footer, dialog, [hidden], [aria-hidden=true], [style*='display:none'], [style*='display: none'], "
    "[role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=search], [role=dialog]"
)
_FURNITURE_NAME = re.compile(
    r"(?<![a-z])(nav|navbar|navigation|navbox|menu|sidebar|footer|masthead|breadcrumbs?|cookies?|consent|advert|ads|"
    r"share|social|related|newsletter|comments|toc|editsection|site-header)(?![a-z])|^header$",
    re.IGNORECASE,
)
_MOST_NAMED = 200  # each is weighed, which takes a walk through it
_CONTAINER = re.compile(rb"<(/?)(?:div|span|section|article|ul|ol|dl|table|blockquote)[\s>]", re.IGNORECASE)


def read_html(file: File, options: ReadOptions) -> tuple[str, str]:
    page = _page(file, options.encoding)
    heading = page.css_first("head > title") or page.css_first("h1")
    title = heading.text() if heading else ""
    if page.body is None:
        return "", title
    root = _main_part(page.body)
    furniture = _furniture(root, page.body)
    main = [text for text, linked in blocks(root, furniture) if linked < 0.8]
    return "\n\n".join(main or [text for text, _ in blocks(page.body)]), title


def _page(file: File, encoding: str | None) -> LexborHTMLParser:
    """What a page declares comes last, since one that a script saved as UTF-8 still declares its old encoding."""
    try:
        markup = file.text(encoding).encode()
    except InputError:
        if encoding:
            raise
        markup = file.read()
        limits.check_size(len(markup), file.place)
        page = parse(markup, file.place, as_declared=True)
        if "\ufffd" in page.raw_html.decode(errors="replace"):
            raise
        return page
    return parse(markup, file.place)


def parse(markup: bytes, place: str, as_declared: bool = False) -> LexborHTMLParser:
    """The `markup` is UTF-8, unless it is read `as_declared` and declares another encoding."""
    depth = 0
    for tag in _CONTAINER.finditer(markup.replace(b"\0", b"")):  # the parser's time grows with the square of the depth
        depth = max(0, depth + (-1 if tag[1] else 1))
        if depth > limits.HTML_NESTING:
            raise InputError(f"{place}: nests elements over {limits.HTML_NESTING} deep, the limit. Save it as text.")
    return LexborHTMLParser(markup, encoding=as_declared)


def blocks(root: LexborNode, skipped: frozenset[int] = frozenset()) -> Iterator[tuple[str, float]]:
    """Each paragraph, heading, item or cell, with the share of its characters that lie in links."""
    parts: list[str] = []
    linked = 0
    waiting: list[tuple[LexborNode | None, bool]] = [(None, False), (root, False)]  # None ends a block
    while waiting:
        node, in_link = waiting.pop()
        if node is None or node.tag in _BLOCKS:
            if text := " ".join("".join(parts).split()):
                yield text, linked / len(text)
            parts, linked = [], 0
        if node is None or node.tag in _NEVER_TEXT or node.mem_id in skipped:
            continue
        if node.is_text_node:
            parts.append(node.text_content or "")
            linked += len(" ".join(parts[-1].split())) if in_link else 0
        elif node.tag == "br":
            parts.append(" ")
        elif node.is_element_node:
            if node.tag in _BLOCKS:
                waiting.append((None, False))
            # A heading often links to itself, and is text all the same.
            in_link = in_link or (node.tag == "a" and not (node.attributes.get("href") or "#").startswith("#"))
            waiting += [(child, in_link) for child in reversed(list(node.iter(include_text=True)))]


def _size(node: LexborNode) -> float:
    return sum(len(text) * (1 - linked) for text, linked in blocks(node))


def _main_part(body: LexborNode) -> LexborNode:
    """The element that the page marks as its content, if it marks just one and that is not a mere teaser."""
    for selector in ("main, [role=main]", "article"):
        found = body.css(selector)
        if len({node.mem_id for node in found}) == 1 and 10 * _size(found[0]) > _size(body):
            return found[0]
    return body


def _furniture(root: LexborNode, body: LexborNode) -> frozenset[int]:
    """The elements around the text. A name such as `has-sidebar` may mark a wrapper of it all, so size counts too."""
    marked = {node.mem_id for node in root.css(_FURNITURE)}
    if root.mem_id == body.mem_id:
        in_articles = {node.mem_id for node in root.css("article header, section header")}
        marked |= {node.mem_id for node in root.css("header")} - in_articles
    named = (
        node
        for node in root.css("div, ul, span, p, table, form")
        if any(_FURNITURE_NAME.search(node.attributes.get(name) or "") for name in ("id", "class"))
    )
    whole = _size(root)
    marked |= {node.mem_id for node in islice(named, _MOST_NAMED) if _size(node) < 0.6 * whole}
    return frozenset(marked - {root.mem_id})
