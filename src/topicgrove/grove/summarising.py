"""A draft's `Summary`, from its parts."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from topicgrove.grove.draft import Draft
from topicgrove.grove.grove import Grove
from topicgrove.grove.summary import NAMED, Summary


def summarise(draft: Draft, unreadable: Sequence[dict[str, str]], asked_levels: list[int] | None = None) -> None:
    grove = draft.grove
    documents, corpus = grove.shelf.documents, grove.corpus
    in_language = np.bincount(corpus.row_languages, minlength=len(corpus.language_codes)).tolist()
    summary = Summary(
        sources=dict(documents.group_by("source", maintain_order=True).len().iter_rows()),
        passages=len(corpus.row_languages),
        unreadable=list(unreadable),
        languages=dict(zip(corpus.language_codes, in_language, strict=True)),
        terms=len(corpus.vocabulary),
        model_terms=len(grove.model_terms),
        model=grove.snapshot.part("model")[0].json("model.json")["model"],
        asked_levels=asked_levels,
        paired=int(documents["pair"].drop_nulls().is_duplicated().sum()),
        vectors=(grove.settings.joining.encoder or "the given vectors") if grove.vectors else None,
        **_of_homes(grove),
        **grove.noted("joining") or {},
    )
    draft.note(summary=asdict(summary))


def summarise_edit(draft: Draft) -> None:
    draft.note(summary=asdict(draft.grove.summary) | _of_homes(draft.grove) | {"asked_levels": None})


def _of_homes(grove: Grove) -> dict[str, Any]:
    fitted, shown = (grove.homes("documents", edited=edited) >= 0 for edited in (False, True))
    homeless = np.flatnonzero(~fitted & ~shown)
    return {
        "placed": len(shown) - len(homeless),
        "without_words": grove.shelf.documents["id"].gather(homeless[:NAMED]).to_list() if len(homeless) else [],
        "hidden": int(np.count_nonzero(fitted & ~shown)),
        "levels": grove.tree.level_sizes,
    }
