"""The account of an addition or a removal."""

from dataclasses import asdict, dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import polars as pl
from scipy import sparse

from topicgrove.grove.summary import NAMED, counted, some, unread_lines
from topicgrove.tree.reshaping import Reshaping
from topicgrove.tree.succession import branches_of

if TYPE_CHECKING:
    from topicgrove.grove.grove import Grove

_SOURCES_SHOWN = 4


@dataclass(frozen=True)
class TopicChange:
    id: str
    parent: str | None
    name: str
    documents: int
    before: int | None  # None for a new topic
    sources: dict[str, float]  # each one's share of the documents, the largest first


@dataclass(frozen=True, repr=False)
class Changes:
    documents: int  # that the grove has now
    topics: list[TopicChange]  # all that there are now
    ended: dict[str, str]  # the ids and names of the topics that are no more
    moved: int  # documents whose home is neither their earlier one nor under it
    homeless: list[str]  # the ids of the added documents that have no home
    lapsed: list[str]  # edits that no longer apply, since a topic has ended
    waiting: int  # documents that are placed but have not shaped the topics
    added: int = 0
    replaced: int = 0
    unchanged: int = 0  # read, and in the grove already
    removed: int = 0
    unreadable: list[dict[str, str]] = field(default_factory=list)
    rounds: int | None = None  # None if the topics were not fitted again; 0 if they were fitted afresh

    @classmethod
    def between(cls, before: "Grove", after: "Grove", **account: Any) -> Self:
        old, new, documents = before.tree, after.tree, after.shelf.documents
        branches, homes = branches_of(new), after.homes("documents")
        stored = before.shelf.documents.select("source", "id", home=before.homes("documents"))
        earlier = documents.select("source", "id").join(stored, ["source", "id"], "left", maintain_order="left")["home"]
        was = earlier.fill_null(-1).to_numpy()
        # (old topics and none, new topics and none): whether going from the one to the other is no move
        stays = np.zeros((len(old) + 1, len(new) + 1), bool)
        both = [id for id in old.positions if id in new.positions]
        stays[[old.positions[id] for id in both], :-1] = branches.lineage[[new.positions[id] for id in both]].toarray()
        stays[-1] = True
        lapsed = Reshaping(before.fitted_tree, before.edits).lapsed
        return cls(
            documents=len(documents),
            topics=[
                TopicChange(
                    it.id,
                    it.parent,
                    it.name,
                    it.documents,
                    old[it.id].documents if it.id in old.positions else None,
                    mix,
                )
                for it, mix in zip(new, _source_shares(branches.members(homes), documents["source"]), strict=True)
            ],
            ended={topic.id: topic.name for topic in old if topic.id not in new.positions},
            moved=int(np.count_nonzero(~stays[was, homes])),
            homeless=documents["id"].filter(earlier.is_null().to_numpy() & (homes < 0)).to_list(),
            lapsed=[str(edit) for edit in Reshaping(after.fitted_tree, after.edits).lapsed if edit not in lapsed],
            waiting=len(documents) - after.noted("growth")["fitted"],
            **account,
        )

    @property
    def new_topics(self) -> list[TopicChange]:
        return [topic for topic in self.topics if topic.before is None]

    @property
    def grown_topics(self) -> list[TopicChange]:
        return [topic for topic in self.topics if topic.before is not None and topic.documents > topic.before]

    def to_json(self) -> dict[str, Any]:
        kinds = {"new_topics": self.new_topics, "grown_topics": self.grown_topics}
        return asdict(self) | {kind: [topic.id for topic in topics] for kind, topics in kinds.items()}

    def __repr__(self) -> str:
        if not (self.added or self.replaced or self.removed):
            known = f"Nothing changed: the grove already has {counted(self.unchanged, 'document')} that came."
            return "\n".join([known, *unread_lines(self.unreadable)])
        return "\n".join([*self._table(), self._documents(), *unread_lines(self.unreadable), *self._topics()])

    def _table(self) -> list[str]:
        """The top level, as far as it has changed."""
        rows = [topic for topic in self.topics if not topic.parent and topic.documents != topic.before]
        width = max((len(f"{topic.id} {topic.name}") for topic in rows), default=0)
        lines = []
        for topic in rows:
            step = "new" if topic.before is None else f"{topic.documents - topic.before:+,}"
            mix = ", ".join(f"{source} {share:.0%}" for source, share in list(topic.sources.items())[:_SOURCES_SHOWN])
            lines.append(f"{f'{topic.id} {topic.name}':{width}} {topic.documents:7,} {step:>7}  {mix}")
        return [*lines, ""] if lines else []

    def _documents(self) -> str:
        done = {"Added": self.added, "Replaced": self.replaced, "Removed": self.removed}
        sentences = [f"{verb} {counted(number, 'document')}." for verb, number in done.items() if number]
        if self.unchanged:
            sentences.append(f"Skipped {self.unchanged:,} that it had already.")
        sentences.append(f"The grove now has {self.documents:,}.")
        if self.homeless:
            without = some(self.homeless, len(self.homeless))
            sentences.append(f"Searchable, but without a home among the topics: {without}.")
        return " ".join(sentences)

    def _topics(self) -> list[str]:
        lines = []
        if self.rounds is not None:
            how = f"Merged in {counted(self.rounds, 'round')}" if self.rounds else "Fitted afresh"
            sizes = f"{counted(len(self.new_topics), 'new topic')}, {len(self.grown_topics):,} grown"
            lines.append(f"{how}: {sizes}, {counted(self.moved, 'document')} moved.")
        elif self.removed:
            lines += [f"{counted(self.moved, 'other document')} moved."] if self.moved else []
        else:
            lines.append(
                f"The topics were not fitted again; {self.waiting:,} of the documents have not shaped them yet."
            )
        new = {topic.id for topic in self.new_topics}
        heads = sorted((topic for topic in self.new_topics if topic.parent not in new), key=lambda it: -it.documents)
        lists = {
            "New": [f"{topic.id} {topic.name}{f' (in {topic.parent})' if topic.parent else ''}" for topic in heads],
            "Ended": [f"{id} {name}" for id, name in self.ended.items()],
            "Edits that no longer apply": self.lapsed,
        }
        for title, items in lists.items():
            more = f"; and {len(items) - NAMED:,} more" if len(items) > NAMED else ""
            lines += [f"{title}: {'; '.join(items[:NAMED])}{more}."] if items else []
        return lines


def _source_shares(members: sparse.csr_array, sources: pl.Series) -> list[dict[str, float]]:
    names = sources.unique(maintain_order=True)
    places = sources.cast(pl.Enum(names)).to_physical().to_numpy().astype(np.int64)
    held = members @ sparse.csr_array((np.ones(len(places)), places, np.arange(len(places) + 1)))
    held.sort_indices()
    shares, listed = [], names.to_list()
    for start, stop in pairwise(held.indptr):
        own = sorted(zip(held.indices[start:stop].tolist(), held.data[start:stop], strict=True), key=lambda it: -it[1])
        total = held.data[start:stop].sum()
        shares.append({listed[source]: round(float(count / total), 4) for source, count in own})
    return shares
