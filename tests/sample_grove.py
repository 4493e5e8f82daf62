"""Makes the committed groves that tests/test_format.py opens: `python -m tests.sample_grove`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import topicgrove as tg
from tests.articles import articles, write_csv
from tests.groves import topic_about
from tests.translations import Dictionary, translations
from topicgrove.store.manifest import VERSION

ARTICLES = articles(96)
NOTES = [
    {"id": "n1", "text": "The violin is a string instrument. String instruments such as cellos carry the melody."},
    {"id": "n2", "text": "Composers write for oboes, flutes and other wind instruments."},
    {"id": "n3", "text": "Un café près du télescope: the telescope, the comet and the planet."},
]

STORIES = translations(18, codes=("en", "fr"), subjects=("astronomy", "baking", "sailing"))
for story in STORIES:
    story["text"] = story["text"].replace(". ", ".\f", 12).replace("\f", " ", 11)  # two pages


def make(folder):
    """A build, an addition, edits of both kinds and a taxonomy, so that every part that one language needs is there."""
    with TemporaryDirectory() as temporary:
        source = write_csv(Path(temporary, "articles.csv"), ARTICLES)
        grove = tg.build(source, levels=(4, 12), date_column="year", output=folder, overwrite=True, threads=1)
    grove.add(NOTES)
    grove.edit.merge(*(topic_about(grove, word, 2).id for word in ("flour", "grape")))
    grove.edit.rename(topic_about(grove, "comet", 2).id, "The night sky ★")
    grove.build_taxonomy(dimensions=2, epochs=30)
    return grove


def make_joined(folder):
    """Two languages with pairs and an encoder, in passages, with an addition and a split: all the other parts."""
    options = {"text_column": "text", "pair_column": "pair"}
    grove = tg.build(
        STORIES[:-2], levels=3, split="page", encoder=Dictionary(), output=folder, overwrite=True, threads=1, **options
    )
    grove.add(STORIES[-2:], **options)
    grove.edit.split(grove.document("s0-en").path)
    return grove


if __name__ == "__main__":
    make(Path(__file__).with_name(f"format-{VERSION}.grove"))
    make_joined(Path(__file__).with_name(f"format-{VERSION}-joined.grove"))
