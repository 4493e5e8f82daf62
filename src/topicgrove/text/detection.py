"""Which languages a collection is written in, and which of them each document is.

Function words reveal the collection's languages. Its own words then vote for each document, so that a title or a
query without function words is still placed, and a stray foreign document does not found a vocabulary of its own.
"""

import math

import numpy as np
import polars as pl
from scipy import sparse

from topicgrove.text.language import FIRST_CLASS, UNKNOWN, known_languages
from topicgrove.text.lemmas import look_up
from topicgrove.text.splitting import HYPHEN
from topicgrove.text.tokens import Tokens
from topicgrove.text.words import function_words, places_in

_TOKENS_READ = 120  # of each document, to find the collection's languages
_FEWEST_CLUES = 3  # different function words, for a document to show its language beyond doubt
_SMALLEST_SHARE, _ENOUGH_DOCUMENTS = 0.02, 50  # a further language needs either
_PLAIN_PROSE = 0.15  # the share of function words that needs no dictionary to confirm it
_COVERED = 0.5  # the share of running words that their own language's dictionary knows, at the least
_WELL_COVERED = 0.75  # no other language does as well, so no other dictionary need be loaded
_POORLY_COVERED = 0.6  # another language may do better
_WORDS_ASKED = 2000
_SHORT_DOCUMENT = 20  # tokens
_MOST_LANGUAGES = 59  # votes are bits


def find_languages(sample: Tokens, form_word: np.ndarray, words: pl.Series) -> tuple[list[str], np.ndarray]:
    """The collection's languages, the main one first, and for each word the bits of those that it votes for."""
    codes = list(known_languages())
    doc_word = _doc_word(sample.ends(_TOKENS_READ), form_word, len(words))
    totals = doc_word.sum(axis=0)
    totals[form_word[: HYPHEN + 1]] = 0
    word_language = _function_word_matrix(words, codes)
    used = np.flatnonzero(np.diff(word_language.indptr))
    present = doc_word[:, used]
    present.sum_duplicates()
    present.data[:] = 1
    clues = present @ word_language[used].toarray()
    main = int(clues.sum(axis=0).argmax())
    share = (totals @ word_language)[main] / max(totals.sum(), 1)
    if share <= _PLAIN_PROSE or ((totals > 0) @ word_language)[main] <= _FEWEST_CLUES:
        confirmed = _confirm_by_dictionary(codes[main] if clues.any() else None, words, totals)
        if confirmed is None and share <= _PLAIN_PROSE / 2:
            return [UNKNOWN], np.zeros(len(words), np.int64)
        main = codes.index(confirmed) if confirmed else main
    chosen = _further_languages(clues, main)
    if np.median(np.diff(sample.row_bounds)) <= _SHORT_DOCUMENT:
        chosen = _among_short_documents(clues, chosen, doc_word, words)
    if len(chosen) == 1:
        return [codes[main]], np.zeros(len(words), np.int64)
    ranked = np.sort(clues[:, chosen], axis=1)
    doc_language = (clues[:, chosen] == ranked[:, -1:]) & (ranked[:, -1:] >= 2 * ranked[:, -2:-1] + 1)
    uses = _doc_word(sample, form_word, len(words)).T @ doc_language.astype(np.float32)
    uses[form_word[: HYPHEN + 1]] = 0
    return [codes[index] for index in chosen], _votes(uses, words)


def vote(tokens: Tokens, form_votes: np.ndarray, n_languages: int) -> np.ndarray:
    """Each row's language, as its place among the collection's. A tie goes to the earlier."""
    if n_languages == 1:
        return np.zeros(tokens.n_rows, np.uint8)
    votes = form_votes[tokens.forms]
    tallies = [np.add.reduceat(votes >> bit & 1, tokens.row_bounds[:-1]) for bit in range(n_languages)]
    return np.argmax(tallies, axis=0).astype(np.uint8)


def _doc_word(tokens: Tokens, form_word: np.ndarray, n_words: int) -> sparse.csr_array:
    entries = np.ones(len(tokens.forms), np.float32), form_word[tokens.forms], tokens.row_bounds.astype(np.int32)
    return sparse.csr_array(entries, shape=(tokens.n_rows, n_words))


