"""What can be learnt only by fitting a grove's model again: how much of the tree is owed to the seed."""

from dataclasses import dataclass
from itertools import count, islice
from typing import TYPE_CHECKING

import numpy as np

from topicgrove.grove.scoring.matrices import Matrices
from topicgrove.models.registry import configured
from topicgrove.quality.agreement import home_agreement, matched_overlap
from topicgrove.quality.lists import top_terms

if TYPE_CHECKING:
    from topicgrove.grove.joining.ground import Ground


@dataclass(frozen=True)
class Stability:
    seeds: list[int]
    ami: list[list[float]]  # for each seed and level, the adjusted mutual information with the grove's homes
    recurrence: list[float]  # for each topic, the mean F1 of its documents with those of a refit's nearest topic
    word_overlap: list[float]  # for each topic, the mean share of its top words that its partner in a refit has


def refit(matrices: Matrices, seed: int | None = None, left_out: np.ndarray | None = None) -> "Ground":
    """The grove's model, trained anew on its passages but those marked `left_out`."""
    from topicgrove.grove.joining.ground import fitted_again

    model = configured(matrices.grove.model, random_state=seed, n_jobs=matrices.grove.workers.count)
    return fitted_again(matrices.grove, model, matrices.terms.shown, left_out)


def stability(matrices: Matrices, n_refits: int) -> Stability:
    grove = matrices.grove
    seeds = list(islice((seed for seed in count() if seed != grove.model.random_state), n_refits))
    ami, recurrence, overlap, top = [], [], [], top_terms(matrices.topic_term, matrices.n_top)
    for seed in seeds:
        ground = refit(matrices, seed)
        model, placer = ground.model, ground.placer()
        homes = np.concatenate(
            [placer.branches.homes(block) for block in placer.blocks(grove.model_counts, ground.points)]
        )
        agreed = home_agreement(grove.placed_passages.placement.homes, matrices.parents, homes, model.parents_)
        ami.append(agreed[0])
        recurrence.append(agreed[1])
        overlap.append(matched_overlap(top, top_terms(model.components_[:, matrices.word_columns], matrices.n_top)))
    return Stability(seeds, ami, np.mean(recurrence, axis=0).tolist(), np.mean(overlap, axis=0).tolist())
