"""From tokens to rows of counts. Stored rows and recounted ones both come from here, which is why they agree."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from topicgrove.corpus.vocabulary import Vocabulary
from topicgrove.jit import kernel
from topicgrove.text.boilerplate import Boilerplate
from topicgrove.text.phrases import CONTENT, GAP, PhraseTrie
from topicgrove.text.tokens import Tokens

Entries = tuple[np.ndarray, np.ndarray, np.ndarray]  # rows, terms (negative if unknown) and counts


@dataclass(frozen=True)
class Rows:
    counts: sparse.csr_array
    function_words: np.ndarray  # each one's id, once for every row that holds it
    boilerplate: np.ndarray  # likewise for the terms of passages that were left out


@dataclass(frozen=True)
class RowCounter:
    """What is needed to count tokens whose forms are numbered in one way. It is all arrays, for another machine."""

    roles: np.ndarray
    is_counted: np.ndarray
    trie: PhraseTrie
    boilerplate: Boilerplate
    form_hashes: np.ndarray
    form_terms: np.ndarray  # languages by forms

    @classmethod
    def of(cls, vocabulary: Vocabulary, boilerplate: Boilerplate, hashes: np.ndarray, form_terms: np.ndarray) -> Self:
        return cls(vocabulary.roles, vocabulary.is_counted, vocabulary.trie, boilerplate, hashes, form_terms)

    def terms(self, tokens: Tokens, row_languages: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each token's term, with boilerplate blanked; and the terms that were blanked, once for each row."""
        if len(self.form_terms) == 1:
            terms = self.form_terms[0].take(tokens.forms)
        else:
            terms = self.form_terms[np.repeat(row_languages, np.diff(tokens.row_bounds)), tokens.forms]
        blank = self.boilerplate.locate(
            tokens, self.form_hashes, lambda: (terms >= 0) & (self.roles.take(terms, mode="clip") == CONTENT)
        )
        blank = blank[terms[blank] >= 0]
        blanked = np.unique(np.searchsorted(tokens.row_bounds, blank, "right") << 32 | terms[blank]).astype(np.int32)
        terms[blank] = GAP
        return terms, blanked

    def count(self, tokens: Tokens, row_languages: np.ndarray, tags: Entries, given: Entries) -> Rows:
        terms, blanked = self.terms(tokens, row_languages)
        self.trie.merge(terms, self.roles)
        shape = tokens.n_rows, len(self.roles)
        indptr = np.zeros(tokens.n_rows + 1, np.int32)
        indices, uncounted, data = np.empty_like(terms), np.empty_like(terms), np.empty(len(terms), np.float32)
        scratch = np.zeros(shape[1], np.int32)
        n = _count(terms, tokens.row_bounds, self.is_counted, scratch, indptr, indices, data, uncounted)
        counts = sparse.csr_array((data[: indptr[-1]], indices[: indptr[-1]], indptr), shape)
        counts.sort_indices()
        if len(tags[0]):
            counts += _matrix(tags, shape).sign()  # two spellings of a tag on one document count once
        if len(given[0]):
            counts += _matrix(given, shape)
        return Rows(counts, uncounted[:n], blanked)


def _matrix(entries: Entries, shape: tuple[int, int]) -> sparse.csr_array:
    rows, terms, counts = (column[entries[1] >= 0] for column in entries)
    return sparse.csr_array((counts, (rows, terms)), shape)


@kernel
def _count(
    terms: np.ndarray,
    row_bounds: np.ndarray,
    is_counted: np.ndarray,
    scratch: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    uncounted: np.ndarray,
) -> int:
    """Fill the CSR arrays, unsorted, and list each row's uncounted terms. Returns the length of that list."""
    n = n_uncounted = 0
    for row in range(len(row_bounds) - 1):
        end = n
        for i in range(row_bounds[row], row_bounds[row + 1]):
            term = terms[i]
            if term >= 0:
                indices[end] = term
                end += scratch[term] == 0
                scratch[term] += 1
        for i in range(n, end):
            term = indices[i]
            if is_counted[term]:
                indices[n], data[n] = term, scratch[term]
                n += 1
            else:
                uncounted[n_uncounted] = term
                n_uncounted += 1
            scratch[term] = 0
        indptr[row + 1] = n
    return n_uncounted
