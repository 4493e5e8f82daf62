"""A collection's filler: frequent words that say nothing about a document's subject (`writes`, `thing`, `références`).

Two signs are weighed. A subject word is bursty: a document that uses it tends to repeat it, so it is in fewer
documents than a Poisson process would put it in (Church and Gale 1995). And it is topical: its documents resemble
each other in their other words. The limits were set by reading the ranked words of posts, news and encyclopedias in
three languages, and err towards keeping.
"""

import numpy as np
from scipy import sparse

from topicgrove.shards.matrix import ShardedMatrix

_SMALLEST_SHARE, _FEWEST_DOCUMENTS = 0.02, 12  # a rarer word harms no topic, and its signs are mostly chance
_MOST_CANDIDATES, _CONTEXT_TERMS, _SAMPLE_ENTRIES = 1000, 3000, 400_000
_TELLING_BURSTINESS = 0.1  # if the upper quartile is lower, texts are too short to repeat even their subject words
_LOWEST_MEDIAN = 0.2  # among few documents, most frequent words are filler and would set the standard
# Filler lies below both limits of one pair: burstiness as a part of the median's, and topicality. The first two
# are for the words of a formula, which stand once in a document whatever its length.
_LIMITS = ((-0.6, 0.07), (-0.15, 0.035), (0.4, 0.008), (0.75, 0.0016))


def find_filler(counts: ShardedMatrix, rows: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """Which of the terms `ids` are filler in the documents `rows`, which hold all of their uses."""
    filler = np.zeros(len(ids), bool)
    documents = counts.document_frequency[ids]
    context = np.argsort(-documents, kind="stable")[:_CONTEXT_TERMS]
    frequent = np.count_nonzero(documents >= max(_SMALLEST_SHARE * len(rows), _FEWEST_DOCUMENTS))
    if not frequent:
        return filler
    burstiness = _burstiness(counts, ids, ids[context[: min(frequent, _MOST_CANDIDATES)]])
    if np.quantile(burstiness, 0.75) < _TELLING_BURSTINESS:
        return filler
    median = max(float(np.median(burstiness)), _LOWEST_MEDIAN)
    suspects = np.flatnonzero(burstiness < median * max(limit for limit, _ in _LIMITS))
    size = _SAMPLE_ENTRIES * len(rows) // documents[context].sum()
    sample = counts.take(np.sort(np.random.default_rng(0).permutation(rows)[:size]))[:, ids[context]]
    topicality = _topicality(sample, np.log((len(rows) + 1) / documents[context]), suspects)
    for burstiest, most_topical in _LIMITS:
        filler[context[suspects]] |= (burstiness[suspects] < burstiest * median) & (topicality < most_topical)
    return filler


def _burstiness(counts: ShardedMatrix, ids: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """The documents that would hold each candidate by chance, over those that do, less 1."""
    chosen = np.zeros(counts.n_columns, np.float32)
    chosen[ids] = 1
    lengths = np.concatenate([shard.csr() @ chosen for shard in counts.shards]).astype(np.float64)
    lengths = lengths[lengths > 0]
    _, groups, sizes = np.unique(np.round(16 * np.log(lengths)), return_inverse=True, return_counts=True)
    shares = np.bincount(groups, lengths) / sizes / lengths.sum()  # of all the text, in a document of each length
    expected = (-np.expm1(-np.outer(counts.column_totals[candidates], shares)) * sizes).sum(axis=1)
    return expected / counts.document_frequency[candidates] - 1


def _topicality(doc_term: sparse.csr_array, idf: np.ndarray, suspects: np.ndarray) -> np.ndarray:
    """The squared distance between the mean tf-idf vectors of the documents with and without each suspect.

    The suspect's own column is left out, and so is each document's product with itself, which would favour rare terms.
    """
    doc_term = doc_term[np.diff(doc_term.indptr) > 0]
    lengths = np.diff(doc_term.indptr)
    doc_term.data = (np.log1p(doc_term.data) * idf[doc_term.indices]).astype(np.float32)
    doc_term.data /= np.repeat(np.sqrt(doc_term.power(2).sum(axis=1)), lengths)
    suspect_doc = doc_term[:, suspects].T.tocsr()
    holders = np.diff(suspect_doc.indptr).astype(np.float64)
    with_themselves = holders - suspect_doc.power(2).sum(axis=1)
    sums = (suspect_doc.sign() @ doc_term).toarray().astype(np.float64)
    sums[np.arange(len(suspects)), suspects] = 0
    usual = doc_term.T @ lengths / lengths.sum()  # long documents are likelier to hold any word
    between = (np.square(sums).sum(axis=1) - with_themselves) / np.maximum(holders * (holders - 1), 1)
    towards_usual = (sums * usual).sum(axis=1) / np.maximum(holders, 1)
    distance = between - 2 * towards_usual + np.square(usual).sum() - np.square(usual[suspects])
    return distance / np.square(np.maximum(1 - holders / len(lengths), 0.1))
