"""The JSON API, a function for each address. docs/http.md describes them."""

import threading
from collections.abc import Callable
from typing import Any

import topicgrove
from topicgrove.views.taxonomy import browsing
from topicgrove.web.live import Generation
from topicgrove.web.query import Query
from topicgrove.web.uploads import UPLOAD_LIMIT, example_of

# One upload is read at a time: PDFium is not safe in threads, and an unpacked file can be large.
_reading = threading.Lock()


def _map(served: Generation, query: Query) -> Any:
    return served.map | {
        "last_edit": next(map(str, served.grove.edits[-1:]), None),
        "upload_limit": UPLOAD_LIMIT,
        "taxonomy": served.grove.snapshot.has("taxonomy"),
    }


def _version(served: Generation, query: Query) -> Any:
    return {"version": served.version}


def _columns(served: Generation, query: Query) -> Any:
    return served.columns


def _topic(served: Generation, query: Query) -> Any:
    return served.details[served.grove.tree[query.text("id")].id]


def _documents(served: Generation, query: Query) -> Any:
    options = query.search_options()
    options["topic"] = query.text("topic")
    return served.grove.browse(**options).to_json()


def _search(served: Generation, query: Query) -> Any:
    return served.grove.search(query.text("q"), **query.search_options()).to_json()


def _related(served: Generation, query: Query) -> Any:
    return served.grove.related(query.text("id"), **query.search_options()).to_json()


def _document(served: Generation, query: Query) -> Any:
    return served.grove.document(query.text("id"), query.optional("source")).to_json()


def _colouring(served: Generation, query: Query) -> Any:
    return {"spans": served.grove.colouring(query.text("id"), query.optional("source"), query.number("level", 1))}


def _trends(served: Generation, query: Query) -> Any:
    options = {name: query.optional(name) for name in ("topic", "step", "weights", "names")}
    by, level, adjust = query.text("by"), query.number("level", 1), query.each("adjust")
    return topicgrove.trends(served.grove, by, level=level, adjust=adjust, **options).to_json()


def _concept(served: Generation, query: Query) -> Any:
    return browsing.concept(served.grove.taxonomy, query.optional("term"))


def _neighbours(served: Generation, query: Query) -> Any:
    return browsing.neighbours(served.grove.taxonomy, query.text("q"))


def _terms(served: Generation, query: Query) -> Any:
    if topic := query.optional("topic"):
        return {"terms": browsing.terms_of_topic(served.grove.taxonomy, topic)}
    return {"terms": browsing.terms_of_document(served.grove.taxonomy, query.text("id"), query.optional("source"))}


def search_by_upload(served: Generation, query: Query, body: bytes) -> Any:
    with _reading:
        example = example_of(query.optional("name"), body, served.grove)
        return served.grove.search_like(example, **query.search_options()).to_json()


ANSWERS: dict[str, Callable[[Generation, Query], Any]] = {
    "map": _map,
    "version": _version,
    "columns": _columns,
    "topic": _topic,
    "documents": _documents,
    "search": _search,
    "related": _related,
    "document": _document,
    "colouring": _colouring,
    "trends": _trends,
    "concept": _concept,
    "neighbours": _neighbours,
    "terms": _terms,
}
