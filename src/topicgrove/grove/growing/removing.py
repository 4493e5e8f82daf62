"""Taking documents out of a grove. Every part that could hold anything of theirs is written anew without it."""

import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import chain, compress
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from topicgrove.corpus.forgetting import FORGOTTEN, forget
from topicgrove.errors import InputError
from topicgrove.grove.building import settle, store_ground
from topicgrove.grove.concepts.forgetting import taxonomy_without
from topicgrove.grove.describing import lived_in, reworded
from topicgrove.grove.draft import Draft
from topicgrove.grove.editing.editor import replay_edits
from topicgrove.grove.grove import Grove
from topicgrove.grove.growing.changes import Changes
from topicgrove.grove.joining.rows import put
from topicgrove.grove.model_counts import masked
from topicgrove.grove.placing import are_whole, keep_placements
from topicgrove.grove.shelf import Shelf
from topicgrove.grove.summarising import summarise
from topicgrove.models.embedded.vectors import forgetting
from topicgrove.progress import stage
from topicgrove.search.index import write_index_without
from topicgrove.tree.edits import Edit, Refile, Split, log_to_json, still_named
from topicgrove.tree.succession import branches_of, recounted
from topicgrove.tree.topic_tree import Topic, TopicTree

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
    """The model stays as it is, so the other documents keep their shares unless those depended on these."""
    old = draft.grove
    kept = np.isin(np.arange(old.shelf.bounds[-1]), rows, invert=True)
    homes = old.homes("passages", edited=False)[kept[old.shelf.document_of]]
    if not (homes >= 0).any():
        raise InputError("That would leave no document in any topic. To be rid of the grove, delete its folder.")
    with stage("Removing"):
        gone = _erase(draft, kept)
    tree, growth = _unnamed(old.fitted_tree, gone), old.noted("growth")
    draft.note(
        edits=log_to_json(_about_stored(old.edits, draft.grove.shelf)) or None,
        growth=growth | {"fitted": int(kept[: growth["fitted"]].sum())},
    )
    if edited := old.noted("edited"):
        draft.note(edited=_unnamed(TopicTree.from_json(edited), gone).to_json())
    pairs = old.shelf.documents["pair"]
    had_partners = pairs.filter(kept).is_in(pairs.filter(~kept).drop_nulls().implode()).any()
    # Translations share their passages' shares only where every document is a single passage.
    now_whole = are_whole(draft.grove.shelf.document_of) and not are_whole(old.shelf.document_of)
    if old.points or had_partners or now_whole or len(lived_in(branches_of(tree), homes)[0]) < len(tree):
        _place_again(draft, tree, homes)
    else:
        _keep_places(draft, old, tree, kept, gone)


def _erase(draft: Draft, kept: np.ndarray) -> set[str]:
    """From all but the tree and the placements. Return the terms that are shown no more."""
    old, passages = draft.grove, kept[draft.grove.shelf.document_of]
    documents, counted, index = map(draft.change.segment, ("documents", "corpus", "index"))
    jobs: list[Callable[[], Any]] = [
        partial(taxonomy_without, draft, old, kept),
        partial(forget, old.corpus, passages, old.shelf.counted, counted, old.workers),
        partial(old.shelf.write_only, kept, documents),
        partial(write_index_without, index, old.snapshot.part("index"), passages, len(old.corpus.vocabulary)),
    ]
    taxonomy, gone, *_ = old.workers.map(operator.call, jobs)
    draft.put(documents=[documents], corpus=[counted], index=[index], taxonomy=taxonomy)
    if old.vectors:
        put(draft, "vectors", old.vectors.blocks(np.flatnonzero(passages)))
    _forget_word_vectors(draft)
    return gone


def _keep_places(draft: Draft, old: Grove, tree: TopicTree, kept: np.ndarray, gone: set[str]) -> None:
    """Only the topics that showed one of the documents, or a term that is `gone`, are worded anew."""
    folder, passages = draft.change.segment("placements"), kept[old.shelf.document_of]
    keep_placements(old, kept, folder)
    draft.put(placements=[folder], edited=[], edited_topics=[])

    def is_stale(topic: Topic) -> bool:
        terms = chain(topic.tags, *(wording.words for wording in topic.wordings.values()))
        return not (topic.name and passages[topic.telling].all() and gone.isdisjoint(terms))

    grove, new_rows = draft.grove, np.cumsum(passages) - 1
    moved_up = TopicTree(tuple(replace(topic, telling=new_rows[topic.telling].tolist()) for topic in tree))
    new = recounted(moved_up, grove.homes("passages"), grove.homes("documents"))
    new = reworded(grove, new, grove.placement("passages"), np.array([*map(is_stale, tree)]))
    draft.note(tree=still_named(new, tree).to_json())
    replay_edits(draft)


def _place_again(draft: Draft, tree: TopicTree, homes: np.ndarray) -> None:
    from topicgrove.grove.growing.refitting import inherit

    grove = draft.grove
    counts = masked(grove.corpus.counts, grove.model_terms, grove.workers, draft.scratch())
    if grove.points:
        from topicgrove.grove.joining.ground import lay_ground

        # Less the points and vectors that stay, a mean or a topic's centre would give those that went.
        with threadpool_limits(1):
            store_ground(draft, lay_ground(grove, grove.model, counts, grove.model_terms, draft.scratch))
    inherit(draft, tree, homes, settle(draft, grove.fitted_model, counts), grove.noted("growth")["fitted"])


def _forget_word_vectors(draft: Draft) -> None:
    old = draft.grove
    shown = old.corpus.vocabulary.displays.gather(old.model_terms)
    if arrays := forgetting(old.fitted_model.state, shown.to_list(), (shown == FORGOTTEN).to_numpy()):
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
