"""What the page shows of a taxonomy, as JSON."""

from typing import Any

import numpy as np
import polars as pl

from topicgrove.grove.concepts.taxonomy import Taxonomy
from topicgrove.views.taxonomy.disk import disk_layout
from topicgrove.views.taxonomy.excerpt import Branch, broadest, excerpt

_TOPS, _WIDTHS = 12, (4, 2)
_BROADER, _NARROWER, _LISTED = 5, 12, 14


def concept(taxonomy: Taxonomy, text: str | None) -> dict[str, Any]:
    """A term with its pairs, its topics and the disk around it. Without a term, the disk of the broadest ones."""
    pairs = taxonomy.pairs
    if not text:
        return {"disk": _disk(Branch("", excerpt(pairs, broadest(pairs, _TOPS), _WIDTHS)), [])}
    term = taxonomy.term(text)
    above, below = taxonomy.isa(term, _BROADER), taxonomy.kinds(term, _NARROWER)
    tops = [own for own in dict.fromkeys(above["broader"]) if own != term]
    (root,) = excerpt(pairs, [term], (_TOPS, *_WIDTHS), tuple(tops))
    root.children[:0] = excerpt(pairs, tops, _WIDTHS[:1], tuple(branch.term for branch in root.walk()))
    return {
        "term": term,
        "broader": _placed(taxonomy, above),
        "narrower": _placed(taxonomy, below),
        "topics": _topics(taxonomy, term),
        "disk": _disk(root, tops),
    }


def neighbours(taxonomy: Taxonomy, text: str) -> dict[str, Any]:
    """The broader and narrower terms of a query, if it is a term."""
    if not taxonomy.find(text):
        return {"term": None, "broader": [], "narrower": []}
    above, below = taxonomy.isa(text, _BROADER, 0)["broader"], taxonomy.kinds(text, _NARROWER, 0)["narrower"]
    broader, narrower = (own.unique(maintain_order=True).to_list() for own in (above, below))
    return {"term": taxonomy.term(text), "broader": broader, "narrower": narrower}


def terms_of_topic(taxonomy: Taxonomy, reference: str) -> list[str]:
    """The terms of which a topic's documents give the most evidence, and more than other documents do."""
    tree = taxonomy.grove.tree
    topic = tree[reference]
    inside = pl.col("home").is_in([tree.positions[own.id] for own in (topic, *tree.walk(topic))])
    weights = taxonomy.mentions.group_by("term").agg(weight=inside.sum() ** 2 / pl.len()).filter(pl.col("weight") > 0)
    return weights.sort("weight", "term", descending=[True, False])["term"][:_LISTED].to_list()


def terms_of_document(taxonomy: Taxonomy, id: str, source: str | None) -> list[str]:
    """The terms of the surest pairs that a document gives evidence of."""
    return taxonomy.mentions.filter(document=taxonomy.grove.shelf.find(id, source))["term"][:_LISTED].to_list()


def _disk(root: Branch, broader: list[str]) -> list[dict[str, Any]]:
    """Parents come first. `above` marks the broader terms, whose line to the centre means the reverse."""
    places, branches = disk_layout(root), root.walk()
    parents = {child.term: number for number, branch in enumerate(branches) for child in branch.children}
    return [
        {
            "term": branch.term,
            "parent": parents.get(branch.term),
            "above": branch.term in broader,
            "point": [round(places[branch.term].real, 4), round(places[branch.term].imag, 4)],
        }
        for branch in branches
    ]


def _placed(taxonomy: Taxonomy, pairs: pl.DataFrame) -> list[dict[str, Any]]:
    """The pairs, with the `path` of the home of each document that they quote."""
    grove, rows = taxonomy.grove, pairs.to_dicts()
    quotes = [quote for row in rows for quote in row["evidence"]]
    documents = grove.shelf.rows_of([(quote["source"], quote["id"]) for quote in quotes])
    for quote, home in zip(quotes, grove.placed.placement.homes[documents], strict=True):
        quote["path"] = grove.tree.path(grove.tree.topics[home]) if home >= 0 else ""
    return rows


def _topics(taxonomy: Taxonomy, term: str) -> list[dict[str, Any]]:
    """The share of the term's evidence that lives in or under each topic."""
    tree, homes = taxonomy.grove.tree, taxonomy.mentions.filter(term=term)["home"].to_numpy()
    counts = np.bincount(homes[homes >= 0], minlength=len(tree))
    for position, parent in reversed(list(enumerate(tree.parent_positions))):
        if parent >= 0:
            counts[parent] += counts[position]
    return [{"id": topic.id, "share": n / len(homes)} for topic, n in zip(tree, counts.tolist(), strict=True) if n]
