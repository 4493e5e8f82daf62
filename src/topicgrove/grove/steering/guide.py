"""The start of a build, where an outline or the sizes of the sources should have a say in it."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from topicgrove.errors import InputError
from topicgrove.grove.draft import Draft
from topicgrove.grove.joining.ground import Ground
from topicgrove.grove.steering.outline import Wish
from topicgrove.models.base import TopicModel
from topicgrove.models.growth.seeding import claimed, outlined
from topicgrove.models.growth.sharing import protected
from topicgrove.models.start.tree import Start
from topicgrove.progress import log, stage
from topicgrove.search.index import Index
from topicgrove.search.query import QueryReader
from topicgrove.search.words import Glossary
from topicgrove.tree.branches import Branches
from topicgrove.tree.edits import Rename
from topicgrove.tree.succession import branches_of, heirs, overlaps
from topicgrove.tree.topic_tree import TopicTree


class Guide:
    def __init__(self, draft: Draft, model: TopicModel, wishes: Sequence[Wish], concatenate: bool) -> None:
        self._draft, self._model, self._wishes, self._concatenate = draft, model, wishes, concatenate
        self._parents = np.array([wish.parent for wish in wishes], int)
        self._homes = np.zeros(0, int)  # the wish that each row went to, or -1
        if (self._parents >= 0).any() and not model.is_tree:
            raise InputError("The outline has subtopics, but this model has one level. Use --model hartm or nhdp.")

    def start(self, ground: Ground) -> Start | None:
        model, shelf, clusterer = self._model, self._draft.grove.shelf, ground.clusterer
        if self._wishes:
            with stage("Following the outline"):
                matches = self._matches() @ ground.fold.matrix.T if ground.fold else self._matches()
                self._homes = claimed(sparse.csr_array(matches), self._parents, clusterer)
                return outlined(self._homes, self._parents, model.promised_levels(), clusterer).start()
        is_one_source = self._concatenate or shelf.documents["source"].n_unique() == 1
        if is_one_source or model.start != "graph" or ground.languages.apart:
            return ground.start()
        source_of = shelf.documents["source"].rank("dense").to_numpy()[shelf.document_of]
        with stage("Merging"):
            tree = protected(source_of, model.promised_levels(), clusterer)
        if tree:
            log.info("The sources are very unequal, so the small ones keep topics of their own (see --concatenate).")
        return tree.start() if tree else ground.start()

    def names(self, tree: TopicTree) -> list[Rename]:
        """For the topics that the outline's have become."""
        if not self._wishes:
            return []
        wished, fitted = Branches(self._parents), branches_of(tree)
        found = heirs(overlaps(wished, self._homes, fitted, self._draft.grove.homes("passages")), wished, fitted)
        for place, wish in enumerate(self._wishes):
            if place not in found:
                log.warning("No topic of its own formed for %s. Give it other seed words, or more documents.", wish)
        named = [(topic, self._wishes[wish].name) for wish, topic in found.items()]
        return [Rename(tree.topics[topic].id, name) for topic, name in named if name]

    def _matches(self) -> sparse.csr_array:
        """(wishes, rows): how well each passage matches the seed words, by BM25. A bare name is its own seed."""
        grove = self._draft.grove
        index = Index(grove.snapshot.part("index"))
        reader, rows = QueryReader(grove.corpus, Glossary(grove.corpus), index), []
        for place, wish in enumerate(self._wishes):
            scores = np.zeros(index.n_rows, np.float32)
            if seeds := wish.seeds or (() if place in self._parents else (wish.name,)):
                query = reader.read(". ".join(seeds), None)
                if not len(query.terms):
                    raise InputError(f"No document holds any of the seed words of {wish}. Give others, or take it out.")
                if query.missing:
                    log.warning("No document holds these seed words of %s: %s.", wish, ", ".join(query.missing))
                index.texts.score(query.terms, query.weights, scores)
            rows.append(sparse.csr_array(scores[None]))
        return sparse.vstack(rows, format="csr")
