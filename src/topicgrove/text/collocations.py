"""Find a collection's phrases: terms that follow each other far more often than chance would have it.

Strength is normalised pointwise mutual information (Bouma 2009): log(p_ab / (p_a p_b)) / -log p_ab. A second round
pairs the phrases of the first with their neighbours, which gives phrases of three and four words.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
import polars as pl

from topicgrove.text.language import Language
from topicgrove.text.nominative import in_nominative
from topicgrove.text.phrases import CONTENT, GAP, SKIP, PhraseTrie, adjacent_pairs
from topicgrove.text.ranges import ranges
from topicgrove.text.splitting import BREAK
from topicgrove.text.tokens import Tokens
from topicgrove.text.unspaced import UNSPACED

Map = Callable[..., Iterable[np.ndarray]]  # like `map`, perhaps on threads

_WEAKEST = (0.4, 0.55)  # in each round; set by reading the phrases on either side, in news, posts and encyclopedias
_ORDER = 4  # a phrase is this many times as common as its reverse
# In prose nearly all strong pairs are so ordered. Where fewer are, as in lists of keywords, order must be significant.
_ORDERED_SHARE, _SIGMAS = 0.8, 4
_CONTEXTS = 3  # different surroundings at the least, or it is one sentence that is being quoted
_OPENING_WEIGHT = 0.2  # of a spelling that opens a sentence
_FIRST_BASE_WEIGHT = 10  # of one that starts with a lemma: `решение суда`
_BASE_WEIGHT = 3  # of one that holds a lemma further on: `чёрная дыра`
_LONGEST_FORM = 10  # tokens
_LOW_BITS, _TERM_BITS = 16, 23  # a pair and its row or context fit 64 bits; a sample holds fewer terms and rows


@dataclass(frozen=True)
class Sample:
    """Some documents of one language, with what is known of their forms and terms."""

    tokens: Tokens
    terms: np.ndarray  # one for each token
    roles: np.ndarray  # one for each term
    written: pl.Series  # one for each form
    is_base: np.ndarray  # whether a form is its term's lemma
    language: Language


def find_phrases(sample: Sample, fewest_documents: int, run: Map) -> pl.DataFrame:
    """Each phrase's `parts`, `strength` and `display`, the most widespread first."""
    n_terms = len(sample.roles)
    rows = np.repeat(np.arange(sample.tokens.n_rows, dtype=np.uint16), np.diff(sample.tokens.row_bounds))
    parts, strengths = np.zeros((0, 4), np.int32), np.zeros(0)
    terms, roles = sample.terms, sample.roles
    cuts = np.cumsum([0, *(len(part.forms) for part in sample.tokens.parts())]).tolist()
    for round_, weakest in enumerate(_WEAKEST):
        pairs = _by_parts(partial(adjacent_pairs, roles=roles), terms, cuts, run)
        if round_:
            pairs = pairs[(terms[pairs[:, 0]] >= n_terms) | (terms[pairs[:, 1]] >= n_terms)]
        left, right, strength = _strong_pairs(terms, pairs, rows, weakest, fewest_documents)
        longer = np.hstack([_parts_of(left, parts, n_terms), _parts_of(right, parts, n_terms)])
        longer = np.take_along_axis(longer, np.argsort(longer < 0, axis=1, kind="stable"), axis=1)
        parts, firsts = np.unique(np.vstack([parts, longer]), axis=0, return_index=True)
        strengths = np.concatenate([strengths, strength])[firsts]
        terms, roles = sample.terms.copy(), np.concatenate([sample.roles, np.full(len(parts), CONTENT, np.uint8)])
        trie = PhraseTrie.of(parts, n_terms + np.arange(len(parts)), strengths, sample.roles)
        spans = _by_parts(partial(trie.merge, roles=roles), terms, cuts, run)
    found = _commonest_spellings(sample, terms[spans[:, 0]] - n_terms, spans, rows, fewest_documents)
    if sample.language.loose_ends:
        found = found.filter(~pl.col("display").str.contains(sample.language.loose_ends))
    if sample.language.code == "ru":
        found = found.with_columns(display=pl.Series(map(in_nominative, found["display"]), dtype=pl.String))
    chosen = found["phrase"].to_numpy()
    return (
        pl.DataFrame({"parts": parts[chosen], "strength": strengths[chosen], "display": found["display"]})
        .cast({"parts": pl.List(pl.Int32)})
        .with_columns(pl.col("parts").list.filter(pl.element() >= 0))
    )


def _by_parts(locate: Callable[[np.ndarray], np.ndarray], terms: np.ndarray, cuts: list[int], run: Map) -> np.ndarray:
    """The positions that `locate` finds in `terms`, which it is given in parts."""
    return np.concatenate([*run(lambda span: locate(terms[span[0] : span[1]]) + span[0], pairwise(cuts))])


def _parts_of(units: np.ndarray, parts: np.ndarray, n_terms: int) -> np.ndarray:
    """Two columns: a word and -1, or the two words of a phrase of the first round."""
    words = np.column_stack([units, np.full(len(units), -1)]).astype(np.int32)
    words[units >= n_terms] = parts[units[units >= n_terms] - n_terms, :2]
    return words


