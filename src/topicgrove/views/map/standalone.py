"""map.html and the notebook's view: the page with a grove inside it. Both get shared, so they hold little unasked."""

import html
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import polars as pl

from topicgrove.errors import InputError
from topicgrove.grove.grove import Grove
from topicgrove.progress import log
from topicgrove.views.map.data import map_data, topic_details
from topicgrove.views.map.page import page_with

# What a map holds only on request. Ids count as private, because those of files are their paths.
PRIVATE = ("ids", "metadata", "texts")
# A browser cannot make one string of over about 500 million characters, and the file's data is one.
MOST_TEXT_BYTES = 300_000_000
# The page loads its whole list of documents before it draws, and a notebook is saved with its outputs.
MOST_DOCUMENTS, NOTEBOOK_DOCUMENTS = 100_000, 5000


def map_html(grove: Grove, private: Collection[str] = (), most: int = MOST_DOCUMENTS) -> str:
    """The page with the topics and titles, and with those of `PRIVATE` that are named."""
    for name in set(private) - set(PRIVATE):
        raise InputError(f"The map cannot hold {name!r}. Choose among: {', '.join(PRIVATE)}.")
    withheld: dict[str, list] = {
        key: [] for key, name in {"sources": "ids", "tags": "metadata"}.items() if name not in private
    }
    details = {id: own | withheld for id, own in topic_details(grove).items()}
    documents = list(_documents(grove, _listed(grove, most, untitled=bool(private)), private))
    return page_with({"map": map_data(grove, named="ids" in private), "details": details, "documents": documents})


def notebook_html(grove: Grove) -> str:
    """The page in a frame that can touch neither the notebook nor its server."""
    page = map_html(grove, most=NOTEBOOK_DOCUMENTS)
    return (
        '<iframe title="A map of the topics" sandbox="allow-scripts allow-forms" width="100%" height="640" '
        f'style="border: 1px solid #8884; border-radius: 6px" srcdoc="{html.escape(page)}"></iframe>'
    )


def _documents(grove: Grove, rows: np.ndarray, private: Collection[str]) -> Iterator[dict[str, Any]]:
    shelf, homes, text_bytes = grove.shelf, grove.placement("documents").homes, 0
    columns = ["title", *["id", "source"] * ("ids" in private), *["date", "tags"] * ("metadata" in private)]
    for row, document in zip(rows.tolist(), shelf.documents.select(columns)[rows].iter_rows(named=True), strict=True):
        document["home"] = grove.tree.topics[homes[row]].id if homes[row] >= 0 else ""
        if "metadata" in private:
            values = shelf.metadata.row(row, named=True) if shelf.metadata.width else {}
            document["metadata"] = {name: str(value) for name, value in values.items() if value is not None}
        if "texts" in private:
            document["text"] = shelf.text(row)
            text_bytes += len(document["text"].encode())
            if text_bytes > MOST_TEXT_BYTES:
                raise InputError(
                    f"The texts come to over {MOST_TEXT_BYTES // 10**6} MB, which is more than a browser can open as "
                    "one file. Export the map without them, and read them with `topicgrove serve`."
                )
        yield document


def _listed(grove: Grove, most: int, *, untitled: bool) -> np.ndarray:
    """The rows of the documents to list, the most telling first. Of too many, each topic lists an equal number."""
    rows = _by_rank(grove)
    rows = rows if untitled else rows[(grove.shelf.documents["title"] != "").to_numpy()[rows]]
    if len(rows) <= most:
        return rows
    each = max(most // sum(not grove.tree.children(topic) for topic in grove.tree), 1)
    log.info("The map lists the %d most telling documents of each topic. `topicgrove serve` has them all.", each)
    homes = pl.DataFrame({"home": grove.placement("documents").homes[rows]})
    return rows[homes.select(pl.int_range(pl.len()).over("home") < each).to_series().to_numpy()]


def _by_rank(grove: Grove) -> np.ndarray:
    """The documents' rows: the tree's telling ones, and then the rest by the share that they hold of their home."""
    placement = grove.placement("documents")
    homes = placement.homes.clip(0)
    worth = np.concatenate([own.csr()[np.arange(own.n_rows), homes[own.rows]] for own in placement.shares.shards])
    for topic in reversed(grove.tree.topics):
        telling = grove.shelf.document_of[topic.telling]
        worth[telling] = 2 + 1 / topic.level + 1e-3 / np.arange(1, len(telling) + 1)
    return np.argsort(-worth, kind="stable")
