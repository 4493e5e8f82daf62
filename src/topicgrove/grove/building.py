"""The way from sources to a committed grove."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from topicgrove.corpus.corpus import Corpus
from topicgrove.corpus.count import count
from topicgrove.corpus.pruning import prune
from topicgrove.grove.describing import Terms, describe_topics, lived_in
from topicgrove.grove.model_counts import capped, lengths, masked
from topicgrove.grove.placing import Placement, Placer
from topicgrove.grove.reading import read_split
from topicgrove.grove.settings import Settings
from topicgrove.grove.shelf import Shelf, shelve
from topicgrove.grove.summary import NAMED, Summary
from topicgrove.models.registry import describe
from topicgrove.progress import stage
from topicgrove.search.index import write_index
from topicgrove.shards.folder import Folder
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.shards.workers import Workers
from topicgrove.sources.document import Unreadable
from topicgrove.store.change import Change
from topicgrove.store.snapshot import Snapshot
from topicgrove.tree.topic_tree import TopicTree

if TYPE_CHECKING:
    from topicgrove.models.base import TopicModel


def build_grove(change: Change, sources: Any, model: "TopicModel", settings: Settings, workers: Workers) -> Snapshot:
    parts = {part: change.segment(part) for part in ("documents", "corpus", "model", "placements", "tree", "index")}
    unreadable: list[Unreadable] = []
    documents = read_split(sources, settings, workers, unreadable)
    corpus = count(shelve(documents, parts["documents"]), parts["corpus"], settings.text, workers)
    shelf = Shelf(Folder(parts["documents"]))
    with stage("Indexing"):
        write_index(parts["index"], corpus, shelf.documents["title"], shelf.passages["document"], workers)

    with stage("Choosing terms"):
        kept = prune(corpus, settings.pruning).kept
        terms = Terms.of(corpus.vocabulary, kept)
        counts = masked(corpus.counts, kept, workers, change.scratch("counts"))
        training = capped(counts, change.scratch("training"))
    checkpoints = change.checkpoints(_fingerprint(model, training))
    model.fit(training, terms=terms.shown, modalities=terms.modalities, checkpoint=checkpoints)
    _save_model(parts["model"], model, kept)

    tree, homes = _place(change, parts["placements"], Placer(model, workers), counts, shelf, terms)
    summary = _summary(shelf, corpus, len(kept), model, tree, homes, unreadable)
    for name, value in {"tree": tree.to_json(), "summary": asdict(summary), "settings": settings.to_json()}.items():
        _save_json(parts["tree"] / f"{name}.json", value)
    return change.commit({part: [segment] for part, segment in parts.items()})


def _place(
    change: Change, folder: Path, placer: Placer, counts: ShardedMatrix, shelf: Shelf, terms: Terms
) -> tuple[TopicTree, np.ndarray]:
    """Store where every passage and document lives. Return the tree of the topics that are lived in, and the homes."""
    document_of, tokens = shelf.passages["document"].to_numpy(), lengths(counts)
    wide = Placement.of(placer.blocks(counts), placer.branches, change.scratch("shares"))
    components, branches = lived_in(placer.branches, wide.homes)
    with stage("Naming topics"):
        passages = Placement.of(placer.narrowed(wide.shares, components), branches, folder / "passages")
        documents = passages.of_documents(document_of, tokens, branches, folder / "documents")
        tree = describe_topics(placer.model, components, branches, terms, counts, passages, documents, placer.workers)
    return tree, documents.homes


def _save_model(folder: Path, model: "TopicModel", kept: np.ndarray) -> None:
    state = model.state()
    for name, array in {"terms": kept, **state}.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)
    _save_json(folder / "model.json", describe(model) | {"arrays": list(state)})
    _save_json(folder / "trace.json", [vars(step) for step in model.trace_])


def _save_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False), "utf-8")


def _fingerprint(model: "TopicModel", counts: ShardedMatrix) -> str:
    digest = hashlib.sha256(json.dumps(describe(model)).encode())
    for array in (np.diff(counts.indptr), counts.column_totals, counts.document_frequency, lengths(counts)):
        digest.update(array.tobytes())
    return digest.hexdigest()[:16]


def _summary(
    shelf: Shelf,
    corpus: Corpus,
    model_terms: int,
    model: "TopicModel",
    tree: TopicTree,
    homes: np.ndarray,
    unreadable: Sequence[Unreadable],
) -> Summary:
    description = describe(model)
    in_language = np.bincount(corpus.row_languages, minlength=len(corpus.language_codes)).tolist()
    return Summary(
        sources=dict(shelf.documents.group_by("source", maintain_order=True).len().iter_rows()),
        passages=len(shelf.passages),
        placed=int(np.count_nonzero(homes >= 0)),
        without_words=shelf.documents["id"].filter(homes < 0).head(NAMED).to_list(),
        unreadable=[asdict(item) for item in unreadable],
        languages=dict(zip(corpus.language_codes, in_language, strict=True)),
        terms=len(corpus.vocabulary),
        model_terms=model_terms,
        model=description["model"],
        levels=tree.level_sizes,
        asked_levels=model.promised_levels(),
    )
