"""The edited tree, with its placements and its words, made anew from the fitted one and the log."""

from collections.abc import Iterator
from itertools import compress
from pathlib import Path

import numpy as np
from scipy import sparse

from topicgrove.errors import InputError
from topicgrove.grove.describing import bare_tree, reworded
from topicgrove.grove.draft import Draft
from topicgrove.grove.editing.replay import Divider, Replay, of_documents, stored_counts
from topicgrove.grove.grove import Grove
from topicgrove.grove.joining.pairs import Sharing
from topicgrove.grove.placing import Placement
from topicgrove.grove.topic_table import Blends
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.tree.branches import Branches
from topicgrove.tree.edits import still_named
from topicgrove.tree.reshaping import Division
from topicgrove.tree.succession import STILL_NAMED, branches_of, overlaps
from topicgrove.tree.topic_tree import Topic, TopicTree

# A topic whose documents overlap this much with what they were keeps the model's words.
UNCHANGED = 0.98
# In dividing a split topic's words among its parts, a word that no example holds is divided as the examples are.
PRIOR_COUNT = 0.5


def rebuild(draft: Draft) -> None:
    grove, fitted = draft.grove, draft.grove.fitted_tree
    replay = Replay(grove)
    plots = [_in_plots(draft, replay, segment) for segment in range(len(grove.shelf.bounds) - 1)]
    ids, branches = _lived_in(replay, plots)
    draft.put(edited=[_written(draft, replay, own, ids, branches) for own in plots])

    passages = draft.grove.placement("passages")
    overlap = overlaps(branches_of(fitted), grove.homes("passages", edited=False), branches, passages.homes)
    kept = np.array(
        [overlap[fitted.positions[id], place] if id in fitted.positions else 0 for place, id in enumerate(ids)]
    )
    components = np.cumsum(kept < UNCHANGED) - 1 + len(grove.fitted_model.components_)
    components[kept >= UNCHANGED] = [fitted[id].component for id in compress(ids, kept >= UNCHANGED)]
    words = _blended(grove, replay, ids, branches, np.flatnonzero(kept < UNCHANGED))
    edges = _edges(grove, ids, components, branches, passages.shares.column_totals)
    draft.put(edited_topics=[Blends(words, edges).save(draft.change.segment("edited_topics"))])

    bare = bare_tree(ids, draft.grove.topic_table, components, branches, passages, draft.grove.homes("documents"))
    tree = TopicTree(
        tuple(own.worded_as(fitted[own.id]) if same == 1 else own for own, same in zip(bare, kept, strict=True))
    )
    tree = reworded(draft.grove, tree, passages, kept < 1)
    tree = still_named(tree, _named_by_edits(grove, tree))
    draft.note(edited=still_named(tree, [fitted[id] for id in compress(ids, kept >= STILL_NAMED)]).to_json())


def _named_by_edits(grove: Grove, tree: TopicTree) -> Iterator[Topic]:
    """The topics to which earlier edits gave names, and that are still about as large in `tree`.

    Names come from a sample, and would otherwise change with edits elsewhere.
    """
    fitted = {topic.id: topic for topic in grove.fitted_tree}
    for was in TopicTree.from_json(earlier) if (earlier := grove.noted("edited")) else ():
        # An edit that changes a topic much names it, even if it arrives at the fitted name again.
        as_fitted = (first := fitted.get(was.id)) and was.name == first.name and _as_large(was, first)
        if was.id in tree.positions and not as_fitted and _as_large(was, tree[was.id]):
            yield was


def _as_large(one: Topic, other: Topic) -> bool:
    return 2 * min(one.passages, other.passages) >= STILL_NAMED * (one.passages + other.passages)


def edited_segment(draft: Draft, segment: int) -> Path:
    """The placements of one segment of documents among the edited topics as they are."""
    replay, tree = Replay(draft.grove), draft.grove.tree
    return _written(draft, replay, _in_plots(draft, replay, segment), list(tree.positions), branches_of(tree))


