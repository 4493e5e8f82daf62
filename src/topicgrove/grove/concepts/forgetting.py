"""A taxonomy after documents were removed."""

from pathlib import Path

import numpy as np

from topicgrove.grove.concepts.taxonomy import PART, Taxonomy
from topicgrove.grove.draft import Draft
from topicgrove.grove.grove import Grove


def taxonomy_without(draft: Draft, old: Grove, kept: np.ndarray) -> list[Path]:
    """The pairs that the matches of the `kept` documents give, at their terms' old points. None if there was none."""
    if not old.snapshot.has(PART):
        return []
    from topicgrove.grove.concepts.building import Options, written

    taxonomy = Taxonomy(old, quiet=True)
    about, rows = taxonomy.summary, taxonomy.matches["document"].to_numpy()
    matches = taxonomy.matches.with_columns(document=(np.cumsum(kept) - 1)[rows]).filter(kept[rows])
    languages = old.languages.filter(kept)[: kept[: about["documents"]].sum()]
    return written(draft, matches, languages, Options(**about["options"]), taxonomy.space)
