"""A collection's filler: frequent words that say nothing about a document's subject (`writes`, `thing`, `références`).

Two signs are weighed. A subject word is bursty: a document that uses it tends to repeat it, so it is in fewer
documents than a Poisson process would put it in (Church and Gale 1995). And it is topical: its documents resemble
each other in their other words. Each sign is raised by its standard error, so that doubt keeps a word. The limits were
set by reading the ranked words of posts, news and encyclopedias in three languages.
"""

import numpy as np
from scipy import sparse

from topicgrove.shards.matrix import ShardedMatrix

_SMALLEST_SHARE, _FEWEST_DOCUMENTS = 0.02, 12  # a rarer word harms no topic, and its signs are mostly chance
_MOST_CANDIDATES, _CONTEXT_TERMS, _SAMPLE_ENTRIES = 1000, 3000, 400_000
_TELLING_BURSTINESS = 0.1  # if the upper quartile is lower, texts are too short to repeat even their subject words
_LOWEST_MEDIAN = 0.2  # among few documents, most frequent words are filler and would set the standard
# Filler lies below the limits of one row: burstiness as a part of the median's, and topicality, either outright or over
# the word's share of the documents, since a widespread word crowds every topic. The first two rows are for the words
# of a formula, which stand once in a document whatever its length.
_LIMITS = ((-0.6, 0.07, 0.0), (-0.15, 0.035, 0.0), (0.45, 0.005, 0.03), (0.75, 0.002, 0.0), (0.85, 0.0, 0.0125))
_MOST_BANDS, _SMALLEST_BAND = 12, 30  # of documents of like length
_PAIRED_DOCUMENTS = 200  # enough to tell how much two documents' likeness varies


def find_filler(counts: ShardedMatrix, rows: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """Which of the terms `ids` are filler in the documents `rows`, which hold all of their uses."""
    filler = np.zeros(len(ids), bool)
    documents = counts.document_frequency[ids]
    context = np.argsort(-documents, kind="stable")[:_CONTEXT_TERMS]
    frequent = np.count_nonzero(documents >= max(_SMALLEST_SHARE * len(rows), _FEWEST_DOCUMENTS))
    if not frequent:
        return filler
    burstiness, error = _burstiness(counts, ids, ids[context[: min(frequent, _MOST_CANDIDATES)]])
    if np.quantile(burstiness, 0.75) < _TELLING_BURSTINESS:
        return filler
    burstiness = (burstiness + error) / max(float(np.median(burstiness)), _LOWEST_MEDIAN)
    suspects = np.flatnonzero(burstiness < max(row[0] for row in _LIMITS))
    size = _SAMPLE_ENTRIES * len(rows) // documents[context].sum()
    sample = counts.take(np.sort(np.random.default_rng(0).permutation(rows)[:size]))[:, ids[context]]
    topicality, error = _topicality(_tf_idf(sample, np.log((len(rows) + 1) / documents[context])), suspects)
    shares = documents[context[suspects]] / len(rows)
    for burstiest, outright, by_share in _LIMITS:
        most_topical = np.maximum(outright, by_share * shares)
        filler[context[suspects]] |= (burstiness[suspects] < burstiest) & (topicality + error < most_topical)
    return filler


def _burstiness(counts: ShardedMatrix, ids: np.ndarray, candidates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The documents that would hold each candidate by chance, over those that do, less 1; and its standard error."""
    chosen = np.zeros(counts.n_columns, np.float32)
    chosen[ids] = 1
    lengths = np.concatenate([shard.csr() @ chosen for shard in counts.shards]).astype(np.float64)
    lengths = lengths[lengths > 0]
    _, groups, sizes = np.unique(np.round(16 * np.log(lengths)), return_inverse=True, return_counts=True)
    shares = np.bincount(groups, lengths) / sizes / lengths.sum()  # of all the text, in a document of each length
    uses, documents = counts.column_totals[candidates], counts.document_frequency[candidates]
    rates = np.outer(uses, shares)
    held = -np.expm1(-rates)
    variance = (held * (1 - held) * sizes).sum(axis=1)
    variance -= np.square((rates * (1 - held) * sizes).sum(axis=1)) / uses  # since the number of uses is given
    return (held * sizes).sum(axis=1) / documents - 1, np.sqrt(np.maximum(variance, 0)) / documents


def _tf_idf(doc_term: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """Rows of length 1, without the empty ones."""
    doc_term = doc_term[np.diff(doc_term.indptr) > 0]
    doc_term.data = (np.log1p(doc_term.data) * idf[doc_term.indices]).astype(np.float32)
    doc_term.data /= np.repeat(np.sqrt(doc_term.power(2).sum(axis=1)), np.diff(doc_term.indptr))
    return doc_term


def _topicality(doc_term: sparse.csr_array, suspects: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The squared distance between the mean rows with and without each suspect, beyond chance; and its standard error.

    Documents are compared within bands of like length, since long ones hold any word and resemble each other. The
    suspect's own column is left out.
    """
    n = doc_term.shape[0]
    bands = np.argsort(np.argsort(np.diff(doc_term.indptr), kind="stable"))
    bands = bands * int(np.clip(n // _SMALLEST_BAND, 1, _MOST_BANDS)) // n
    doc_band = sparse.csr_array((np.ones(n), (np.arange(n), bands)))
    sizes, band_term = np.bincount(bands), (doc_band.T @ doc_term).toarray()
    suspect_doc = doc_term[:, suspects].T.tocsr()
    held = (suspect_doc.sign() @ doc_band).toarray() / sizes
    excess = (doc_term.T @ suspect_doc.T.sign().toarray(order="C")).T - sparse.csr_array(held) @ band_term
    excess[np.arange(len(suspects)), suspects] = 0
    weights = sizes * held * (1 - held)
    variances = (sizes - np.square(band_term).sum(axis=1) / sizes) / np.maximum(sizes - 1, 1)
    in_own_column = (suspect_doc.power(2) @ doc_band).toarray() * np.square(1 - held)
    by_chance = (weights * variances - in_own_column).sum(axis=1)
    weight = np.maximum(weights.sum(axis=1), 1)
    some = doc_term[:: -(-n // _PAIRED_DOCUMENTS)]
    likeness = (some @ some.T).toarray()[np.triu_indices(some.shape[0], 1)]
    return (np.square(excess).sum(axis=1) - by_chance) / weight**2, np.sqrt(2) * likeness.std() / weight
