"""What the page is told of a grove, as plain data. The server and map.html both take it from here."""

from collections import Counter
from typing import Any

from topicgrove.grove.grove import Grove
from topicgrove.tree.topic_tree import Topic
from topicgrove.views.map.layout import COAST, lay_out
from topicgrove.views.map.polygons import Polygon
from topicgrove.views.portraits import brief

UNNAMED = "Topic map"


def map_data(grove: Grove, *, named: bool = True) -> dict[str, Any]:
    """The regions, parents first and siblings in spectrum order. Unless `named`, no file or folder is mentioned."""
    sources = grove.summary.sources if named else {}
    return {
        "name": grove.path.resolve().name.removesuffix(".grove") if named else UNNAMED,
        "documents": grove.summary.documents,
        "sources": _mix(sources),
        "languages": [code for code in grove.tree.languages if code],
        "coast": _points(COAST),
        "topics": [
            brief(region.topic) | {"hue": region.hue, "polygon": _points(region.polygon)}
            for region in lay_out(grove.tree)
        ],
    }


def topic_details(grove: Grove) -> dict[str, dict[str, Any]]:
    """What the panel shows of each topic, by its id."""
    tree, sources = grove.tree, {topic.id: Counter[str]() for topic in grove.tree}
    homes = grove.shelf.documents.select("source", home=grove.placement("documents").homes)
    for source, home, documents in homes.group_by("source", "home").len().iter_rows():
        for topic in tree.lineage(tree.topics[home]) if home >= 0 else ():
            sources[topic.id][source] += documents
    return {topic.id: _details(topic) | {"sources": _mix(sources[topic.id])} for topic in tree}


def _details(topic: Topic) -> dict[str, Any]:
    others = [{"id": id, "share": share} for id, share in topic.other_parents.items()]
    translations = {code: {"name": own.name, "words": list(own.words)} for code, own in topic.translations.items()}
    terms = {"words": list(topic.words), "translations": translations, "tags": list(topic.tags)}
    return {"id": topic.id, **terms, "other_parents": others}


def _mix(sources: dict[str, int]) -> list[dict[str, Any]]:
    return [
        {"name": name, "documents": sources[name]} for name in sorted(sources, key=lambda own: (-sources[own], own))
    ]


def _points(polygon: Polygon) -> list[list[float]]:
    return [[round(corner.real, 2), round(corner.imag, 2)] for corner in polygon]
