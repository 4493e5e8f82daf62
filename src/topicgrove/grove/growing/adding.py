"""`add`: a few documents are placed at once, and many make the tree grow."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import chain
from typing import Any

import numpy as np

from topicgrove.errors import InputError
from topicgrove.grove.draft import Draft
from topicgrove.grove.grove import Grove
from topicgrove.grove.growing.appending import append
from topicgrove.grove.growing.changes import Changes
from topicgrove.grove.growing.recognition import Recogniser
from topicgrove.grove.joining.pairs import check_pairs
from topicgrove.grove.joining.rows import Rows, extend_rows
from topicgrove.grove.joining.vectors import given, of_shelf
from topicgrove.grove.newcomers import read_more
from topicgrove.grove.reading import Split
from topicgrove.grove.shelf import Shelf, shelve
from topicgrove.grove.summarising import summarise
from topicgrove.grove.summary import some
from topicgrove.progress import stage
from topicgrove.shards.folder import Folder
from topicgrove.sources.document import Unreadable

# The topics are fitted again once the documents that were only placed come to this part of the others.
REFIT_SHARE = 0.1


def add_documents(
    grove: Grove, sources: Any, reading: dict[str, Any], *, replace: bool, freeze: bool, concatenate: bool
) -> Changes:
    if freeze and concatenate:
        raise InputError("--freeze leaves the topics alone and --concatenate fits them afresh. Give only one.")
    unreadable: list[Unreadable] = []
    vectors, numbers = reading.pop("vectors", None), list[int]()

    def noting_numbers(splits: Iterable[Split]) -> Iterator[Split]:
        for split in splits:
            numbers.append(split.number)
            yield split

    with grove.changing() as draft:
        before, recogniser = draft.grove, Recogniser(draft.grove.shelf)
        news = recogniser.news(read_more(before, sources, reading, unreadable))
        rounds, n_new = None, 0
        if first := next(news, None):
            folder = draft.scratch()
            with stage("Reading"):
                deque(shelve(noting_numbers(chain([first], news)), folder), 0)
            new = Shelf(Folder(folder))
            n_new = new.bounds[-1]
            if recogniser.changed and not replace:
                raise InputError(_refusal(before.shelf, recogniser.changed))
            own = None
            if vectors is not None:
                rows = np.array(numbers)[new.document_of]
                own = Rows([given(vectors, n_new + recogniser.unchanged, before)[rows]])
            elif before.vectors:
                own = Rows.write(draft.scratch(), of_shelf(before, None, new))
            rounds = _take_in(draft, new, own, np.array(recogniser.changed, int), freeze, concatenate)
            failed = [item for item in before.summary.unreadable if item["source"] not in new.documents["source"]]
            summarise(draft, failed + [asdict(item) for item in unreadable if asdict(item) not in failed])
        return Changes.between(
            before,
            draft.grove,
            added=n_new - len(recogniser.changed),
            replaced=len(recogniser.changed),
            unchanged=recogniser.unchanged,
            unreadable=[asdict(item) for item in unreadable],
            rounds=rounds,
        )


def _take_in(
    draft: Draft, new: Shelf, vectors: Rows | None, replaced: np.ndarray, freeze: bool, concatenate: bool
) -> int | None:
    """Return the rounds of the refit, if there was one."""
    fitted, n_old = draft.grove.noted("growth")["fitted"], draft.grove.shelf.bounds[-1]
    fitted -= np.count_nonzero(replaced < fitted)
    waiting = n_old + new.bounds[-1] - len(replaced) - fitted
    due = concatenate or (waiting >= REFIT_SHARE * fitted and not freeze)
    arriving = np.arange(new.bounds[-1])
    if vectors:
        extend_rows(draft, "vectors", vectors)
    if len(replaced) or not due:
        append(draft, new, vectors)
        arriving = arriving[:0]
    if len(replaced):
        from topicgrove.grove.growing.removing import drop

        drop(draft, replaced)
    if not due:
        check_pairs(draft.grove.shelf.documents["pair"], draft.grove.languages)  # or every later refit would refuse
        return None
    from topicgrove.grove.growing.refitting import refit

    shelf = draft.grove.shelf
    return refit(draft, chain(shelf.splits(np.arange(shelf.bounds[-1])), new.splits(arriving)), concatenate)


def _refusal(shelf: Shelf, rows: list[int]) -> str:
    first = shelf.documents[rows].group_by("source", maintain_order=True).agg("id").row(0)
    return (
        f"{len(rows):,} of these documents differ from those that the grove has under the same ids "
        f"({first[0]}: {some(first[1], len(first[1]))}), so nothing was added. "
        "Replace them with --replace, or keep both by giving the source another name."
    )
