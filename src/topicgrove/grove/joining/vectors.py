"""A vector for each passage: the user's own, a stored one, or else the encoder's. No text is encoded twice."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from topicgrove.errors import InputError
from topicgrove.grove.joining.encoder import Network, encoded, network_of, unit_rows
from topicgrove.grove.joining.rows import Rows, put
from topicgrove.grove.reading import Split
from topicgrove.grove.settings import Settings
from topicgrove.grove.shelf import Shelf
from topicgrove.progress import stage
from topicgrove.text.non_answers import is_non_answer

if TYPE_CHECKING:
    from topicgrove.grove.draft import Draft
    from topicgrove.grove.grove import Grove

_BATCH = 256  # documents


def store_vectors(draft: "Draft", settings: Settings, old: "Grove | None" = None) -> None:
    """For the documents of a build. One that refits `old` keeps its vectors, unless it is given others."""
    grove, shelf = draft.grove, draft.grove.shelf
    is_same = old and settings.joining == old.settings.joining and settings.own_encoder is None
    if settings.vectors is not None:
        vectors = given(settings.vectors, shelf.bounds[-1], None)
        put(draft, "vectors", Rows([vectors]).blocks(shelf.document_of))
    elif old and is_same:
        if old.vectors:
            put(draft, "vectors", old.vectors.blocks())
    elif (network := network_for(settings)) is not None:
        put(draft, "vectors", of_shelf(grove, network, shelf))


def network_for(settings: Settings) -> Network | None:
    """The one that the user gave a build."""
    return network_of(settings.joining.encoder or settings.own_encoder, may_download=True)


def given(vectors: Any, n_documents: int, grove: "Grove | None") -> np.ndarray:
    """The user's own, checked against the documents that were read and the grove that they are for."""
    if grove and not grove.vectors:
        raise InputError("This grove was built without vectors or an encoder, so it has no use for vectors.")
    vectors = unit_rows(vectors, None, "`vectors`")
    if len(vectors) != n_documents:
        raise InputError(
            f"`vectors` has {len(vectors):,} rows, but {n_documents:,} documents were read. Give a row for each."
        )
    return _as_wide_as_stored(vectors, grove)


def of_shelf(grove: "Grove", network: Network | None, shelf: Shelf) -> Iterator[np.ndarray]:
    return of_splits(grove, network, shelf.splits(np.arange(shelf.bounds[-1])), shelf.documents["content"])


def of_splits(
    grove: "Grove", network: Network | None, splits: Iterable[Split], contents: pl.Series
) -> Iterator[np.ndarray]:
    """Blocks of rows for the passages of documents that have these `contents`."""
    stored = stored_as(grove, contents) if grove.vectors else np.full(len(contents), -1)
    repeated, seen = set(contents.filter(contents.is_duplicated())), dict[bytes, list]()
    width, waiting, numbered = grove.vectors.width if grove.vectors else 0, 0, enumerate(splits)
    with stage("Encoding", len(contents)) as advance:
        while batch := list(islice(numbered, _BATCH)):
            new = {contents[row]: split for row, split in batch if stored[row] < 0 and contents[row] not in seen}
            fresh = _encoded(grove, network, new)
            seen |= {digest: own for digest, own in fresh.items() if digest in repeated}
            rows: list[np.ndarray | None] = []
            for row, _ in batch:
                if grove.vectors and stored[row] >= 0:
                    rows += list(grove.vectors[slice(*np.searchsorted(grove.shelf.document_of, stored[row] + [0, 1]))])
                else:
                    rows += fresh.get(contents[row]) or seen[contents[row]]
            # Texts without words wait until a vector has shown how wide their zeros must be.
            width, waiting = max(len(own) if own is not None else width for own in rows), waiting + len(rows)
            if width:
                rows = [None] * (waiting - len(rows)) + rows
                yield _as_wide_as_stored(np.array([np.zeros(width) if own is None else own for own in rows]), grove)
                waiting = 0
            advance(len(batch))
    if waiting:
        yield np.zeros((waiting, 1))


def stored_as(grove: "Grove", contents: pl.Series) -> np.ndarray:
    """The row of the first stored document that has each of these contents, or -1."""
    stored = grove.shelf.documents.select("content", row=pl.int_range(pl.len()))
    stored = stored.filter(pl.col("content").is_in(contents.implode())).unique("content", keep="first")
    found = contents.to_frame("content").join(stored, "content", "left", maintain_order="left")
    return found["row"].fill_null(-1).to_numpy()


def _encoded(grove: "Grove", network: Network | None, splits: dict[bytes, Split]) -> dict[bytes, list]:
    texts = [_text(own.title, own.text, grove) for split in splits.values() for own in split.counted()]
    if not any(texts):
        return {digest: [None] * len(split.passages) for digest, split in splits.items()}
    if (network := grove.encoder if network is None else network) is None:
        raise InputError(
            "This grove was built with vectors, or an encoder, that it cannot make by itself. In Python, give "
            "`vectors=` for these documents, or open the grove with `encoder=`."
        )
    vectors = iter(encoded(network, texts, grove.workers))
    return {digest: list(islice(vectors, len(split.passages))) for digest, split in splits.items()}


def _text(title: str, text: str, grove: "Grove") -> str:
    return f"{title}\n{'' if is_non_answer(text, grove.settings.text.keep) else text}".strip()


def _as_wide_as_stored(vectors: np.ndarray, grove: "Grove | None") -> np.ndarray:
    if grove and grove.vectors and vectors.shape[1] != grove.vectors.width:
        raise InputError(
            f"These vectors have {vectors.shape[1]} numbers each, and the grove's have {grove.vectors.width}. "
            "Use the encoder that it was built with."
        )
    return vectors.astype(np.float32)
