"""Fitting the topics again, to the documents that there are now."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from topicgrove.errors import InputError
from topicgrove.grove.building import fit_topics, store_documents
from topicgrove.grove.draft import Draft
from topicgrove.grove.editing.editor import replay_edits
from topicgrove.grove.grove import Grove
from topicgrove.grove.joining.ground import Ground
from topicgrove.grove.reading import Split
from topicgrove.models.growth.admission import round_sizes
from topicgrove.models.growth.merging import merged
from topicgrove.models.growth.nodes import Node
from topicgrove.models.growth.sharing import FEWEST_PROTECTED, UNEQUAL
from topicgrove.models.registry import configured
from topicgrove.models.start.tree import MOST_DOCUMENTS, Start
from topicgrove.progress import stage
from topicgrove.tree.succession import succeeded
from topicgrove.tree.topic_tree import TopicTree

if TYPE_CHECKING:
    from topicgrove.models.base import TopicModel


def refit(draft: Draft, documents: Iterable[Split], concatenate: bool) -> int:
    """Count and fit `documents`, which begin with the draft's own. Return the rounds in which the others entered.

    Phrases, boilerplate and languages are learnt anew. The old fit is carried over as homes, which need no terms.
    """
    old, rounds = draft.grove, []
    model = _fresh_model(old)
    homes = old.homes("passages", edited=False)
    # Those that were only placed have had no say in the tree yet, and enter it like the new ones.
    is_fitted = old.shelf.document_of < old.noted("growth")["fitted"]
    if (homes[is_fitted] >= 0).any():
        homes[~is_fitted] = -1
    store_documents(draft, documents)
    homes = np.pad(homes, (0, len(draft.grove.shelf.passages) - len(homes)), constant_values=-1)

    def start(ground: Ground) -> Start | None:
        clusterer, has_terms = ground.clusterer, np.diff(ground.counts.indptr) > 0
        base, new = np.flatnonzero(has_terms & (homes >= 0)), np.flatnonzero(has_terms & (homes < 0))
        sample = clusterer.sample(base, MOST_DOCUMENTS)
        tree = Node.of(np.array(old.fitted_tree.parent_positions), sample, homes[sample])
        is_handful = len(base) < FEWEST_PROTECTED and len(new) >= UNEQUAL * len(base)
        # Languages that had branches of their own, and have now been joined, need a new tree.
        was_parted = not set(old.summary.apart).isdisjoint(ground.languages.joined)
        if concatenate or is_handful or was_parted or not tree.children:
            return ground.start()
        rounds.extend(round_sizes(len(base), len(new)) or [0])
        with stage("Merging"):
            return merged(tree, len(base), new, clusterer).start()

    inherit(draft, old.fitted_tree, homes, fit_topics(draft, model, start), draft.grove.shelf.bounds[-1])
    return len(rounds)


def inherit(draft: Draft, old: TopicTree, old_homes: np.ndarray, new: TopicTree, n_fitted: int) -> None:
    """Make `new`, whose placements the draft has, its tree: with the ids that survive, and the edits replayed."""
    homes, numbered = draft.grove.homes("passages", edited=False), draft.grove.noted("growth")["numbered"]
    tree, numbered = succeeded(old, old_homes, new, homes, numbered)
    draft.note(tree=tree.to_json(), growth={"fitted": n_fitted, "numbered": numbered})
    replay_edits(draft)


def _fresh_model(grove: Grove) -> "TopicModel":
    for regulariser in getattr(grove.model, "regularisers", None) or ():
        if isinstance(regulariser, dict):
            raise InputError(
                f"This grove was fitted with {regulariser['regulariser']}, whose code a grove does not keep. "
                "Add with --freeze, or build it again from all the documents."
            )
    return configured(grove.model, n_jobs=grove.workers.count)
