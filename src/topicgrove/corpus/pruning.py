"""Choose the terms that a model sees. The counts stay whole; pruning is a mask over them."""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import polars as pl

from topicgrove.corpus.corpus import Corpus
from topicgrove.corpus.filler import find_filler
from topicgrove.corpus.scale import fewest_documents
from topicgrove.corpus.settings import Pruning
from topicgrove.corpus.vocabulary import WORD
from topicgrove.errors import InputError

_MAX_SHARE = 0.7  # above a half, since one subject may well fill half of a collection
_MAX_TERMS = 100_000
_SHARE_ERRORS = 2  # standard errors beyond that share; among nine documents, even a term in all of them stays
_SOLE_SUPPORT = 0.1  # a frequent term returns if this share of its documents would have no term without it


class _Verdict(IntEnum):
    KEPT = 0
    NOISE = 1  # the vocabulary says which kind
    RARE = 2
    UBIQUITOUS = 3
    FILLER = 4
    BEYOND_MAX_TERMS = 5


@dataclass(frozen=True)
class Pruned:
    kept: np.ndarray  # term ids, ascending
    _corpus: Corpus
    _verdicts: np.ndarray

    def dropped(self) -> pl.DataFrame:
        """What stays out of topics, the most widespread first: `term`, `documents`, `reason`, `language`, `modality`.

        A term is listed under boilerplate for the documents in which it was part of a repeated passage.
        """
        corpus, left_out = self._corpus, self._corpus.left_out
        reasons = pl.Series([verdict.name.lower().replace("_", " ") for verdict in _Verdict]).gather(self._verdicts)
        documents = corpus.counts.document_frequency.copy()
        documents[left_out["id"].to_numpy()] += left_out["function_word"].to_numpy()
        terms = corpus.vocabulary.frame.with_columns(
            term="display", documents=documents, reason=pl.coalesce(pl.col("noise").cast(pl.String), reasons)
        )
        repeated = terms[left_out["id"]].with_columns(documents=left_out["boilerplate"], reason=pl.lit("boilerplate"))
        listed = pl.concat([terms.filter(self._verdicts != _Verdict.KEPT), repeated.filter(pl.col("noise").is_null())])
        listed = listed.filter(pl.col("documents") > 0).sort("documents", descending=True, maintain_order=True)
        return listed.select("term", "documents", "reason", "language", pl.col("modality").cast(pl.String))


def prune(corpus: Corpus, pruning: Pruning) -> Pruned:
    """Each language's words are judged among that language's documents, and tags among all."""
    terms = corpus.vocabulary.select("language", "modality", "noise", "protected")
    documents = corpus.counts.document_frequency
    verdicts = np.where(terms["noise"].is_null().to_numpy(), _Verdict.KEPT, _Verdict.NOISE).astype(np.uint8)
    verdicts[(verdicts == _Verdict.KEPT) & (documents == 0)] = _Verdict.RARE
    has_terms = np.diff(corpus.counts.indptr) > 0
    for place, code in enumerate([*corpus.language_codes, ""]):
        ids = np.flatnonzero((terms["language"] == code).to_numpy() & (verdicts == _Verdict.KEPT))
        rows = np.flatnonzero(has_terms & (corpus.row_languages == place) if code else has_terms)
        verdicts[ids] = _judge(corpus, rows, ids, pruning, are_words=bool(code))
    verdicts[terms["protected"].to_numpy() & (documents > 0)] = _Verdict.KEPT
    is_word = (terms["modality"] == WORD).to_numpy()
    if pruning.max_terms is None:
        _rescue(corpus, verdicts, is_word, pruning)
    pruned = Pruned(np.flatnonzero(verdicts == _Verdict.KEPT), corpus, verdicts)
    if not len(pruned.kept):
        raise InputError(_why_nothing_is_left(pruned.dropped()))
    return pruned


def _judge(corpus: Corpus, rows: np.ndarray, ids: np.ndarray, pruning: Pruning, are_words: bool) -> np.ndarray:
    documents = corpus.counts.document_frequency[ids]
    verdicts = np.full(len(ids), _Verdict.KEPT, np.uint8)
    fewest = fewest_documents(len(rows), int(documents.sum()))
    verdicts[documents < (pruning.min_documents or fewest)] = _Verdict.RARE
    most = _MAX_SHARE * len(rows) + _SHARE_ERRORS * math.sqrt(_MAX_SHARE * (1 - _MAX_SHARE) * len(rows))
    verdicts[documents > (pruning.max_share * len(rows) if pruning.max_share else most)] = _Verdict.UBIQUITOUS
    left = np.flatnonzero(verdicts == _Verdict.KEPT)
    if pruning.drop_filler and are_words:
        verdicts[left[find_filler(corpus.counts, rows, ids[left])]] = _Verdict.FILLER
        left = np.flatnonzero(verdicts == _Verdict.KEPT)
    beyond = np.argsort(-documents[left], kind="stable")[pruning.max_terms or _MAX_TERMS :]
    verdicts[left[beyond]] = _Verdict.BEYOND_MAX_TERMS
    return verdicts


def _rescue(corpus: Corpus, verdicts: np.ndarray, is_word: np.ndarray, pruning: Pruning) -> None:
    """Give back terms to the documents that would have none, unless a limit that the user set took them.

    Such a document regains its most widespread rare term. Frequent terms would return to many other documents too,
    so they do only if many depend on them.
    """
    documents = corpus.counts.document_frequency
    kept = ((verdicts == _Verdict.KEPT) & is_word).astype(np.float32)
    bare = [shard.first_row + np.flatnonzero(shard.csr() @ kept == 0) for shard in corpus.counts.shards]
    entries = corpus.counts.take(np.concatenate(bare)).tocoo()
    rows, terms = entries.coords
    frequent = (verdicts == _Verdict.FILLER) | ((verdicts == _Verdict.UBIQUITOUS) & (pruning.max_share is None))
    needed = frequent & is_word & (np.bincount(terms, minlength=len(verdicts)) >= _SOLE_SUPPORT * documents)
    rare = (verdicts == _Verdict.RARE) & (pruning.min_documents is None) | (verdicts == _Verdict.BEYOND_MAX_TERMS)
    order = np.lexsort((terms, -documents[terms], rows))
    order = order[(rare & is_word)[terms[order]]]
    verdicts[terms[order[np.diff(rows[order], prepend=-1) != 0]]] = _Verdict.KEPT
    verdicts[needed] = _Verdict.KEPT


def _why_nothing_is_left(dropped: pl.DataFrame) -> str:
    if dropped.is_empty():
        return (
            "The documents hold no words. Check that the right column is read as text, or name it with --text-column."
        )
    remedies = {"rare": "lower --min-documents", "ubiquitous": "raise --max-share", "drop list": "shorten --drop"}
    groups = dropped.group_by("reason", maintain_order=True).agg(pl.col("term").head(3))
    causes = "; ".join(f"{reason}: {', '.join(examples)}" for reason, examples in groups.iter_rows())
    advice = [remedies[reason] for reason in groups["reason"] if reason in remedies]
    remedy = " or ".join(
        advice or ["check that the right column is read as text (--text-column)", "list words with --keep"]
    )
    return f"No term is left to find topics in, as every one was dropped ({causes}). To go on, {remedy}."
