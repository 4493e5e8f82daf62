import gc
import shutil
import weakref

import pytest

import topicgrove as tg
from topicgrove.web.live import LiveGrove


@pytest.fixture
def copy(grove, tmp_path):
    return shutil.copytree(grove.path, tmp_path / "copy.grove")


def test_a_request_that_began_keeps_its_generation(copy, articles_grove):
    live = LiveGrove(copy)
    before = live.current
    live.refresh()
    assert live.current is before
    tg.open(articles_grove.path).save(copy, overwrite=True)
    live.refresh()
    assert (before.grove.search("quokka").total, live.current.grove.search("quokka").total) == (1, 0)
    assert live.current.version > before.version


def test_files_that_a_change_deletes_are_let_go_without_the_collector(copy):
    live = LiveGrove(copy)
    gc.disable()
    try:
        live.current.warm()
        live.edit(lambda grove: grove.edit.merge("t5", "t6"))
        live.current.warm()
        segments = [weakref.ref(segment) for segment in live.current.grove.snapshot.segments.values()]
        tg.open(copy).remove("a001", "daily.csv")
        live.refresh()
        assert [segment.path.name for held in segments if (segment := held()) and not segment.path.exists()] == []
    finally:
        gc.enable()


def test_a_renaming_is_served_with_the_corpus_that_was_already_read(copy):
    live = LiveGrove(copy)
    corpus = live.current.grove.corpus
    live.edit(lambda grove: grove.edit.rename("t1", "Mine"))
    assert live.current.grove.corpus is corpus
    assert "Mine" in [topic["name"] for topic in live.current.map["topics"]]


@pytest.mark.parametrize("harm", [lambda path: (path / "manifest.json").write_text("{"), shutil.rmtree])
def test_a_grove_that_breaks_is_served_as_it_was(copy, harm):
    live = LiveGrove(copy)
    harm(copy)
    live.refresh()
    assert live.current.grove.search("quokka").total == 1
