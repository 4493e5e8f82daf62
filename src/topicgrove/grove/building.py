"""The way from sources to a committed grove. Refitting and removing take some of the same steps."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from threadpoolctl import threadpool_limits

from topicgrove.corpus.corpus import Corpus
from topicgrove.corpus.count import count
from topicgrove.corpus.pruning import prune
from topicgrove.grove.describing import Terms, describe_topics, lived_in
from topicgrove.grove.draft import Draft, write_json
from topicgrove.grove.intake import take_in
from topicgrove.grove.joining.pairs import Sharing, check_pairs
from topicgrove.grove.joining.rows import put
from topicgrove.grove.joining.vectors import network_for, store_vectors
from topicgrove.grove.model_counts import lengths, masked
from topicgrove.grove.placing import Placement, Placer, are_whole
from topicgrove.grove.reading import Split
from topicgrove.grove.settings import Settings
from topicgrove.grove.shelf import Shelf, shelve
from topicgrove.grove.steering.outline import Wish
from topicgrove.grove.summarising import summarise
from topicgrove.grove.summary import apart_warning, unmixed_warning
from topicgrove.grove.topic_table import TopicTable
from topicgrove.models.registry import describe
from topicgrove.progress import log, stage
from topicgrove.search.index import write_index
from topicgrove.shards.folder import Folder
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.store.change import Change
from topicgrove.store.snapshot import Snapshot
from topicgrove.tree.edits import log_to_json
from topicgrove.tree.topic_tree import TopicTree

if TYPE_CHECKING:
    from topicgrove.grove.joining.ground import Ground
    from topicgrove.models.base import TopicModel
    from topicgrove.models.fitted import Fitted
    from topicgrove.models.start.tree import Start

# The clustering that a model begins from; None leaves that to the model.
Starter = Callable[["Ground"], "Start | None"]


def build_grove(
    change: Change, sources: Any, model: "TopicModel", settings: Settings, wishes: Sequence[Wish], concatenate: bool
) -> Snapshot:
    from topicgrove.grove.steering.guide import Guide  # with scikit-learn, which an edit does without

    draft = Draft(change, model.n_jobs)
    guide = Guide(draft, model, wishes, concatenate)
    draft.note(settings=settings.to_json())
    if settings.vectors is None:
        network_for(settings)  # an encoder that cannot be had is told of before the reading
    unreadable = take_in(draft, sources, settings, store_documents)
    store_vectors(draft, settings)
    tree = fit_topics(draft, model, guide.start)
    growth = {"fitted": draft.grove.shelf.bounds[-1], "numbered": len(tree)}
    draft.note(tree=tree.to_json(), growth=growth, edits=log_to_json(guide.names(tree)) or None)
    summarise(draft, unreadable, model.promised_levels())
    return draft.commit()


def store_documents(draft: Draft, documents: Iterable[Split]) -> None:
    """Shelve, count and index these documents, in the place of any that the draft has."""
    shelf, counts = draft.change.segment("documents"), draft.change.segment("corpus")
    corpus = count(shelve(documents, shelf), counts, draft.grove.settings.text, draft.grove.workers)
    draft.put(documents=[shelf], corpus=[counts], index=[indexed(draft, shelf, corpus)])


def indexed(draft: Draft, documents: Path, corpus: Corpus) -> Path:
    """A segment of the index for a segment of documents, whose rows the corpus has."""
    folder, shelf = draft.change.segment("index"), Shelf(Folder(documents))
    with stage("Indexing"):
        write_index(folder, corpus, shelf.documents["title"], shelf.passages["document"], draft.grove.workers)
    return folder


def fit_topics(draft: Draft, model: "TopicModel", starter: Starter) -> TopicTree:
    """Fit the model to the draft's documents and place them. The topics are numbered from 1."""
    from topicgrove.grove.joining.ground import lay_ground

    grove = draft.grove
    with stage("Choosing terms"):
        kept = prune(grove.corpus, grove.settings.pruning).kept
        terms = Terms.of(grove.corpus.vocabulary, kept)
        counts = masked(grove.corpus.counts, kept, grove.workers, draft.scratch())
    if grove.shelf.documents["pair"].is_not_null().any():
        check_pairs(grove.shelf.documents["pair"], grove.languages)
    with threadpool_limits(1):  # as within the fit
        ground = lay_ground(grove, model, counts, kept, draft.scratch)
        joined, apart = ground.languages.joined, ground.languages.apart
        if apart and apart != (grove.noted("joining") or {}).get("apart"):
            log.warning(apart_warning(joined, apart, grove.shelf.documents["pair"]))
        training, start = ground.counts, starter(ground)
    checkpoints = draft.change.checkpoints(_fingerprint(model, training, start))
    model.fit(training, terms=terms.shown, modalities=ground.modalities, clustering=start, checkpoint=checkpoints)
    draft.put(model=[_saved(draft.change.segment("model"), model, kept)])
    store_ground(draft, ground)
    draft.note(joining={"joined": joined, "apart": apart} if joined or apart else None)
    tree = settle(draft, model.fitted_, counts)
    if joined and (unmixed := ground.languages.unmixed(draft.grove.homes("passages", edited=False))):
        log.warning(unmixed_warning(unmixed))
    return tree


def store_ground(draft: Draft, ground: "Ground") -> None:
    """Once its model is fitted: the points, the bridge that gives them and the topics' centres among them."""
    from topicgrove.grove.joining.points import saved

    draft.put(bridge=[], points=[])
    if ground.points:
        draft.put(bridge=[saved(draft.change.segment("bridge"), ground.bridge, ground.placer().compass)])
        put(draft, "points", ground.points.blocks())


def settle(draft: Draft, model: "Fitted", counts: ShardedMatrix) -> TopicTree:
    """Store where every passage and document lives, and return the tree of the topics that are lived in."""
    grove, folder = draft.grove, draft.change.segment("placements")
    placer, sharing = Placer(model, grove.workers, grove.compass), Sharing.among_stored(grove)
    wide = Placement.of(placer.blocks(counts, grove.points), placer.branches, draft.scratch())
    document_of = grove.shelf.document_of
    if sharing and are_whole(document_of):
        wide = Placement.of(sharing.shared(wide), placer.branches, draft.scratch())
    components, branches = lived_in(placer.branches, wide.homes)
    with stage("Naming topics"):
        passages = Placement.of(placer.narrowed(wide.shares, components), branches, folder / "passages")
        documents = passages.of_documents(document_of, lengths(counts), sharing, branches, folder / "documents")
        tree = describe_topics(grove, TopicTable(model), components, branches, counts, passages, documents.homes)
    draft.put(placements=[folder])
    return tree


def _saved(folder: Path, model: "TopicModel", kept: np.ndarray) -> Path:
    state = model.state()
    for name, array in {"terms": kept, **state}.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)
    write_json(folder / "model.json", describe(model) | {"arrays": list(state)})
    write_json(folder / "trace.json", [vars(step) for step in model.trace_])
    return folder


def _fingerprint(model: "TopicModel", counts: ShardedMatrix, start: "Start | None") -> str:
    digest = hashlib.sha256(json.dumps(describe(model)).encode())
    arrays = [np.diff(counts.indptr), counts.column_totals, counts.document_frequency, lengths(counts)]
    for array in arrays + (list(vars(start).values()) if start else []):
        digest.update(array.tobytes())
    return digest.hexdigest()[:16]
