"""Two groves that were built apart: which topics match, and what only one of them has."""

from collections.abc import Callable
from functools import partial

import numpy as np

from topicgrove.errors import InputError
from topicgrove.grove.grove import Grove
from topicgrove.tree.succession import branches_of
from topicgrove.views.comparison.profiles import Profiles, profiles
from topicgrove.views.comparison.table import Comparison, Counterpart, Side, Status
from topicgrove.views.opening import GroveOrPath, opened

__all__ = ["Comparison", "compare"]

# Set on halves of one collection, with subjects held back from one, and on posts against an encyclopaedia.
MATCHING = 0.6  # the least likeness of a match
NEARLY_BEST = 0.9  # of the likeness that the counterpart has with its own nearest
UNLIKE = 0.65  # a topic that is more like some other than this is not one grove's own
RELATED = 0.5  # nor if it is the nearest of one of the other grove's topics, and this much like it
SCARCE = 0.5  # nor is it if the other grove has this part of its rate of typical documents, under whatever topics
MOSTLY = 0.8  # of a topic's passages


def compare(first: GroveOrPath, second: GroveOrPath) -> Comparison:
    """Compare two groves by the words of their documents in the languages that they share."""
    groves = opened(first), opened(second)
    names, spoken = _names(*groves), [[code for code in grove.tree.languages if code] for grove in groves]
    languages = [code for code in spoken[0] if code in spoken[1]]
    if not languages:
        told = [f"{name} is in {', '.join(codes) or 'none'}" for name, codes in zip(names, spoken, strict=True)]
        raise InputError(
            f"The groves share no language ({'; '.join(told)}), so their words cannot be compared. "
            "Build one grove from both collections, with --pair-column or --encoder, and use trends --by source."
        )
    ours, theirs = zip(*(profiles(groves[0], groves[1], code) for code in languages), strict=True)
    likeness = _likeness(ours, theirs)
    sides = (
        _side(names[0], groves[0], groves[1], likeness, partial(_rates, ours, theirs), languages),
        _side(names[1], groves[1], groves[0], likeness.T, partial(_rates, theirs, ours), languages),
    )
    return Comparison(languages, *sides)


def _names(first: Grove, second: Grove) -> list[str]:
    names = [grove.path.resolve().name for grove in (first, second)]
    return names if names[0] != names[1] else ["the first", "the second"]


def _likeness(ours: tuple[Profiles, ...], theirs: tuple[Profiles, ...]) -> np.ndarray:
    """Each language counts as far as both topics have passages in it."""
    weights = np.array([np.minimum.outer(one.sizes, other.sizes) for one, other in zip(ours, theirs, strict=True)])
    each = np.array([one.likeness(other) for one, other in zip(ours, theirs, strict=True)]).clip(0, 1)
    return (weights * each).sum(axis=0) / np.maximum(weights.sum(axis=0), 1)


def _rates(ours: tuple[Profiles, ...], theirs: tuple[Profiles, ...], topics: np.ndarray) -> np.ndarray:
    """How common each topic's typical passages are in the other grove, as a part of how common they are at home."""
    expected, found = np.zeros((2, len(topics)))
    for one, other in zip(ours, theirs, strict=True):
        here, there = one.typical(other, topics)
        expected += here * other.vectors.shape[0] / one.vectors.shape[0]
        found += there
    # The upper end of what chance allows, so that a small topic is not called missing for want of a few passages.
    return (found + 1 + 2 * np.sqrt(found + 1)) / np.maximum(expected, 1e-9)


def _side(
    name: str,
    grove: Grove,
    other: Grove,
    likeness: np.ndarray,
    rates: Callable[[np.ndarray], np.ndarray],
    shared: list[str],
) -> Side:
    tree, shares, their_shares = grove.tree, _shares(grove), _shares(other)
    # A topic can be as like a parent as like its largest child; their sizes then decide.
    alike_in_size = np.minimum.outer(shares, their_shares) / np.maximum.outer(shares, their_shares).clip(1e-12)
    nearest = (likeness + 0.02 * alike_in_size).argmax(axis=1)
    best = likeness[np.arange(len(tree)), nearest]
    is_compared = np.array([not topic.wordings.keys().isdisjoint(shared) for topic in tree])
    is_matched = best >= np.maximum(MATCHING, NEARLY_BEST * likeness.max(axis=0)[nearest])
    # A broad topic is near all sorts of documents, so it is judged by its leaves.
    in_leaves = np.array([0 if tree.children(topic) else topic.passages for topic in tree])
    is_own = (in_leaves > 0) & is_compared & ~is_matched & (best < UNLIKE)
    doubtful = np.flatnonzero(is_own & (best > 0))
    is_own[doubtful] = rates(doubtful) < SCARCE
    lineage = branches_of(tree).lineage
    is_own = lineage @ (in_leaves * is_own) >= MOSTLY * np.maximum(lineage @ in_leaves, 1)
    is_sought = np.isin(np.arange(len(tree)), likeness.argmax(axis=0)[likeness.max(axis=0) >= RELATED])
    is_own &= lineage @ (is_matched | is_sought) == 0
    rows = []
    for place, topic in enumerate(tree):
        status: Status = "matched" if is_matched[place] else "only" if is_own[place] else "partly"
        has_nearest = is_compared[place] and best[place] > 0
        theirs = other.tree.topics[nearest[place]]
        rows.append(
            Counterpart(
                *(topic.id, topic.parent, topic.level, topic.name, topic.documents),
                share=float(shares[place]),
                status=status if is_compared[place] else "not compared",
                nearest=theirs.id if has_nearest else None,
                nearest_name=theirs.name if has_nearest else None,
                nearest_share=float(their_shares[nearest[place]]) if has_nearest else None,
                likeness=round(float(best[place]), 3) if has_nearest else None,
            )
        )
    return Side(name, grove.summary.documents, [rows[tree.positions[topic.id]] for topic in tree.walk()])


def _shares(grove: Grove) -> np.ndarray:
    return np.array([topic.documents for topic in grove.tree]) / grove.summary.documents
