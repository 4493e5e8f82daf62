"""Four samples of equal size, counted by the product's own text pipeline with its default settings."""

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from topicgrove.corpus.count import count
from topicgrove.corpus.pruning import prune
from topicgrove.corpus.settings import Pruning
from topicgrove.shards.workers import Workers
from topicgrove.sources.document import Document
from topicgrove.text.settings import TextSettings

DOCUMENTS, TRAINING = 1000, 800
WORD = re.compile(r"\S+")


@dataclass(frozen=True)
class Sample:
    name: str
    train: sparse.csr_array
    test: sparse.csr_array
    terms: np.ndarray
    words: int  # in the training texts
    unpruned_terms: int


def samples(shared, threads):
    rng = np.random.default_rng(0)
    for source, translations in (("Wikipedia", wikipedia(shared, rng)), ("LibreOffice", libreoffice(shared, rng))):
        for language, records in translations.items():
            yield counted(f"{source} {language}", records, language, Workers.of(threads))


def wikipedia(shared, rng):
    """The French articles, and for each the opening of a random English one, cut to just as many words."""
    french = list(rng.permutation(shared.documents("wikipedia_fr"))[:DOCUMENTS])
    lengths = [len(WORD.findall(record["text"])) for record in french]
    candidates, english = iter(rng.permutation(shared.documents("wikipedia_en"))), []
    for length in lengths:
        record = next(record for record in candidates if len(WORD.findall(record["text"])) >= length)
        ends = [0, *(word.end() for word in WORD.finditer(record["text"]))]
        english.append(record | {"text": record["text"][: ends[length]]})
    return {"en": english, "fr": french}


def libreoffice(shared, rng):
    """The same random pages in both languages, in the same order."""
    pages = {"en": {}, "fr": {}}
    for record in shared.documents("libreoffice_help_parallel"):
        if record["lang"] in pages:
            pages[record["lang"]][record["pair"]] = record
    chosen = rng.permutation(sorted(pages["en"].keys() & pages["fr"].keys()))[:DOCUMENTS]
    return {language: [records[pair] for pair in chosen] for language, records in pages.items()}


def counted(name, records, language, workers):
    """Phrases, boilerplate and the vocabulary are learnt from the training documents alone."""
    documents = [Document(name, record["id"], record["text"], record["title"]) for record in records]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        corpus = count(documents[:TRAINING], Path(folder), TextSettings(language=language), workers)
        kept = prune(corpus, Pruning()).kept
        return Sample(
            name,
            corpus.counts.csr()[:, kept],
            corpus.recount(documents[TRAINING:], workers)[:, kept],
            corpus.vocabulary.displays.gather(kept).to_numpy(),
            sum(len(WORD.findall(record["text"])) for record in records[:TRAINING]),
            np.count_nonzero(corpus.counts.document_frequency),
        )
