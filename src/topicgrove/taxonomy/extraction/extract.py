"""Find every match in a collection, a batch of documents at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat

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

_BATCH_CHARACTERS = 6_000_000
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
        for batch in _batches(texts, own, code, spacy if code == spacy_code else None)
    )
    frames = [MATCHES.to_frame()]
    with stage("Matching patterns", sum(map(len, rows.values()))) as advance:
        for frame, n_documents in workers.map_processes(_match_batch, batches):
            frames.append(frame)
            advance(n_documents)
    return pl.concat(frames, rechunk=True)


def _batches(texts: Texts, rows: list[int], code: str, spacy: str | None) -> Iterator[_Batch]:
    sample = rows[:: -(-len(rows) // _USAGE_DOCUMENTS)]
    share = max(_USAGE_CHARACTERS // len(sample), 1)
    usage = Usage.of([texts.text(row)[:share] + "\n" for row in sample], grammar_of(code))
    documents, size = [], 0
    for row in rows:
        documents.append((row, texts.titles[row] or "", texts.text(row)))
        size += len(documents[-1][2])
        if size >= _BATCH_CHARACTERS or row == rows[-1]:
            yield _Batch(code, usage, spacy, documents)
            documents, size = [], 0


def _match_batch(batch: _Batch) -> tuple[pl.DataFrame, int]:
    grammar = grammar_of(batch.code)
    tagger = SpacyTagger(grammar, batch.usage, batch.spacy) if batch.spacy else Tagger(grammar, batch.usage)
    titles = {row: _title_words(title, grammar) for row, title, _ in batch.documents}
    symbol = grammar.patterns.symbols.get
    definitions = {pattern.name for pattern in grammar.patterns.all if "title" in pattern.needs}
    found = []
    for row, start, stop, text, cued in _sentences(batch, grammar).iter_rows():
        title = titles[row] if start < _OPENING_CHARACTERS else []
        title = title if title and title[-1][:-1] in text.lower() else []
        if cued or title:
            sentence = tagger(tokens_of(text, grammar))
            symbols = "".join(map(symbol, sentence.tokens, repeat(" ")))
            for match in matches_in(sentence, symbols, grammar, title):
                found.append((*match, row, start, stop))
                if match.pattern in definitions:
                    titles[row] = []
    return pl.DataFrame(found, MATCHES, orient="row"), len(batch.documents)


def _sentences(batch: _Batch, grammar: Grammar) -> pl.DataFrame:
    """The sentences that hold a cue or may hold a definition."""
    rows = [
        (row, start, stop, text[start:stop])
        for row, _, text in batch.documents
        for start, stop in sentence_spans(text, grammar)
    ]
    frame = pl.DataFrame(rows, {"row": pl.Int64, "start": pl.Int64, "stop": pl.Int64, "text": pl.String}, orient="row")
    lower = " " + pl.col("text").str.to_lowercase()
    frame = frame.with_columns(cued=lower.str.contains(grammar.patterns.sign))
    return frame.filter(pl.col("cued") | (pl.col("start") < _OPENING_CHARACTERS))


def _title_words(title: str, grammar: Grammar) -> list[str]:
    """`Mercury (planet)`, `Paris, Texas` and `The Bahamas` are defined as Mercury, Paris and Bahamas."""
    words = [token.lower() for token in tokens_of(title.replace("_", " ").partition(", ")[0], grammar)]
    return words[1:] if words and words[0] in grammar.definite else words
