"""Find every match in a collection, a batch of documents at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import polars as pl

from topicgrove.progress import stage
from topicgrove.shards.workers import Workers
from topicgrove.taxonomy.extraction.grammar import LANGUAGES, Grammar, grammar_of
from topicgrove.taxonomy.extraction.matching import matches_in
from topicgrove.taxonomy.extraction.sentences import sentence_spans, tokens_of
from topicgrove.taxonomy.extraction.tagging import SpacyTagger, Tagger
from topicgrove.taxonomy.extraction.usage import Usage
from topicgrove.text.tagging import check_pipeline

MATCHES = pl.Schema(
    {  # type: ignore[arg-type]
        "narrower": pl.List(pl.String),
        "broader": pl.List(pl.String),
        "pattern": pl.String,
        "doubts": pl.Int8,
        "definite": pl.Boolean,
        "document": pl.Int64,
        "start": pl.Int64,
        "stop": pl.Int64,
    }
)

_BATCH_CHARACTERS = 3_000_000
# Usage is learnt from the openings of evenly spread documents; beyond this much, few more words change class.
_USAGE_CHARACTERS = 20_000_000
_USAGE_DOCUMENTS = 20_000
# A definition may come after a table of facts or a caption.
_OPENING_CHARACTERS = 2500


@dataclass(frozen=True)
class Texts:
    """Documents by their rows."""

    text: Callable[[int], str]
    titles: Sequence[str | None]
    languages: Sequence[str]


@dataclass(frozen=True)
class _Batch:
    code: str
    usage: Usage
    spacy: str | None
    documents: list[tuple[int, str, str]]  # row, title and text


def extract(texts: Texts, workers: Workers, spacy: str | None = None) -> pl.DataFrame:
    """A row of `MATCHES` for each pair in each sentence. A spaCy pipeline tags the documents of its own language."""
    spacy_code = check_pipeline(spacy, ()) if spacy else None
    rows = {code: [row for row, own in enumerate(texts.languages) if own == code] for code in LANGUAGES}
    batches = (
        batch
        for code, own in rows.items()
        if own
        for batch in _batches(texts, own, code, spacy if code == spacy_code else None, workers)
    )
    frames = [MATCHES.to_frame()]
    with stage("Matching patterns", sum(map(len, rows.values()))) as advance:
        for frame, n_documents in workers.map_processes(_match_batch, batches):
            frames.append(frame)
            advance(n_documents)
    return pl.concat(frames, rechunk=True)


def _batches(texts: Texts, rows: list[int], code: str, spacy: str | None, workers: Workers) -> Iterator[_Batch]:
    sample = rows[:: -(-len(rows) // _USAGE_DOCUMENTS)]
    share = max(_USAGE_CHARACTERS // len(sample), 1)
    usage = Usage.of([texts.text(row)[:share] for row in sample], grammar_of(code), workers)
    documents, size = [], 0
    for row in rows:
        documents.append((row, texts.titles[row] or "", texts.text(row)))
        size += len(documents[-1][2])
        if size >= _BATCH_CHARACTERS or row == rows[-1]:
            yield _Batch(code, usage, spacy, documents)
            documents, size = [], 0


def _match_batch(batch: _Batch) -> tuple[pl.DataFrame, int]:
    tagger = _tagger(batch.code, batch.usage, batch.spacy)
    grammar = tagger.grammar
    titles = {row: _title_words(title, grammar) for row, title, _ in batch.documents if title}
    definitions = {pattern.name for pattern in grammar.patterns.all if "title" in pattern.needs}
    found = []
    for row, start, text, cued in _sentences(batch, grammar, titled=list(titles)).iter_rows():
        title = titles.get(row) if start < _OPENING_CHARACTERS else None
        title = title if title and title[-1][:-1] in text.lower() else []
        if cued or title:
            for narrower, broader, pattern, *doubts in matches_in(tokens_of(text, grammar), tagger, title):
                found.append(("\n".join(narrower), "\n".join(broader), pattern, *doubts, row, start, start + len(text)))
                if pattern in definitions:
                    titles[row] = []
    # Polars would make a series of every list that it is given.
    frame = pl.DataFrame(found, MATCHES | {"narrower": pl.String, "broader": pl.String}, orient="row")
    return frame.with_columns(pl.col("narrower", "broader").str.split("\n")), len(batch.documents)


@lru_cache(1)
def _tagger(code: str, usage: Usage, spacy: str | None) -> Tagger:
    """A process keeps the classes that it has worked out for its next batch."""
    return SpacyTagger(grammar_of(code), usage, spacy) if spacy else Tagger(grammar_of(code), usage)


def _sentences(batch: _Batch, grammar: Grammar, titled: list[int]) -> pl.DataFrame:
    """The sentences that hold a cue or may hold a definition."""
    rows, starts, texts = [], [], []
    for row, _, text in batch.documents:
        for start, stop in sentence_spans(text, grammar):
            rows.append(row)
            starts.append(start)
            texts.append(text[start:stop])
    frame = pl.DataFrame([rows, starts, texts], {"row": pl.Int64, "start": pl.Int64, "text": pl.String}, orient="col")
    lower = " " + pl.col("text").str.to_lowercase().str.replace_all("(", ", ", literal=True)  # as for its tokens
    opening = pl.col("row").is_in(titled) & (pl.col("start") < _OPENING_CHARACTERS)
    return frame.with_columns(cued=lower.str.contains(grammar.patterns.sign)).filter(pl.col("cued") | opening)


def _title_words(title: str, grammar: Grammar) -> list[str]:
    """`Mercury (planet)`, `Paris, Texas` and `The Bahamas` are defined as Mercury, Paris and Bahamas."""
    words = [token.lower() for token in tokens_of(title.replace("_", " ").partition(", ")[0], grammar)]
    return words[1:] if words and words[0] in grammar.definite else words
