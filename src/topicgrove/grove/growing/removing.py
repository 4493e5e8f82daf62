"""Taking documents out of a grove. Every part that could hold a word of theirs is written anew."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress

import numpy as np

from topicgrove.corpus.corpus import Corpus
from topicgrove.corpus.forgetting import FORGOTTEN, forget
from topicgrove.errors import InputError
from topicgrove.grove.building import indexed, settle, summarise
from topicgrove.grove.concepts.building import taxonomy_without
from topicgrove.grove.describing import Terms
from topicgrove.grove.draft import Draft
from topicgrove.grove.grove import Grove
from topicgrove.grove.growing.changes import Changes
from topicgrove.grove.growing.refitting import inherit
from topicgrove.grove.joining.rows import keep_only
from topicgrove.grove.shelf import Shelf, shelve
from topicgrove.models.embedded.vectors import forgetting
from topicgrove.shards.folder import Folder
from topicgrove.tree.branches import Branches
from topicgrove.tree.edits import Edit, Refile, Split, log_to_json
from topicgrove.tree.topic_tree import TopicTree

_WORD = re.compile(r"\w+")


def remove_documents(grove: Grove, ids: Iterable[str], source: str | None) -> Changes:
    with grove.changing() as draft:
        before = draft.grove
        rows = before.shelf.find_all(ids, source)
        if not len(rows):
            raise InputError("Give the id of at least one document to remove.")
        drop(draft, rows)
        summarise(draft, before.summary.unreadable)
        return Changes.between(before, draft.grove, removed=len(rows))


def drop(draft: Draft, rows: np.ndarray) -> None:
    """The model stays as it is, so the other documents keep their homes."""
    old = draft.grove
    kept = np.isin(np.arange(old.shelf.bounds[-1]), rows, invert=True)
    kept_passages = kept[old.shelf.document_of]
    homes = old.placement("passages", edited=False).homes[kept_passages]
    if not (homes >= 0).any():
        raise InputError("That would leave no document in any topic. To be rid of the grove, delete its folder.")

    documents, counted = draft.change.segment("documents"), draft.change.segment("corpus")
    remaining = shelve(old.shelf.splits(np.flatnonzero(kept)), documents)
    gone = forget(old.corpus, kept_passages, remaining, counted, old.workers)
    index = indexed(draft, documents, Corpus.open(Folder(counted)))
    draft.put(documents=[documents], corpus=[counted], index=[index], taxonomy=taxonomy_without(draft, old, kept))
    keep_only(draft, np.flatnonzero(kept_passages))
    _forget_centres(draft, old, homes)
    draft.note(edits=log_to_json(_about_stored(old.edits, draft.grove.shelf)) or None)

    terms = Terms.of(draft.grove.corpus.vocabulary, old.model_terms)
    _forget_word_vectors(draft, old, terms)
    tree = settle(draft, old.fitted_model, draft.model_counts(), terms)
    n_fitted = int(kept[: old.noted("growth")["fitted"]].sum())
    inherit(draft, _unnamed(old.fitted_tree, gone), homes, tree, n_fitted)


def _forget_centres(draft: Draft, old: Grove, homes: np.ndarray) -> None:
    """The centre of a topic that has lost all its documents would be nothing but their points."""
    if old.compass:
        from topicgrove.grove.joining.points import saved

        components = [old.fitted_tree.topics[home].component for home in np.unique(homes[homes >= 0])]
        compass = old.compass.within(Branches(np.asarray(old.fitted_model.parents_)).lineage[components].indices)
        draft.put(bridge=[saved(draft.change.segment("bridge"), old.bridge, compass)])


def _forget_word_vectors(draft: Draft, old: Grove, terms: Terms) -> None:
    gone = np.array([term == FORGOTTEN for term in terms.shown])
    if arrays := forgetting(old.fitted_model.state, terms.shown, gone):
        (stored,), folder = old.snapshot.part("model"), draft.change.segment("model")
        for file in stored:
            if (name := file.removesuffix(".npy")) in arrays:
                np.save(folder / file, arrays[name])
            else:
                (folder / file).write_bytes(stored.content(file))
        draft.put(model=[folder])


def _about_stored(edits: list[Edit], shelf: Shelf) -> list[Edit]:
    """The log without any mention of a document that the shelf lacks."""
    stored = iter(shelf.rows_of([edit.document for edit in edits if isinstance(edit, Refile)]) >= 0)
    edits = [edit for edit in edits if not isinstance(edit, Refile) or next(stored)]
    for place, edit in enumerate(edits):
        if isinstance(edit, Split):
            examples = {id: list(compress(keys, shelf.rows_of(keys) >= 0)) for id, keys in edit.examples.items()}
            edits[place] = replace(edit, examples=examples)
    return edits


def _unnamed(tree: TopicTree, terms: set[str]) -> TopicTree:
    """The tree without the names that use a word of these terms."""
    words = set(_WORD.findall(" ".join(terms).casefold()))
    return TopicTree(
        tuple(
            topic if words.isdisjoint(_WORD.findall(" ".join(topic.names).casefold())) else replace(topic, name="")
            for topic in tree
        )
    )
