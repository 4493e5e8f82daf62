"""MediaWiki XML dumps: the articles, streamed here and stripped of markup on every core."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, iterparse

from topicgrove.errors import InputError
from topicgrove.shards.batching import batched
from topicgrove.shards.workers import Workers
from topicgrove.sources import limits
from topicgrove.sources.document import Document
from topicgrove.sources.files import File
from topicgrove.sources.formats.language_links import WIKI_CODE, Link, LinkTable, pair_of
from topicgrove.sources.formats.wikitext import Namespaces, is_redirect, strip
from topicgrove.sources.options import ReadOptions
from topicgrove.sources.tables.ids import SeenIds

_BATCH_CHARACTERS = 1_000_000  # a twentieth of a second's work


class _Article(NamedTuple):
    id: str
    title: str
    wikitext: str
    namespaces: Namespaces
    links: list[Link]  # to itself, and from the table of language links


def read_dump(file: File, options: ReadOptions, workers: Workers) -> Iterator[Document]:
    batches = batched(_articles(file), lambda article: len(article.wikitext) + 100, _BATCH_CHARACTERS)
    return chain.from_iterable(workers.map_processes(partial(_documents, file.source), batches))


def _documents(source: str, articles: list[_Article]) -> list[Document]:
    documents = []
    for article in articles:
        text, categories, links = strip(article.wikitext, article.namespaces)
        pair = pair_of(article.links + links)
        documents.append(Document(source, article.id, text, article.title, tags=categories, pair=pair))
    return documents


def _articles(file: File) -> Iterator[_Article]:
    names: dict[str, str] = {}  # of the wiki's namespaces, by number
    namespaces = Namespaces.of(names)
    wikitext, newest, wiki, table = "", "", "", None
    with closing(SeenIds()) as seen:
        for number, element in enumerate(_elements(file)):
            kind = element.tag.rpartition("}")[2]
            if kind == "mediawiki":
                wiki = element.get("{http://www.w3.org/XML/1998/namespace}lang", "").lower()
            elif kind == "siteinfo":
                # Links name a wiki as its address does, which is not always by its language: no, simple.
                host = element.findtext("{*}base", "").partition("//")[2].partition(".")[0]
                wiki = host if WIKI_CODE.fullmatch(host) else wiki
                names = {name.get("key", ""): name.text for name in element.iterfind(".//{*}namespace") if name.text}
                namespaces = Namespaces.of(names)
            elif kind == "revision":  # dumps have the newest last, and Special:Export may have it first
                if (time := element.findtext("{*}timestamp", "").strip()) >= newest:
                    is_wikitext = element.findtext("{*}model", "wikitext").strip() == "wikitext"
                    wikitext, newest = element.findtext("{*}text", "") if is_wikitext else "", time
            else:
                title = element.findtext("{*}title", "").strip()
                if _is_article(element, title, names) and not is_redirect(wikitext):
                    limits.check_size(len(wikitext), f"{file.place}, page {title}")
                    id = element.findtext("{*}id", "").strip() or title
                    table = table or LinkTable(file, wiki)
                    links = [(wiki, title), *table.of(id)]
                    # Dumps joined from several wikis repeat ids, and nobody can correct them by hand.
                    id = id if seen.earlier(id, number) is None else f"{id}~{number}"
                    yield _Article(id, title, wikitext, namespaces, links)
                wikitext = newest = ""


def _is_article(page: Element, title: str, names: dict[str, str]) -> bool:
    namespace = page.findtext("{*}ns")
    if namespace is None:  # old dumps show it only in the title
        namespace = "other" if ":" in title and title.partition(":")[0] in names.values() else "0"
    return namespace.strip() == "0" and page.find("{*}redirect") is None


def _elements(file: File) -> Iterator[Element]:
    """The root, then each siteinfo, revision and page once it is complete. It is then forgotten, to save memory."""
    with file.open() as stream:
        try:
            events = iterparse(stream, ("start", "end"))
            _, root = next(events)
            prefix = root.tag.removesuffix("mediawiki")
            if prefix == root.tag:
                raise InputError(f"{file.place}: is XML, but not a MediaWiki dump. Convert it to CSV or JSON Lines.")
            yield root
            wanted = {prefix + name for name in ("siteinfo", "revision", "page")}
            for event, element in events:
                if element.tag in wanted and event == "end":
                    yield element
                    element.clear()
                    root.clear()
        except InputError:
            raise
        except (ParseError, ValueError, LookupError) as error:  # the last two are for encodings that expat lacks
            raise InputError(f"{file.place}: is damaged or cut short ({error}). Download it again.") from None
