import json
import sys

import numpy as np
import pytest

import topicgrove as tg
from tests.articles import write_csv
from tests.translations import Dictionary, tops, translations
from topicgrove.errors import InputError
from topicgrove.grove.joining.encoder import MOST_WINDOWS, encoded, network_of, windows
from topicgrove.shards.workers import Workers

SENTENCES = {
    "sky": [
        ("The telescope shows a distant galaxy.", "Le télescope montre une galaxie dans le ciel."),
        ("The planet is in orbit around a star.", "La planète est en orbite autour d'une étoile."),
        ("A comet was seen near the moon.", "Une comète est passée près de la lune."),
    ],
    "food": [
        ("The bread is baked in a hot oven.", "Le pain est cuit dans un four très chaud."),
        ("Mix the flour with butter and sugar.", "Mélangez la farine avec le beurre et le sucre."),
        ("The soup is served with cheese.", "La soupe est servie avec du fromage."),
    ],
}


def test_a_short_text_is_encoded_whole_and_a_long_one_from_all_through_it():
    assert windows(" A  comet.\n") == ["A comet."]
    assert windows("12 - 3") == windows("") == []
    middling = " ".join(f"w{number}" for number in range(250))
    assert " ".join(windows(middling)) == middling
    for text in (" ".join(f"w{number}" for number in range(100_000)), "字" * 1_000_000):
        assert len(windows(text)) == MOST_WINDOWS
        assert all(400 < len(window) < 600 for window in windows(text))
    firsts = [int(window.split()[0][1:]) for window in windows(" ".join(f"w{n:05}" for n in range(80_000)))]
    assert [first // 10_000 for first in firsts] == list(range(8))


def test_a_long_texts_vector_follows_its_body_and_not_its_first_lines():
    texts = ["bread cake. " * 100 + "comet moon. " * 2000, "comet moon.", "bread cake."]
    long, body, opening = encoded(Dictionary(), texts, Workers(1))
    assert long @ body > 0.9 > 0.4 > long @ opening


def test_a_missing_extra_names_its_install_command(command, articles_csv, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    outcome = command("build", articles_csv, "-o", tmp_path / "a.grove", "--encoder", "some-model")
    assert outcome.status == 2
    assert 'pip install "topicgrove[encoder]"' in outcome.err


def test_a_grove_is_searched_by_words_where_its_encoder_cannot_be_had(command, tmp_path, monkeypatch, caplog):
    rows, folder = translations(24, paired=0), tmp_path / "sent.grove"
    vectors = Dictionary().encode([row["text"] for row in rows])
    tg.build(rows, text_column="text", encoder="some-model", vectors=vectors, levels=6, output=folder)
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    assert command("show", folder).status == 0
    grove = tg.open(folder)
    assert "comet" in grove.text(grove.search("comet")[0].id)
    assert "comet" in grove.text(grove.search_like("A comet in the sky.")[0].id)
    assert caplog.text.count("without the grove's encoder") == 1
    with pytest.raises(InputError, match=r"topicgrove\[encoder\]"):
        grove.add(["A comet in the sky."])


def test_only_a_build_that_is_given_the_name_may_download(tmp_path, monkeypatch, caplog):
    rows, folder, downloads = translations(24, paired=0), tmp_path / "sent.grove", []
    vectors = Dictionary().encode([row["text"] for row in rows])
    tg.build(rows, text_column="text", encoder="their/model", vectors=vectors, levels=6, output=folder)

    def load(name, *, local_files_only, trust_remote_code):
        downloads.extend([] if local_files_only else [name])
        raise OSError("No such model.")

    monkeypatch.setattr(pytest.importorskip("sentence_transformers"), "SentenceTransformer", load)
    grove = tg.open(folder)
    assert grove.search("comet").total
    assert "hf download -- their/model" in caplog.text
    for use in (grove.place, grove.add):
        with pytest.raises(InputError, match="hf download -- their/model"):
            use(["A comet in the sky."])
    tg.build(grove, levels=3)
    assert downloads == []
    with pytest.raises(InputError, match="No such model"):
        tg.build(grove, encoder="my/model")
    assert downloads == ["my/model"]


def test_an_array_is_no_encoder(articles_csv):
    with pytest.raises(InputError, match="An array is `vectors`"):
        tg.build(articles_csv, encoder=np.ones((360, 4)))


def test_a_real_model_joins_french_and_english(command, tmp_path):
    pytest.importorskip("sentence_transformers")
    rows = [
        {"id": f"{subject}{first}{second}{code}", "text": f"{one[language]} {other[language]}"}
        for subject, sentences in SENTENCES.items()
        for first, one in enumerate(sentences)
        for second, other in enumerate(sentences)
        for language, code in enumerate(("en", "fr"))
    ]
    source, folder = write_csv(tmp_path / "rows.csv", rows), tmp_path / "rows.grove"
    built = command("build", source, "-o", folder, "--levels", 2, "--encoder", "paraphrase-multilingual-MiniLM-L12-v2")
    assert "Joined" in built.out
    grove = tg.open(folder)
    sky, food = (tops(grove.documents)[row] for row in (0, -1))
    assert tops(grove.documents) == [sky] * 18 + [food] * 18
    assert sky != food
    assert grove.shares(source).equals(grove.shares())
    assert tops(grove.place(["Астрономы нашли чёрную дыру.", "Ein Rezept für Kuchen"])) == [sky, food]
    assert grove.search("bakery", language="fr")[0].id.startswith("food")
    texts = [f"{number} " * (number % 9) + row["text"] for number, row in enumerate(rows)]
    np.testing.assert_array_equal(*(encoded(grove.encoder, texts, Workers(count)) for count in (1, 2)))


def test_a_model_folder_works_from_anywhere_and_its_own_code_is_not_run(tmp_path, monkeypatch):
    library = pytest.importorskip("sentence_transformers")
    library.SentenceTransformer("all-MiniLM-L6-v2").save(str(tmp_path / "model"), create_model_card=False)
    monkeypatch.chdir(tmp_path)
    texts = [english for sentences in SENTENCES.values() for english, _ in sentences] * 2
    tg.build(texts, encoder="model", levels=2, output="short.grove")
    monkeypatch.chdir(tmp_path.parent)
    grove = tg.open(tmp_path / "short.grove")
    assert tops(grove.place(["astronomers", "a tasty dinner"])) == tops(grove.documents[[0, 3]])
    assert len(set(tops(grove.documents))) == 2

    folder = (tmp_path / "model").rename(tmp_path / "custom")
    modules = json.loads((folder / "modules.json").read_text())
    (folder / "modules.json").write_text(json.dumps([*modules[:-1], modules[-1] | {"type": "own.Layer"}]))
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()\nclass Layer: pass\n")
    with pytest.raises(InputError, match="could not be loaded"):
        network_of(folder)
    assert not (tmp_path / "ran").exists()
