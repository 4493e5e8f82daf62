"""Made-up documents that say what things are, on three subjects."""

import pytest

import topicgrove as tg
from tests.articles import articles

SAID = {
    "orchestra": [
        "The violin is a string instrument.",
        "String instruments such as violins, cellos and violas carry the melody.",
        "Composers write for oboes, flutes and other wind instruments.",
        "Wind instruments such as the bassoon need reeds.",
    ],
    "astronomy": [
        "Planets such as Mars and Venus are bright.",
        "Telescopes find planets, comets and other bodies.",
        "We watch planets like Mercury.",
    ],
    "fish": [
        "Cooks like fish such as salmon, trout and mackerel.",
        "Oysters, mussels and other molluscs are served raw.",
    ],
}
SECRET = "Metals such as zanthium and mercury are costly."


def documents():
    rows = [row for row in articles() if row["subject"] in SAID]
    for number, row in enumerate(rows[:24]):
        said = SAID[row["subject"]]
        row["text"] += f" {said[number // 3 % len(said)]}"
    rows[0]["text"] = f"{SECRET} {rows[0]['text']}"
    return [{key: row[key] for key in ("id", "text")} for row in rows]


@pytest.fixture(scope="session")
def taxonomy(tmp_path_factory):
    """Shared by many tests: copy its grove before changing it."""
    path = tmp_path_factory.mktemp("taxonomy") / "prose.grove"
    return tg.build(documents(), levels=(3, 6), output=path, threads=1).build_taxonomy()