def _strong_pairs(
    terms: np.ndarray, pairs: np.ndarray, rows: np.ndarray, weakest: float, fewest_documents: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    uses = np.zeros(terms.max(initial=0) + 3, np.int64)
    np.add.at(uses, terms, 1)
    uses = uses[:SKIP]  # GAP and SKIP were counted from the end
    total = max(uses.sum(), 1)
    used = np.flatnonzero(uses)
    rank = np.cumsum(uses > 0) - 1
    keys = rank[terms[pairs[:, 0]]] << _TERM_BITS | rank[terms[pairs[:, 1]]]
    distinct, together = np.unique(keys, return_counts=True)
    often = together >= max(fewest_documents, _CONTEXTS)
    candidates, count = distinct[often], together[often]
    a, b = candidates >> _TERM_BITS, candidates & (1 << _TERM_BITS) - 1
    strength = np.log(count * total / (uses[used[a]] * uses[used[b]])) / np.log(total / count)
    reverse = np.minimum(np.searchsorted(distinct, b << _TERM_BITS | a), len(distinct) - 1)
    reversed_count = np.where(distinct[reverse] == b << _TERM_BITS | a, together[reverse], 0)
    strong, ordered = strength >= weakest, count >= _ORDER * reversed_count
    if np.count_nonzero(strong & ordered) < _ORDERED_SHARE * np.count_nonzero(strong):
        ordered &= count - reversed_count >= _SIGMAS * np.sqrt(count + reversed_count)
    strong &= ordered
    theirs = pl.Series(keys).is_in(pl.Series(candidates[strong]).implode()).to_numpy()
    keys, pairs = keys[theirs], pairs[theirs]
    contexts = np.zeros(len(pairs), np.int32)
    for position, step in ((pairs[:, 0], -1), (pairs[:, 1], 1)):
        near, far = (terms.take(position + distance * step, mode="clip") for distance in (1, 2))
        contexts = (contexts * 1009 + near) * 31 + np.where(near == GAP, GAP, far)
    widespread = _n_distinct(keys, rows[pairs[:, 0]]) >= fewest_documents
    strong[strong] = widespread & (_n_distinct(keys, contexts.astype(np.uint16)) >= _CONTEXTS)
    return used[a[strong]], used[b[strong]], strength[strong]


def _n_distinct(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each distinct key, in ascending order, the number of different 16-bit values beside it."""
    both = np.sort(keys.astype(np.int64) << _LOW_BITS | values)
    return np.unique(both[np.diff(both, prepend=-1) != 0] >> _LOW_BITS, return_counts=True)[1]


def _commonest_spellings(
    sample: Sample, phrases: np.ndarray, spans: np.ndarray, rows: np.ndarray, fewest_documents: int
) -> pl.DataFrame:
    """`phrase` and `display`. In a declined language, words in dictionary form are preferred."""
    forms = sample.tokens.forms
    spelling, weights = np.zeros(len(spans), np.uint64), np.where(forms[spans[:, 0] - 1] == BREAK, _OPENING_WEIGHT, 1)
    by_bases = np.ones(len(spans))
    for offset in range(_LONGEST_FORM):
        within = np.flatnonzero(spans[:, 0] + offset <= spans[:, 1])
        form = forms[spans[within, 0] + offset]
        spelling[within] = spelling[within] * np.uint64(0x9E3779B97F4A7C15) + form.astype(np.uint64)
        bases = within[sample.is_base[form] & sample.language.declined]
        by_bases[bases] = np.maximum(by_bases[bases], _BASE_WEIGHT if offset else _FIRST_BASE_WEIGHT)
    _, firsts, variant = np.unique(spelling, return_index=True, return_inverse=True)
    order = firsts[np.lexsort((-np.bincount(variant, weights * by_bases), phrases[firsts]))]
    best = order[np.diff(phrases[order], prepend=-1) != 0]
    documents = _n_distinct(phrases, rows[spans[:, 0]])
    best = best[np.argsort(-documents, kind="stable")[: np.count_nonzero(documents >= fewest_documents)]]
    return pl.DataFrame({"phrase": phrases[best], "display": _written(sample, spans[best])})


def _written(sample: Sample, spans: np.ndarray) -> pl.Series:
    lengths = spans[:, 1] - spans[:, 0] + 1
    positions = ranges(spans[:, 0], lengths)
    tokens = pl.DataFrame(
        {
            "span": np.repeat(np.arange(len(spans)), lengths),
            "text": sample.written.gather(sample.tokens.forms[positions]),
        }
    )
    text = tokens.group_by("span", maintain_order=True).agg(pl.col("text").str.join(" "))["text"]
    text = text.str.replace_many({" - ": "-", "' ": "'"}).str.replace(r"(?i)'s$", "")
    return (
        text.str.replace_all(r"(\.\w)\b", "$1.").str.replace_all(r"\.\.", ".").str.replace_all(f"({UNSPACED}) ", "$1")
    )
