"""map.html and the notebook's view: the page with a grove inside it. Both get shared, so they hold little unasked."""

import html
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from topicgrove.errors import InputError
from topicgrove.grove.grove import Grove
from topicgrove.views.map.data import map_data, source_mix, topic_details
from topicgrove.views.map.inlining import page_with

# What a map holds only on request. Ids count as private, because those of files are their paths.
PRIVATE = ("ids", "metadata", "texts")
# A browser cannot make one string of over about 500 million characters, and the file's data is one.
MOST_TEXT_BYTES = 300_000_000
# A notebook is saved with its outputs, so its map lists no more documents than this.
NOTEBOOK_DOCUMENTS = 5000


def map_html(grove: Grove, private: Collection[str] = (), most_in_topic: int | None = None) -> str:
    """The page with the topics and titles, and with those of `PRIVATE` that are named."""
    for name in set(private) - set(PRIVATE):
        raise InputError(f"The map cannot hold {name!r}. Choose among: {', '.join(PRIVATE)}.")
    details: dict[str, dict[str, Any]] = {
        topic.id: topic_details(topic)
        | {"sources": source_mix(grove, topic) if "ids" in private and len(grove.summary.sources) > 1 else []}
        | ({} if "metadata" in private else {"tags": []})
        for topic in grove.tree
    }
    documents = list(_documents(grove, private, most_in_topic))
    return page_with({"map": map_data(grove, named="ids" in private), "details": details, "documents": documents})


def notebook_html(grove: Grove) -> str:
    """The page in a frame that can touch neither the notebook nor its server."""
    many = grove.summary.documents > NOTEBOOK_DOCUMENTS
    leaves = sum(not grove.tree.children(topic) for topic in grove.tree)
    page = map_html(grove, most_in_topic=max(NOTEBOOK_DOCUMENTS // leaves, 1) if many else None)
    return (
        '<iframe title="A map of the topics" sandbox="allow-scripts allow-forms" width="100%" height="640" '
        f'style="border: 1px solid #8884; border-radius: 6px" srcdoc="{html.escape(page)}"></iframe>'
    )


def _documents(grove: Grove, private: Collection[str], most_in_topic: int | None) -> Iterator[dict[str, Any]]:
    """Those that have something to show, the most telling of each topic first."""
    shelf, homes, text_bytes = grove.shelf, grove.placed.placement.homes, 0
    listed = np.zeros(len(grove.tree) + 1, int)  # the last is for documents without a home
    for row in _by_rank(grove).tolist():
        stored, home = shelf.documents.row(row, named=True), homes[row]
        if listed[home] == most_in_topic or not (stored["title"] or private):
            continue
        listed[home] += 1
        document = {"home": grove.tree.topics[home].id if home >= 0 else "", "title": stored["title"]}
        if "ids" in private:
            document |= {name: stored[name] for name in ("id", "source")}
        if "metadata" in private:
            columns = shelf.metadata.row(row, named=True) if shelf.metadata.width else {}
            document["metadata"] = {name: str(value) for name, value in columns.items() if value is not None}
            document |= {name: stored[name] for name in ("date", "tags")}
        if "texts" in private:
            document["text"] = shelf.text(row)
            text_bytes += len(document["text"].encode())
            if text_bytes > MOST_TEXT_BYTES:
                raise InputError(
                    f"The texts come to over {MOST_TEXT_BYTES // 10**6} MB, which is more than a browser can open as "
                    "one file. Export the map without them, and read them with `topicgrove serve`."
                )
        yield document


def _by_rank(grove: Grove) -> np.ndarray:
    """The documents' rows: the tree's telling ones, and then the rest by the share that they hold of their home."""
    placement = grove.placed.placement
    worth = placement.shares.csr()[np.arange(len(placement.homes)), placement.homes.clip(0)]
    document_of = grove.shelf.passages["document"].to_numpy()
    for topic in reversed(grove.tree.topics):
        worth[document_of[topic.telling]] = 2 + 1 / topic.level + 1e-3 / np.arange(1, len(topic.telling) + 1)
    return np.argsort(-worth, kind="stable")
