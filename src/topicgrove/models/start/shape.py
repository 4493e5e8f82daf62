"""How many topics each level gets."""

from collections.abc import Sequence
from itertools import pairwise

from topicgrove.errors import InputError
from topicgrove.models.checks import at_least

# A level holds at most this many topics; a dense Φ of more would not fit a laptop.
MOST_TOPICS = 10_000
MOST_LEVELS = 8
# Left to the product: the top level fits on one screen, and a parent has about this many children.
MOST_AT_TOP = 16
CHILDREN = 4
MOST_LEAVES = 1_000


def suited_levels(asked: Sequence[int] | None, n_documents: int, *, flat: bool) -> list[int]:
    """The levels asked for, cut down to what so many documents can fill; or, if none were, a shape that suits them."""
    if asked is None:
        return _natural_levels(n_documents, flat)
    for size in asked:
        at_least(1, **{"A level's number of topics": size})
    if not 1 <= len(asked) <= MOST_LEVELS or max(asked) > MOST_TOPICS:
        raise InputError(f"Ask for 1 to {MOST_LEVELS} levels of at most {MOST_TOPICS:,} topics each.")
    if any(above >= below for above, below in pairwise(asked)):
        shown = ",".join(map(str, asked))
        raise InputError(f"Levels give the total number of topics, so each must exceed the last (10,50,200): {shown}.")
    return sorted({min(int(size), n_documents) for size in asked})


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
