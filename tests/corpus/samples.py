"""Small collections, and readers that show a corpus as a person would see it."""

import random
from itertools import count as integers

import pytest

from topicgrove.corpus.count import count
from topicgrove.shards.workers import Workers
from topicgrove.sources.document import Document
from topicgrove.text.settings import TextSettings

SUBJECTS = (
    "galaxy telescope orbit comet planet nebula asteroid rocket satellite eclipse meteor gravity",
    "flour butter oven dough sugar pastry yeast bread recipe cream kitchen honey",
    "goalkeeper referee stadium league coach penalty striker trophy tournament defender pitch season",
    "violin orchestra concert melody piano chorus rhythm opera trumpet symphony singer guitar",
)
SENTENCES = {
    "en": "The {} and the {} were not in this {} with their {}.",
    "fr": "Le {} et les {} ne sont pas dans une {} avec leur {}.",
    "ru": "Если {} и {} были не только для {}, но это уже {}.",
}
NOUNS = {
    "en": " ".join(SUBJECTS),
    "fr": "fromage cheval maison jardin fleuve montagne étoile poisson village château soleil orage",
    "ru": "река город школа лошадь книга дорога звезда завод поезд музыка остров погода",
}


def prose(n, language="en", nouns=None, sentences=4, seed=0):
    rng, nouns = random.Random(seed), (nouns or NOUNS[language]).split()
    return [" ".join(SENTENCES[language].format(*rng.choices(nouns, k=4)) for _ in range(sentences)) for _ in range(n)]


def on_subjects(n_each, sentences=4):
    return [text for seed, nouns in enumerate(SUBJECTS) for text in prose(n_each, "en", nouns, sentences, seed)]


def documents(texts):
    return [text if isinstance(text, Document) else Document("test", str(row), text) for row, text in enumerate(texts)]


@pytest.fixture
def counted(tmp_path):
    """Count texts or documents into a fresh folder, with these settings."""
    folders = (tmp_path / str(number) for number in integers())

    def counted(texts, threads=1, **settings):
        return count(iter(documents(texts)), next(folders), TextSettings(**settings), Workers(threads))

    return counted


def bags(corpus, counts=None):
    """Each row as {display: count}."""
    counts, displays = corpus.counts.csr() if counts is None else counts, corpus.vocabulary.displays.to_list()
    rows = (slice(*counts.indptr[row : row + 2]) for row in range(counts.shape[0]))
    return [{displays[t]: n for t, n in zip(counts.indices[row], counts.data[row], strict=True)} for row in rows]


def queried(corpus, text, **options):
    return bags(corpus, corpus.recount(documents([text]), Workers(1), **options))[0]
