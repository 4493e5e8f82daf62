"""Terms that come ready-made: a document's tags, and the counts of text that is already tokenised."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
import polars as pl

from topicgrove.corpus.vocabulary import Vocabulary, term_rows


@dataclass(frozen=True)
class Given:
    """Each entry's row and count, and its term as a place among `names`."""

    rows: np.ndarray
    places: np.ndarray
    counts: np.ndarray
    names: list[str]

    @classmethod
    def of(cls, counts: list[Mapping[str, float]]) -> Self:
        names = list(chain.from_iterable(counts))
        places = {name: place for place, name in enumerate(dict.fromkeys(names))}
        return cls(
            np.repeat(np.arange(len(counts), dtype=np.int32), [*map(len, counts)]),
            np.fromiter(map(places.__getitem__, names), np.int32, len(names)),
            np.fromiter(chain.from_iterable(row.values() for row in counts), np.float32, len(names)),
            list(places),
        )


def tag_keys(names: list[str]) -> pl.Series:
    """Tags that differ only in case, spacing or Unicode form are one tag."""
    tidy = pl.Series("key", names, pl.String).str.normalize("NFKC").str.replace_all(r"\s+", " ")
    return tidy.str.strip_chars().str.to_lowercase()


def with_given(
    terms: pl.DataFrame, keys: pl.Series, names: list[str], code: str, modality: str
) -> tuple[pl.DataFrame, np.ndarray]:
    """The vocabulary's rows `terms` and those of `keys` that they lack, shown as first written; and each key's id."""
    if keys.is_empty():
        return terms, np.zeros(0, np.int32)
    new = pl.DataFrame({"key": keys, "display": names}).filter(
        Vocabulary.of(terms).find(keys, code, modality).is_null()
    )
    new = new.unique("key", keep="first", maintain_order=True)
    terms = pl.concat([terms, term_rows(new, language=code, modality=modality)])
    return terms, Vocabulary.of(terms).find(keys, code, modality).to_numpy()
