"""A grove as plain files."""

from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from topicgrove.errors import InputError
from topicgrove.grove.grove import Grove
from topicgrove.progress import log
from topicgrove.views.map.standalone import map_html
from topicgrove.views.opening import GroveOrPath, opened
from topicgrove.views.spreadsheet import safe, write_blocks, write_csv

# Lists the files of the last export, which the next one may replace. Any other file is a user's, and is left alone.
RECORD = ".topicgrove-export"
_TEXTS_AT_ONCE = 1000


def export(
    grove: GroveOrPath,
    folder: str | PathLike[str],
    include: Iterable[str] = (),
    *,
    in_map: Iterable[str] = (),
    overwrite: bool = False,
) -> list[Path]:
    """Write the topics, documents and shares to `folder`, with the `EXTRAS` named in `include`. Return the files.

    `map.html` holds topics and titles only, unless `in_map` names any of "ids", "metadata" and "texts".
    """
    grove, folder, include = opened(grove), Path(folder).expanduser(), _names(include)
    for name in include - {*EXTRAS, "all"}:
        raise InputError(f"Cannot export {name!r}. Choose among: {', '.join(EXTRAS)}, all.")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: this is a file. Give a folder to export into.")
    page = map_html(grove, _names(in_map))
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".exporting-", dir=folder) as temporary:
        draft = Path(temporary)
        (draft / "map.html").write_bytes(page.encode())
        for write in (_tables, *(EXTRAS[name] for name in EXTRAS if include & {name, "all"})):
            write(grove, draft)
        return _move(draft, folder, overwrite)


def _names(given: Iterable[str]) -> set[str]:
    return {given} if isinstance(given, str) else set(given)


def _move(draft: Path, folder: Path, overwrite: bool) -> list[Path]:
    record = folder / RECORD
    earlier = set(record.read_text("utf-8").splitlines()) if record.exists() else set()
    names = sorted(file.name for file in draft.iterdir())
    for name in names:
        if (folder / name).exists() and name not in earlier and not overwrite:
            raise InputError(
                f"{folder / name}: this file is not from an export. Choose another folder, or give --overwrite."
            )
    # What an earlier export left would pass for a part of this one, and may hold documents that were since removed.
    for stale in sorted(file for file in folder.iterdir() if file.name in earlier - set(names)):
        stale.unlink()
        log.info("Deleted %s, which an earlier export wrote.", stale)
    record.write_text("\n".join(names), "utf-8")
    return [(draft / name).replace(folder / name) for name in names]


def _tables(grove: Grove, folder: Path) -> None:
    write_csv(grove.topics, folder / "topics.csv")
    write_csv(grove.documents, folder / "documents.csv")
    if grove.settings.split:
        write_csv(grove.passages, folder / "passages.csv")
    keys = safe(grove.shelf.documents.select("id", "source"))
    for level in range(1, len(grove.tree.level_sizes) + 1):
        write_blocks(_shares(grove, keys, level), folder / f"shares-level-{level}.csv")


def _shares(grove: Grove, keys: pl.DataFrame, level: int) -> Iterator[pl.DataFrame]:
    """A row for each share of the level that is not zero."""
    ids = pl.Series([topic.id for topic in grove.tree.level(level)])
    positions = [grove.tree.positions[id] for id in ids]
    for shard in grove.placement("documents").shares.shards:
        cells = shard.csr()[:, positions].tocoo()
        yield keys[shard.first_row + cells.row].with_columns(
            topic=ids[cells.col], share=cells.data.astype(float).round(6)
        )


def _phi(grove: Grove, folder: Path) -> None:
    np.save(folder / "phi.npy", grove.topic_term)
    _vocabulary(grove, folder)


def _psi(grove: Grove, folder: Path) -> None:
    components, ids = [topic.component for topic in grove.tree], grove.topics["id"]
    links = grove.topic_table.links()[components][:, components].tocoo()
    write_csv(pl.DataFrame({"parent": ids[links.row], "child": ids[links.col], "psi": links.data}), folder / "psi.csv")


def _vocabulary(grove: Grove, folder: Path) -> None:
    write_csv(grove.vocabulary, folder / "vocabulary.csv")


def _counts(grove: Grove, folder: Path) -> None:
    counts, terms = grove.corpus.counts, grove.model_terms
    with (folder / "counts.mtx").open("wb") as file:
        sizes = f"{counts.n_rows} {len(terms)} {counts.document_frequency[terms].sum()}"
        file.write(f"%%MatrixMarket matrix coordinate real general\n{sizes}\n".encode())
        for shard in counts.shards:
            cells = shard.csr()[:, terms].tocoo()
            table = pl.DataFrame({"row": cells.row + shard.first_row + 1, "column": cells.col + 1, "count": cells.data})
            table.write_csv(file, separator=" ", include_header=False)
    _vocabulary(grove, folder)


def _dropped(grove: Grove, folder: Path) -> None:
    write_csv(grove.dropped(), folder / "dropped.csv")


def _texts(grove: Grove, folder: Path) -> None:
    """Writes documents.csv again, with each text beside its home."""
    documents, name = grove.documents, "text"
    while name in documents:
        name = f"grove_{name}"

    def block(start: int) -> pl.DataFrame:
        rows = documents[start : start + _TEXTS_AT_ONCE]
        texts = pl.Series(name, map(grove.shelf.text, range(start, start + len(rows))), pl.String)
        return safe(rows.insert_column(rows.get_column_index("path") + 2, texts))

    write_blocks(map(block, range(0, len(documents), _TEXTS_AT_ONCE)), folder / "documents.csv")


EXTRAS: dict[str, Callable[[Grove, Path], None]] = {
    "texts": _texts,
    "phi": _phi,
    "psi": _psi,
    "vocabulary": _vocabulary,
    "counts": _counts,
    "dropped": _dropped,
}