def _function_word_matrix(words: pl.Series, codes: list[str]) -> sparse.csr_array:
    """Single Latin letters are left out: formulas and initials are full of them."""
    clues = function_words().filter(pl.col("word").str.len_bytes() > 1)
    places = places_in(words, clues["word"])
    met = places.is_not_null()
    columns = clues["code"].filter(met).cast(pl.Enum(codes)).to_physical()
    entries = np.ones(len(columns), np.float32), (places.filter(met).to_numpy(), columns.to_numpy())
    return sparse.csr_array(entries, shape=(len(words), len(codes)))


def _coverage(code: str, words: pl.Series, totals: np.ndarray) -> float:
    """The share of the running words, used `totals` times each, that a language's dictionary knows."""
    totals = totals * words.str.contains(r"^\D{3,}$").to_numpy()
    commonest = np.argsort(-totals, kind="stable")[: min(_WORDS_ASKED, np.count_nonzero(totals))]
    asked = pl.DataFrame({"surface": words.gather(commonest)}).with_columns(as_written=False)
    known = look_up(asked, known_languages()[code]).is_not_null().to_numpy()
    return float(totals[commonest][known].sum() / max(totals[commonest].sum(), 1))


def _confirm_by_dictionary(likeliest: str | None, words: pl.Series, totals: np.ndarray) -> str | None:
    """For titles and keywords: of the likeliest language and the first-class ones, that which knows most words."""
    scripts = {"Cyrillic": ["ru"], "Latin": [code for code in FIRST_CLASS if code != "ru"]}
    codes = [likeliest] if likeliest else []
    for script, theirs in scripts.items():
        codes += theirs if 2 * totals[words.str.contains(rf"\p{{{script}}}").to_numpy()].sum() > totals.sum() else []
    best, best_share = None, _COVERED
    for code in dict.fromkeys(codes):
        if (share := _coverage(code, words, totals)) > best_share:
            best, best_share = code, share
        if best_share > _WELL_COVERED and (code != likeliest or code in ("en", "ru")):
            break
    return best


def _among_short_documents(
    clues: np.ndarray, chosen: list[int], doc_word: sparse.csr_array, words: pl.Series
) -> list[int]:
    """A title holds one function word at best, and `car` or `die` may be English. Dictionaries settle the matter."""
    codes = list(known_languages())
    for candidate in map(codes.index, FIRST_CLASS):
        rows = clues[:, candidate] > clues[:, chosen].max(axis=1)
        if rows.sum() >= max(_SMALLEST_SHARE / 2 * len(rows), _FEWEST_CLUES):
            totals = rows.astype(np.float32) @ doc_word
            rival = max(_coverage(codes[index], words, totals) for index in chosen)
            if rival < _POORLY_COVERED and _coverage(codes[candidate], words, totals) > max(rival, _COVERED):
                chosen = [*chosen, candidate]
    return chosen


def _further_languages(clues: np.ndarray, main: int) -> list[int]:
    """Add languages while enough documents show one twice as clearly as any chosen so far."""
    needed = min(_ENOUGH_DOCUMENTS, math.ceil(_SMALLEST_SHARE * len(clues)))
    chosen = [main]
    while len(chosen) < _MOST_LANGUAGES:
        clear = clues >= np.maximum(2 * clues[:, chosen].max(axis=1, keepdims=True) + 1, _FEWEST_CLUES)
        enough = clear.sum(axis=0) >= needed
        if not enough.any():
            break
        chosen.append(int(((clues * clear).sum(axis=0) * enough).argmax()))
    return chosen


def _votes(uses: np.ndarray, words: pl.Series) -> np.ndarray:
    """A word votes for every language that uses it at least a quarter as much as any other, by count or by rate.

    One that no clear document holds still votes by its script, if that is not the Latin one.
    """
    rates = uses / np.maximum(uses.sum(axis=0), 1)
    often = (4 * uses >= uses.max(axis=1, keepdims=True)) | (4 * rates >= rates.max(axis=1, keepdims=True))
    votes = often & (uses > 0)
    not_latin = words.str.contains(r"^[\p{L}--\p{Latin}]").to_numpy()
    votes[not_latin & ~votes.any(axis=1)] = rates[not_latin].sum(axis=0) > 0.5
    return votes @ (1 << np.arange(uses.shape[1]))
