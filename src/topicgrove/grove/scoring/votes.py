"""A sheet of pairs of topics for people to judge, and their answers read back."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import polars as pl

from topicgrove.errors import InputError
from topicgrove.grove.scoring.matrices import Matrices
from topicgrove.quality.edges import edge_scores
from topicgrove.quality.validation import edges_to_judge, judged_good, roc_auc
from topicgrove.sources.files import File
from topicgrove.sources.inputs import existing
from topicgrove.sources.kinds import KINDS, kind_by_name
from topicgrove.sources.options import ReadOptions
from topicgrove.sources.tables.names import fold
from topicgrove.sources.tables.table import Table
from topicgrove.sources.tables.values import as_text
from topicgrove.tree.topic_tree import Topic, TopicTree

PAIR, FIRST, SECOND, VOTE, NOTES = "pair", "first topic", "second topic", "related (yes or no)", "notes"


_ANSWERS = {
    **dict.fromkeys(("yes", "y", "1", "true", "related", "oui", "ja", "sí", "si", "да"), True),
    **dict.fromkeys(("no", "n", "0", "false", "unrelated", "non", "nein", "нет"), False),
}
_UNDECIDED = ("", "?", "-", "n/a")
_CODE = re.compile(r"(t\d+)-(t\d+)-[0-9a-f]+")


@dataclass(frozen=True)
class Votes:
    edges: pl.DataFrame  # parent, child, votes, related, good, and the edge measures
    auc: dict[str, float]


def edge_sheet(tree: TopicTree, n: int) -> pl.DataFrame:
    """Pairs from adjacent levels, shown by their words alone, so that a judge cannot tell the tree's from the rest."""
    if n < 2:
        raise InputError(f"A sheet of {n} pairs can show nothing. Give --sheet-size 2 or more.")
    pairs = [(tree.topics[parent], tree.topics[child]) for parent, child in edges_to_judge(tree.parent_positions, n)]
    rows = [(_code(*pair), *(", ".join(topic.top_words()) for topic in pair), "", "") for pair in pairs]
    return pl.DataFrame(rows, [PAIR, FIRST, SECOND, VOTE, NOTES], orient="row")


def judge(matrices: Matrices, sheets: Iterable[str | PathLike[str]], counts: object, vectors: np.ndarray) -> Votes:
    """Score the judged pairs by every edge measure, and each measure by its ROC AUC against the votes."""
    tree = matrices.grove.tree
    files = {existing(sheet).resolve(): existing(sheet) for sheet in sheets}
    tally = Counter(vote for path in files.values() for vote in _votes(_table(path), tree))
    if not tally:
        raise InputError(f"There are no votes in {', '.join(map(str, files.values()))}. Fill in `{VOTE}` and save.")
    pairs = sorted({pair for pair, _ in tally})
    related, unrelated = (np.array([tally[pair, answer] for pair in pairs]) for answer in (True, False))
    good, threads = judged_good(related, related + unrelated), matrices.grove.workers.count
    scores = edge_scores(matrices.as_shown, pairs, counts, vectors, matrices.n_top, threads=threads)
    parents, children = ([tree.topics[pair[end]].id for pair in pairs] for end in (0, 1))
    columns = {"parent": parents, "child": children, "votes": related + unrelated, "related": related, "good": good}
    return Votes(pl.DataFrame(columns | scores), roc_auc(scores, good))


def _code(parent: Topic, child: Topic) -> str:
    """The two ids, and a digest of the words that were judged: a rebuilt grove uses the same ids for other topics."""
    digest = hashlib.sha256(repr([sorted(topic.top_words()) for topic in (parent, child)]).encode()).hexdigest()
    return f"{parent.id}-{child.id}-{digest[:6]}"


def _table(path: Path) -> Table:
    kind = KINDS["xlsx" if kind_by_name(path.name) == "xlsx" else "csv"]
    return kind.reader(File(str(path), path.name, path), ReadOptions(id_column=PAIR))


def _votes(table: Table, tree: TopicTree) -> Iterator[tuple[tuple[int, int], bool]]:
    """Every column but the sheet's own holds one judge's votes."""
    for number, row in table.rows():
        place = f"{table.place}, {table.unit} {number}"
        cells = {name: as_text(value).strip() for name, value in row.items()}
        codes = [cell for name, cell in cells.items() if fold(name) == PAIR]
        if not codes:
            raise InputError(f"{table.place}: there is no column `{PAIR}`. Give a sheet that --write-sheet made.")
        for name, cell in cells.items():
            if fold(name) in map(fold, (PAIR, FIRST, SECOND, NOTES)) or cell.lower() in _UNDECIDED:
                continue
            if (answer := cell.lower().rstrip(".!")) not in _ANSWERS:
                raise InputError(
                    f"{place}: {cell[:40]!r} under `{name}` is no vote. Write yes or no, and remarks under `{NOTES}`."
                )
            yield _pair(codes[0].lower(), tree, place), _ANSWERS[answer]


def _pair(code: str, tree: TopicTree, place: str) -> tuple[int, int]:
    ids = found.groups() if (found := _CODE.fullmatch(code)) else ()
    if not ids or not tree.positions.keys() >= set(ids) or _code(tree[ids[0]], tree[ids[1]]) != code:
        raise InputError(
            f"{place}: the pair {code[:40]!r} is not of this grove's topics. Give the grove that the sheet was written "
            f"from, and leave the column `{PAIR}` as it was."
        )
    return tree.positions[ids[0]], tree.positions[ids[1]]
