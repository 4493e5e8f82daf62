"""How a collection uses each form: how often, and how often inside a sentence, where capitals mean something."""

import numpy as np
import polars as pl

from topicgrove.jit import kernel
from topicgrove.text.language import LEMMA_MARK
from topicgrove.text.splitting import BREAK

_OPENING_WEIGHT = 0.01  # of a use that opens a sentence, beside one inside it
_LOWER_CASE_WEIGHT = 1.2  # headings and shouting add capitals to common words; little takes them from names
_SURE_USES = 3
_MOSTLY_CAPITALS = 0.6  # of the words inside sentences: titles in Title Case, or texts in capitals


@kernel
def tally(forms: np.ndarray, row_bounds: np.ndarray, row_languages: np.ndarray, uses: np.ndarray) -> None:
    """Add to `uses[language, form]`: at 0 the uses after a BREAK, at 1 the others."""
    for row in range(len(row_languages)):
        language = row_languages[row]
        for i in range(row_bounds[row] + 1, row_bounds[row + 1]):
            uses[language, forms[i], np.int64(forms[i - 1] != BREAK)] += 1


def usual_spellings(forms: pl.DataFrame, uses: np.ndarray) -> pl.DataFrame:
    """A row for each word in use, in the order of the words' numbers: its `uses` and its usual `surface`.

    `forms` has `number` (the word's), `word` and `surface`; `uses` is one language's tally. `inside` counts the usual
    surface's uses inside sentences, and `as_written` says whether they show that its capitals are meant.
    """
    opening, inside = uses.T
    numbers = forms["number"].to_numpy()
    in_lower_case = (~forms["surface"].str.contains(rf"^[^{LEMMA_MARK}]*\p{{Lu}}")).to_numpy()
    weights = (inside + _OPENING_WEIGHT * opening) * np.where(in_lower_case, _LOWER_CASE_WEIGHT, 1)
    heaviest = np.zeros(numbers.max() + 1)
    np.maximum.at(heaviest, numbers, weights)
    best = np.flatnonzero((weights == heaviest[numbers]) & (weights > 0))
    used, firsts = np.unique(numbers[best], return_index=True)
    best = best[firsts]
    capitals_tell = inside[~in_lower_case].sum() < _MOSTLY_CAPITALS * inside.sum()
    return forms.select("number", "word", "surface")[best].with_columns(
        uses=np.bincount(numbers, opening + inside)[used],
        inside=inside[best],
        as_written=(inside[best] >= _SURE_USES) & capitals_tell,
    )


def share_shouted(forms: pl.DataFrame, uses: np.ndarray, words: pl.Series) -> float:
    """How often these words are written in capitals."""
    chosen = forms.with_columns(uses=uses.sum(axis=1)).filter(pl.col("word").is_in(words.implode()))
    chosen = chosen.filter(pl.col("word").str.len_chars() > 1)
    shouted = chosen.filter(pl.col("surface").str.contains(r"^\p{Lu}{2}"))
    return float(shouted["uses"].sum()) / max(float(chosen["uses"].sum()), 1)