def _in_plots(draft: Draft, replay: Replay, segment: int) -> dict[str, Placement]:
    grove = draft.grove
    folder, (first, last) = grove.snapshot.part("placements")[segment], grove.shelf.bounds[segment : segment + 2]
    first_row, last_row = np.searchsorted(grove.shelf.document_of, [first, last])
    document_of, counts = grove.shelf.document_of[first_row:last_row], stored_counts(grove, first_row)
    rows = {"passages": (counts, document_of)}
    if len(document_of) > last - first:
        rows["documents"] = of_documents(counts, document_of - first), np.arange(first, last)
    if sharing := Sharing.among_stored(grove):
        # A pair goes to one part of a split topic, by the words of its first document.
        whole, name = of_documents(stored_counts(grove), grove.shelf.document_of), list(rows)[-1]
        rows[name] = (lambda own: whole(sharing.leader_of[own + first])), rows[name][1]
    fitted = {
        name: Placement(ShardedMatrix.read(folder, f"{name}/"), folder.array(f"{name}/homes.npy")) for name in rows
    }
    return {name: replay.in_plots(fitted[name], *own, draft.scratch()) for name, own in rows.items()}


def _written(draft: Draft, replay: Replay, plots: dict[str, Placement], ids: list[str], branches: Branches) -> Path:
    folder = draft.change.segment("edited")
    for name, own in plots.items():
        replay.in_topics(own, ids, branches, folder / name)
    return folder


def _lived_in(replay: Replay, plots: list[dict[str, Placement]]) -> tuple[list[str], Branches]:
    """The topics that hold something, level by level and the larger sibling first."""
    shape = replay.shape
    homes = np.concatenate([placement.homes for own in plots for placement in own.values()])
    sizes = dict.fromkeys(shape.parents, 0)
    for owner, size in zip(shape.owners, np.bincount(homes[homes >= 0]).tolist(), strict=False):
        for topic in shape.lineage(owner):
            sizes[topic] += size
    order: list[str | None] = [None]
    parents = []
    for position, parent in enumerate(order, -1):  # grows as it is read
        children = sorted(filter(sizes.get, shape.children(parent)), key=lambda topic: -sizes[topic])
        order += children
        parents += [position] * len(children)
    if not parents:
        raise InputError("That would leave no topic with a document in it. Undo the hiding of one first.")
    return [id for id in order if id], Branches(np.array(parents))


def _blended(grove: Grove, replay: Replay, ids: list[str], branches: Branches, changed: np.ndarray) -> np.ndarray:
    """The words of the topics at these places: the blend of their plots', each weighed by the shares that it holds."""
    fitted, components = grove.fitted_tree, grove.fitted_model.components_
    mass = np.maximum(grove.placement("passages", edited=False).shares.column_totals @ replay.to_own, 1e-9)
    divided: dict[int, np.ndarray] = {}

    def blend(plots: list[int]) -> np.ndarray:
        whole = [plot for plot in plots if plot < len(fitted) and plot not in divided]
        rows = components[[fitted.topics[plot].component for plot in whole]]
        return sum((divided[plot] for plot in plots if plot in divided), (mass[whole][:, None] * rows).sum(axis=0))

    for step, divider in replay.steps:
        if isinstance(step, Division) and isinstance(divider, Divider):
            sizes = divider.term_counts.sum(axis=1, keepdims=True) + 1e-9
            counts, pool = divider.term_counts + PRIOR_COUNT * sizes / sizes.sum(), blend(step.pooled)
            divided |= dict.fromkeys(step.pooled, 0 * pool)
            divided |= dict(zip(step.parts, pool * counts / counts.sum(axis=0), strict=True))

    table, topic_of = np.empty((len(changed), components.shape[1]), np.float32), replay.topic_of(ids)[:-1]
    for row, place in zip(table, changed, strict=True):
        plots = np.flatnonzero(np.isin(topic_of, branches.lineage[[place]].indices)).tolist()
        words = blend(plots)
        row[:] = words * (components[0].sum() / max(words.sum(), 1e-30))
    return table


def _edges(grove: Grove, ids: list[str], components: np.ndarray, branches: Branches, mass: np.ndarray) -> np.ndarray:
    """The model's links between topics that are still where it put them. Any other child gets its part of the mass."""
    fitted, links = grove.fitted_tree, grove.fitted_model.links()
    settled = {
        fitted[id].component: place
        for place, (id, parent) in enumerate(zip(ids, branches.parents, strict=True))
        if id in fitted.positions
        and (fitted[id].parent, fitted[id].level) == (ids[parent] if parent >= 0 else None, branches.levels[place])
    }
    edges = {
        (parent, child): mass[child] / max(mass[parent], 1e-30)
        for child, parent in enumerate(branches.parents.tolist())
        if parent >= 0
    }
    for above, below, strength in zip(*sparse.find(links), strict=True):
        if above in settled and below in settled:
            edges[settled[above], settled[below]] = strength
    return np.array([(*components[list(edge)], strength) for edge, strength in edges.items()]).reshape(-1, 3).T
