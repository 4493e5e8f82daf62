"""A grove as plain files."""

from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from scipy import io

from topicgrove.errors import InputError
from topicgrove.grove.grove import Grove
from topicgrove.views.map.standalone import map_html
from topicgrove.views.spreadsheet import write_csv

# Lists the files of the last export, which the next one may replace. Any other file is a user's, and is left alone.
RECORD = ".topicgrove-export"


def export(
    grove: Grove,
    folder: str | PathLike[str],
    include: Iterable[str] = (),
    *,
    in_map: Iterable[str] = (),
    overwrite: bool = False,
) -> list[Path]:
    """Write the topics, documents and shares to `folder`, with the `EXTRAS` named in `include`. Return the files.

    `map.html` holds topics and titles only, unless `in_map` names any of "ids", "metadata" and "texts".
    """
    folder = Path(folder).expanduser()
    include = list(EXTRAS) if "all" in include else [include] if isinstance(include, str) else list(include)
    for name in set(include) - EXTRAS.keys():
        raise InputError(f"Cannot export {name!r}. Choose among: {', '.join(EXTRAS)}, all.")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: this is a file. Give a folder to export into.")
    page = map_html(grove, [in_map] if isinstance(in_map, str) else list(in_map))
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".exporting-", dir=folder) as temporary:
        draft = Path(temporary)
        (draft / "map.html").write_bytes(page.encode())
        for write in (_tables, *(EXTRAS[name] for name in include)):
            write(grove, draft)
        return _move(draft, folder, overwrite)


def _move(draft: Path, folder: Path, overwrite: bool) -> list[Path]:
    record = folder / RECORD
    earlier = set(record.read_text("utf-8").splitlines()) if record.exists() else set()
    names = sorted(file.name for file in draft.iterdir())
    for name in names:
        if (folder / name).exists() and name not in earlier and not overwrite:
            raise InputError(
                f"{folder / name}: this file is not from an export. Choose another folder, or give --overwrite."
            )
    record.write_text("\n".join(sorted(earlier | set(names))), "utf-8")
    return [(draft / name).replace(folder / name) for name in names]


def _tables(grove: Grove, folder: Path) -> None:
    write_csv(grove.topics, folder / "topics.csv")
    write_csv(grove.documents, folder / "documents.csv")
    if grove.settings.split:
        write_csv(grove.passages, folder / "passages.csv")
    for level in range(1, len(grove.tree.level_sizes) + 1):
        shares = grove.placed.long_shares(level).with_columns(pl.col("share").cast(pl.Float64).round(6))
        write_csv(shares, folder / f"shares-level-{level}.csv")


def _phi(grove: Grove, folder: Path) -> None:
    np.save(folder / "phi.npy", grove.topic_table.components_[[topic.component for topic in grove.tree]])
    _vocabulary(grove, folder)


def _psi(grove: Grove, folder: Path) -> None:
    components, ids = [topic.component for topic in grove.tree], grove.topics["id"]
    links = grove.topic_table.links()[components][:, components].tocoo()
    write_csv(pl.DataFrame({"parent": ids[links.row], "child": ids[links.col], "psi": links.data}), folder / "psi.csv")


def _vocabulary(grove: Grove, folder: Path) -> None:
    terms = grove.corpus.vocabulary.select("display", "key", "modality", "language")[grove.model_terms]
    counts = grove.corpus.counts
    terms = terms.rename({"display": "term"}).with_columns(
        pl.col("modality").cast(pl.String),
        documents=counts.document_frequency[grove.model_terms],
        count=counts.column_totals[grove.model_terms],
    )
    write_csv(terms, folder / "vocabulary.csv")


def _counts(grove: Grove, folder: Path) -> None:
    with (folder / "counts.mtx").open("wb") as file:
        io.mmwrite(file, grove.model_counts.csr(), symmetry="general")
    _vocabulary(grove, folder)


def _dropped(grove: Grove, folder: Path) -> None:
    write_csv(grove.dropped(), folder / "dropped.csv")


EXTRAS: dict[str, Callable[[Grove, Path], None]] = {
    "phi": _phi,
    "psi": _psi,
    "vocabulary": _vocabulary,
    "counts": _counts,
    "dropped": _dropped,
}
