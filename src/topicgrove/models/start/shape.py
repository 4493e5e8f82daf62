"""How many topics each level gets."""

from collections.abc import Sequence

from topicgrove.models.checks import checked_levels

# Left to the product: the top level fits on one screen, and a parent has about this many children.
MOST_AT_TOP = 16
CHILDREN = 4
MOST_LEAVES = 1_000


def suited_levels(asked: Sequence[int] | None, n_documents: int, *, flat: bool) -> list[int]:
    """The levels asked for, cut down to what so many documents can fill; or, if none were, a shape that suits them."""
    if asked is None:
        return _natural_levels(n_documents, flat)
    top, *lower = checked_levels(asked)
    top = min(top, n_documents)
    # Subtopics of one document each would only list their parent's documents.
    return sorted({top, *(max(top, min(size, n_documents // 2)) for size in lower)})


def _natural_levels(n_documents: int, flat: bool) -> list[int]:
    # A collection ten times as large has about four times as many subjects: 14 for 200 documents, 230 for 20,000.
    leaves = max(1, min(round(0.6 * n_documents**0.6), MOST_LEAVES))
    if flat:
        return [min(leaves, 100)]
    top = min(round(2.2 * n_documents**0.2), MOST_AT_TOP)
    if leaves < 2.5 * top:
        return [leaves]
    depth = 1
    while leaves / top > CHILDREN ** (depth + 0.5):
        depth += 1
    return [round(top * (leaves / top) ** (level / depth)) for level in range(depth + 1)]
