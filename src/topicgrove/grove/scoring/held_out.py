"""Perplexity, only ever on documents that the topics were not trained on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from topicgrove.corpus.vocabulary import WORD
from topicgrove.errors import InputError
from topicgrove.grove.joining.pairs import leaders
from topicgrove.grove.scoring.matrices import Matrices
from topicgrove.grove.scoring.refits import refit
from topicgrove.quality.fit import Fit, held_out_fit
from topicgrove.shards.matrix import ShardedMatrix
from topicgrove.sources.document import Document
from topicgrove.tree.branches import Branches

ONE_IN = 10


@dataclass(frozen=True)
class HeldOut:
    refitted: bool  # whether the topics are those of a refit without the documents, rather than the grove's own
    documents: int  # or passages, in a grove that splits its documents
    in_grove: int  # further ones that were given, and left out because the grove holds them
    unknown_share: float  # of their words, apart from function words: those that the model lacks and is not asked for
    perplexity: list[float]  # with the topics down to each level
    log_likelihood: list[float]
    hidden_tokens: float


def on_new_documents(matrices: Matrices, passages: Sequence[Document]) -> HeldOut:
    counts = matrices.recount(passages)
    # The same text under another title is known by its text, and a bag of words by its counts.
    texts = {passage.text.strip() for passage in passages} - {""}
    stored_texts = texts.intersection(passage.text.strip() for passage in matrices.stored())
    known = np.array([passage.text.strip() in stored_texts for passage in passages])
    known |= np.isin(_fingerprints(ShardedMatrix.of(counts)), np.setdiff1d(_fingerprints(matrices.counts), [0]))
    if known.all():
        raise InputError(
            "The grove was trained on all of these documents, so they would flatter it. Give other documents, or "
            "--held-out alone to refit without a tenth of the grove's own."
        )
    new, counts = [passages[row] for row in np.flatnonzero(~known).tolist()], counts[~known]
    n_words = sum(sum((passage.terms or {}).values()) for passage in new)
    n_words += sum(len(part.terms) for part in matrices.in_order(passage for passage in new if passage.terms is None))
    fits = _by_level(matrices, matrices.topic_term, matrices.parents, counts, matrices.counts.column_totals)
    return _held_out(fits, False, len(new), int(known.sum()), float(counts.sum(dtype=np.float64) / n_words))


def on_a_tenth(matrices: Matrices) -> HeldOut:
    grove = matrices.grove
    # Chosen by their words, so that copies of a document fall on one side, as do its passages and translations.
    document_of = grove.shelf.passages["document"].to_numpy()
    kinds = np.unique(np.bincount(document_of, _fingerprints(matrices.counts)), return_inverse=True)[1]
    held = (kinds % ONE_IN == ONE_IN - 1)[leaders(grove.shelf.documents["pair"])][document_of]
    if not held.any():
        raise InputError(f"Holding out a tenth takes {ONE_IN} different documents or more. Give --held-out a source.")
    training = ShardedMatrix.of(grove.model_counts.take(np.flatnonzero(~held)))
    model = refit(matrices, left_out=held).model
    words, counts = matrices.word_columns, matrices.counts.take(np.flatnonzero(held))
    fits = _by_level(matrices, model.components_[:, words], model.parents_, counts, training.column_totals[words])
    is_word = grove.corpus.vocabulary.modalities.eq(WORD).to_numpy()
    n_words = grove.corpus.counts.take(np.flatnonzero(held))[:, is_word].sum(dtype=np.float64)
    return _held_out(fits, True, int(held.sum()), 0, float(counts.sum(dtype=np.float64) / n_words))


def _by_level(
    matrices: Matrices, topic_term: np.ndarray, parents: np.ndarray, counts: object, frequencies: np.ndarray
) -> list[Fit]:
    levels, threads = Branches(np.asarray(parents)).levels, matrices.grove.workers.count
    return [
        held_out_fit(topic_term[levels <= level], counts, frequencies, languages=matrices.languages, threads=threads)
        for level in np.unique(levels)
    ]


def _held_out(fits: list[Fit], refitted: bool, documents: int, in_grove: int, modelled_share: float) -> HeldOut:
    return HeldOut(
        refitted,
        documents,
        in_grove,
        unknown_share=1 - modelled_share * (1 - fits[0].unknown_share),
        perplexity=[fit.perplexity for fit in fits],
        log_likelihood=[fit.log_likelihood for fit in fits],
        hidden_tokens=fits[0].hidden_tokens,
    )


def _fingerprints(counts: ShardedMatrix) -> np.ndarray:
    """A number for each row that only an equal row shares; 0 for an empty one."""
    salt = np.random.default_rng(0).standard_normal(counts.n_columns)
    return np.concatenate([shard.csr() @ salt for shard in counts.shards])
