"""The detection, direction and graded-entailment protocols of Roller, Kiela and Nickel (2018)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score

from topicgrove.errors import InputError
from topicgrove.taxonomy.counts import plain
from topicgrove.taxonomy.extraction.grammar import grammar_of
from topicgrove.taxonomy.extraction.morphology import singular
from topicgrove.taxonomy.scorers import Scorer
from topicgrove.text.lemmas import dictionary

DETECTION = ("bless", "eval", "leds", "shwartz", "wbless")
_COLUMNS = dict.fromkeys(DETECTION, ("label", "fold")) | {"bibless": ("label",), "hyperlex": ("score", "fold")}
_LABELS = {"true": 1, "false": 0, "1": 1, "0": 0, "-1": -1}
_TRIALS, _VALIDATION_SHARE, _SEED = 1000, 0.02, 42


@dataclass(frozen=True)
class Benchmarks:
    tables: dict[str, pl.DataFrame]  # `word1` and `word2` in plain spelling, their lemmas `x` and `y`, and `_COLUMNS`

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Whichever of the benchmarks' files the folder holds."""
        paths = {name: folder / f"{name.replace('hyperlex', 'hyperlex_rnd')}.tsv" for name in _COLUMNS}
        if not any(path.is_file() for path in paths.values()):
            names = ", ".join(path.name for path in paths.values())
            raise InputError(f"{folder}: no benchmark is here. Give a folder with any of: {names}.")
        return cls({name: _read(path, _COLUMNS[name]) for name, path in paths.items() if path.is_file()})

    def evaluate(self, scorer: Scorer) -> pl.DataFrame:
        """A row for each `task` and `benchmark`: its `measure`, `value` and the `coverage` of its pairs.

        A value is null where the scorer knows too few of the pairs for it to be defined.
        """
        scored = {name: _Scored(table, scorer) for name, table in self.tables.items()}
        rows = [
            (task, name, measure, protocol(scored[name]), float(scored[name].known.mean()))
            for task, name, measure, protocol in _PROTOCOLS
            if name in scored
        ]
        schema = dict.fromkeys(("task", "benchmark", "measure"), pl.String) | dict.fromkeys(
            ("value", "coverage"), float
        )
        return pl.DataFrame(rows, schema, orient="row")

    def validate(self, scorer: Scorer) -> float:
        """The mean average precision on the validation folds, by which settings are chosen."""
        folds = (self.tables[name].filter(fold="val") for name in DETECTION if name in self.tables)
        values = [_detection(_Scored(fold, scorer), "val") for fold in folds]
        return float(np.mean([value or 0 for value in values] or 0))


def _read(path: Path, columns: tuple[str, ...]) -> pl.DataFrame:
    try:
        table = pl.read_csv(path.read_bytes(), separator="\t", infer_schema=False, quote_char=None)
        table = table.filter(pl.col("pos").str.to_lowercase() == "n") if "pos" in table else table
        table = table.select(plain(pl.col("word1", "word2")), *columns).drop_nulls()
        if "score" in columns:
            table = table.cast({"score": pl.Float64})
        else:
            table = table.with_columns(pl.col("label").str.to_lowercase().replace_strict(_LABELS))
    except pl.exceptions.PolarsError:
        wanted = ", ".join(("word1", "word2", *columns))
        raise InputError(f"{path}: this is not a benchmark. It needs the tab-separated columns {wanted}.") from None
    if table.is_empty():
        raise InputError(f"{path}: there are no pairs of nouns in it. Restore the file, or take it out of the folder.")
    words = {*table["word1"], *table["word2"]}
    lemmas = {word: _lemma(word) for word in words}
    return table.with_columns(x=pl.col("word1").replace_strict(lemmas), y=pl.col("word2").replace_strict(lemmas))


def _lemma(word: str) -> str:
    """The original protocol asks WordNet, which likewise leaves alone the words that it lacks."""
    return (word in dictionary("en") and singular(word, grammar_of("en"))) or word


@dataclass(frozen=True)
class _Scored:
    table: pl.DataFrame
    scorer: Scorer

    @cached_property
    def known(self) -> np.ndarray:
        """The words are looked up as they are given, and scored as lemmas."""
        terms = self.scorer.terms.implode()
        return (self.table["word1"].is_in(terms) & self.table["word2"].is_in(terms)).to_numpy()

    @cached_property
    def forward(self) -> np.ndarray:
        return self.scorer(self.table["x"], self.table["y"])

    @cached_property
    def backward(self) -> np.ndarray:
        return self.scorer(self.table["y"], self.table["x"])

    @property
    def labels(self) -> np.ndarray:
        return self.table["label"].to_numpy()

    def fold(self, name: str) -> np.ndarray:
        return (self.table["fold"] == name).to_numpy()


def _detection(scored: _Scored, fold: str = "test") -> float | None:
    validation, asked = scored.forward[scored.known & scored.fold("val")], scored.fold(fold)
    if not scored.labels[asked].any():
        return None
    scores = np.where(scored.known, scored.forward, validation.min() if len(validation) else scored.forward.min())
    return float(average_precision_score(scored.labels[asked], scores[asked]))


def _bless_direction(scored: _Scored) -> float | None:
    asked = scored.fold("test") & (scored.labels == 1)
    return float((scored.forward > scored.backward)[asked].mean()) if asked.any() else None


def _wbless_direction(scored: _Scored) -> float | None:
    return _thresholded(scored, scored.forward, np.ones(len(scored.table), int))


def _bibless_direction(scored: _Scored) -> float | None:
    forward, backward = scored.forward, scored.backward
    return _thresholded(scored, np.maximum(forward, backward), np.where(forward >= backward, 1, -1))


def _thresholded(scored: _Scored, scores: np.ndarray, directions: np.ndarray) -> float | None:
    """The mean accuracy of thresholds that are each chosen on a few of the known pairs and tried on the others."""
    scores, directions, labels = scores[scored.known], directions[scored.known], scored.labels[scored.known]
    random = np.random.RandomState(_SEED)
    accuracies = []
    for _ in range(_TRIALS):
        chosen = random.rand(len(labels)) < _VALIDATION_SHARE
        if chosen.any() and not chosen.all():
            thresholds = np.unique(scores[chosen])
            right = (scores[chosen, None] >= thresholds) == (labels[chosen, None] != 0)
            predicted = (scores >= thresholds[right.sum(axis=0).argmax()]) * directions
            accuracies.append((predicted == labels)[~chosen].mean())
    return float(np.mean(accuracies)) if accuracies else None


def _graded(scored: _Scored) -> float | None:
    training, asked = scored.forward[scored.known & scored.fold("train")], scored.fold("test")
    if not len(training):
        return None
    scores = np.where(scored.known, scored.forward, np.median(training))[asked]
    return float(spearmanr(scored.table["score"].to_numpy()[asked], scores)[0]) if len(set(scores)) > 1 else None


_PROTOCOLS: tuple[tuple[str, str, str, Callable[[_Scored], float | None]], ...] = (
    *(("detection", name, "average precision", _detection) for name in DETECTION),
    ("direction", "bless", "accuracy", _bless_direction),
    ("direction", "wbless", "accuracy", _wbless_direction),
    ("direction", "bibless", "accuracy", _bibless_direction),
    ("graded", "hyperlex", "Spearman's rho", _graded),
)
