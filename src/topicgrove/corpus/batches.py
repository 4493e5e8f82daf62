"""From a stream of documents to batches of tokens. Counting and recounting both start here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from topicgrove.corpus.given import Given
from topicgrove.shards.batching import batched
from topicgrove.shards.workers import Workers
from topicgrove.sources.document import Document
from topicgrove.text.non_answers import is_non_answer
from topicgrove.text.settings import TextSettings
from topicgrove.text.tagging import tag
from topicgrove.text.tokens import Batch, tokenise

_CHARACTERS = 2**20  # in a batch: enough to hide the cost of a call, and some tens of megabytes at work
_TAGGED_CHARACTERS = 2**17
_ENTRY_COST = 32  # what a document, or a term that comes counted, weighs in characters


@dataclass(frozen=True)
class _Texts:
    texts: list[str]  # titles and texts in turn
    tags: Given
    terms: Given


def batches(
    documents: Iterable[Document], settings: TextSettings, workers: Workers
) -> Iterator[tuple[Batch, Given, Given]]:
    """Each batch's tokens, tags and counted terms."""
    groups = batched(documents, _weight, _TAGGED_CHARACTERS if settings.spacy else _CHARACTERS)
    texts: Iterator[_Texts] = (_texts(group, settings) for group in groups)
    if settings.spacy:
        texts = workers.map_processes(partial(_tagged, settings.spacy, settings.parts_of_speech), texts)
    return workers.spread(_tokenised, texts)


def _tokenised(part: _Texts) -> tuple[Batch, Given, Given]:
    return tokenise(part.texts), part.tags, part.terms


def _weight(document: Document) -> int:
    return len(document.title) + len(document.text) + _ENTRY_COST * (1 + len(document.terms or ()))


def _texts(documents: list[Document], settings: TextSettings) -> _Texts:
    texts: list[str] = []
    for document in documents:
        if document.terms is not None:
            texts += "", ""
        else:
            texts += document.title, "" if is_non_answer(document.text, settings.keep) else document.text
    tags = Given.of([dict.fromkeys(filter(str.strip, document.tags), 1.0) for document in documents])
    return _Texts(texts, tags, Given.of([document.terms or {} for document in documents]))


def _tagged(pipeline: str, parts_of_speech: tuple[str, ...], part: _Texts) -> _Texts:
    return _Texts([tag(text, pipeline, parts_of_speech) for text in part.texts], part.tags, part.terms)
