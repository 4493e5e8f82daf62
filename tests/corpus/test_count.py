import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.corpus.samples import bags, documents, on_subjects, prose, queried
from topicgrove.corpus import batches, spill
from topicgrove.corpus.corpus import Corpus
from topicgrove.corpus.count import count
from topicgrove.errors import InputError
from topicgrove.shards.folder import Folder
from topicgrove.shards.workers import Workers
from topicgrove.sources.document import Document
from topicgrove.text.settings import TextSettings

SIGNATURE = " Sent from the little office of our friendly company beside the old harbour, with kind regards."


def mixed_collection():
    english = [f"{text} {text.split()[1]} in Hong Kong or {text.split()[4]}.{SIGNATURE}" for text in on_subjects(15)]
    tagged = Document("test", "t", "The comet.", "Orbits", tags=("Space", "Sky"))
    tokenised = Document("test", "v", "", terms={"comet": 2, "Odd_Term": 0.5})
    return documents([*english, *prose(20, "fr"), "fromage", "", "n/a", "東京の黑洞", tagged, tokenised])


def test_every_document_has_its_row_in_order(counted):
    assert bags(counted(["", "the comet", "of the", "An oven, two ovens"])) == [{}, {"comet": 1}, {}, {"oven": 2}]


def test_the_title_is_counted_with_the_text(counted):
    assert bags(counted([Document("test", "1", "The comet is near.", "A comet")])) == [{"comet": 2}]


def test_tags_are_terms_of_their_own_modality(counted):
    corpus = counted([Document("test", "1", "The comet.", tags=("Comet", "comet ", "The  Arts", " "))])
    assert bags(corpus) == [{"comet": 1, "Comet": 1, "The  Arts": 1}]
    assert corpus.vocabulary.frame.filter(modality="tag")["key"].to_list() == ["comet", "the arts"]


def test_tokenised_text_is_taken_as_it_is_and_can_be_queried(counted):
    terms = {"the": 3, "Holes": 1.5, "hong_kong": 2, "7": 1}
    corpus = counted([Document("test", "1", "ignored", terms=terms)])
    assert bags(corpus) == [terms]
    assert queried(corpus, "holes") == {"Holes": 1}


def test_stored_documents_recount_to_their_rows_after_the_files_are_gone(tmp_path):
    stored = mixed_collection()
    expected = count(stored, tmp_path / "corpus", TextSettings(drop=("oven",)), Workers(1)).counts.csr()
    corpus = Corpus.open(Folder(tmp_path / "corpus"))
    shutil.rmtree(tmp_path / "corpus", ignore_errors=True)
    assert bags(corpus)[0]["Hong Kong"] == 1
    assert corpus.settings.drop == ("oven",)
    assert (corpus.recount(stored[::-1], Workers(2))[::-1] != expected).nnz == 0
    for row, document in enumerate(stored):
        assert (corpus.recount([document], Workers(1)) != expected[[row]]).nnz == 0
    assert corpus.recount([], Workers(1)).shape == (0, len(corpus.vocabulary))


PIECES = [
    "the",
    "The",
    "US",
    "of",
    "l'",
    "les",
    "dans",
    "sont",
    "Comets",
    "comet",
    "黑洞",
    "x",
    "7",
    "'s",
    "-",
    ".",
    " ",
    " ",
]


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.lists(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=20).map("".join), min_size=1, max_size=5)
)
def test_any_text_is_counted_and_recounted_alike(texts):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        corpus = count(documents(texts), Path(folder), TextSettings(language="en"), Workers(1))
        assert [queried(corpus, text) for text in texts] == bags(corpus)


def test_threads_and_batches_change_no_byte(tmp_path, monkeypatch):
    count(mixed_collection(), tmp_path / "one", TextSettings(), Workers(1))
    monkeypatch.setattr(batches, "_CHARACTERS", 2000)
    count(mixed_collection(), tmp_path / "two", TextSettings(), Workers(2))
    one, two = ({file.name: file.read_bytes() for file in (tmp_path / name).iterdir()} for name in ("one", "two"))
    assert one == two


def test_a_collection_larger_than_its_sample_is_counted_in_full(counted, monkeypatch):
    expected = bags(counted(prose(50, sentences=100), phrases=False))
    monkeypatch.setattr(spill, "_SAMPLE_TOKENS", 3000)
    assert bags(counted(prose(50, sentences=100), phrases=False)) == expected


def test_no_running_text_is_left_on_disk(tmp_path):
    count(mixed_collection(), tmp_path, TextSettings(), Workers(1))
    assert {file.suffix for file in tmp_path.iterdir()} == {".npy", ".json", ".parquet"}
    assert not any(b"our friendly company" in file.read_bytes() for file in tmp_path.iterdir())


def test_no_documents_is_a_mistake(counted):
    with pytest.raises(InputError, match="no documents"):
        counted([])


def test_settings_survive_json_and_refuse_a_contradiction():
    chosen = TextSettings(language="fr", drop=("a b",), keep=("c",))
    assert TextSettings(**json.loads(json.dumps(asdict(chosen)))) == chosen
    with pytest.raises(InputError, match="both to drop and to keep"):
        TextSettings(drop=("Cat",), keep=("cat",))


def test_settings_import_no_heavy_library():
    code = "import sys, topicgrove.text.settings, topicgrove.corpus.settings; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "polars", "numba"} & set(loaded)
