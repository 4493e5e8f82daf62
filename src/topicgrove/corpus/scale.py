"""How rare is too rare, in a collection of a given size."""

import math

_FEW_DOCUMENTS = 10


def fewest_documents(n_documents: int, n_entries: int) -> int:
    """The number of documents that must hold a term. `n_entries` counts the non-zero counts.

    It follows the amount of text, since a term gets fewer chances in titles than in as many articles: 2 up to some
    100,000 entries, 5 at a million, 7 at ten million, 9 at a hundred million. Among few documents it is less.
    """
    by_text = max(2, round(2.2 * math.log10(max(n_entries, 1)) - 8.5))
    return 1 if n_documents < _FEW_DOCUMENTS else min(by_text, max(2, n_documents // 100))
