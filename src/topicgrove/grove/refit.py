"""A grove made from another's documents and counts, with a new model, new levels or new pruning."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from topicgrove.errors import InputError
from topicgrove.grove.building import fit_topics
from topicgrove.grove.draft import Draft
from topicgrove.grove.grove import Grove
from topicgrove.grove.growing.refitting import inherit
from topicgrove.grove.joining.vectors import store_vectors
from topicgrove.grove.placing import keep_placements
from topicgrove.grove.settings import Settings
from topicgrove.grove.steering.guide import Guide
from topicgrove.grove.steering.outline import Wish
from topicgrove.grove.summarising import summarise
from topicgrove.models.base import TopicModel
from topicgrove.progress import log, stage
from topicgrove.store.change import Change
from topicgrove.store.snapshot import Snapshot
from topicgrove.tree.edits import log_to_json
from topicgrove.tree.reshaping import Reshaping

_REUSED = ("documents", "corpus", "index", "taxonomy", "tree")


def settings_for(old: Grove, options: dict[str, Any]) -> Settings:
    """The old grove's, under these options, which may not ask for other counts."""
    before = old.settings
    after = Settings.of(**before.to_json() | {name: value for name, value in options.items() if value is not None})
    if (after.reading, after.text, after.split) != (before.reading, before.text, before.split):
        raise InputError(
            f"{old.path}: a grove is refitted from its counts, so reading and text options cannot change. "
            "Leave them out, or build from the sources again."
        )
    return after


def refit_grove(
    change: Change, old: Grove, model: TopicModel, settings: Settings, wishes: Sequence[Wish], concatenate: bool
) -> Snapshot:
    """Topics that hold much the same documents as before keep their ids, and the edits are replayed over them."""
    draft, snapshot = Draft(change, model.n_jobs), old.snapshot
    guide = Guide(draft, model, wishes, concatenate)
    with stage("Copying"):
        reused = filter(snapshot.has, _REUSED)
        draft.put(**{part: [change.copy(part, segment) for segment in snapshot.part(part)] for part in reused})
    draft.note(settings=settings.to_json())
    store_vectors(draft, settings, old)
    tree = fit_topics(draft, model, guide.start)
    names = guide.names(tree)
    _cut_placements(draft)
    inherit(draft, old.fitted_tree, old.homes("passages", edited=False), tree, old.shelf.bounds[-1])
    fitted = draft.grove.fitted_tree
    names = [replace(name, topic=fitted.topics[tree.positions[name.topic]].id) for name in names]
    draft.note(edits=log_to_json([*old.edits, *names]) or None)
    lapsed = Reshaping(old.fitted_tree, old.edits).lapsed
    for edit in Reshaping(fitted, old.edits).lapsed:
        if edit not in lapsed:
            log.warning("This edit no longer applies, since its topic has ended: %s", edit)
    summarise(draft, old.summary.unreadable, model.promised_levels())
    return draft.commit()


def _cut_placements(draft: Draft) -> None:
    """A segment of placements for each segment of documents, as adding and editing expect."""
    grove, bounds = draft.grove, draft.grove.shelf.bounds
    if len(bounds) == 2:
        return
    folders = []
    for first, last in pairwise(bounds):
        folders.append(draft.change.segment("placements"))
        documents = np.isin(np.arange(bounds[-1]), np.arange(first, last))
        keep_placements(grove, documents, folders[-1])
    draft.put(placements=folders)
