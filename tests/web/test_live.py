import shutil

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


@pytest.mark.parametrize("harm", [lambda path: (path / "manifest.json").write_text("{"), shutil.rmtree])
def test_a_grove_that_breaks_is_served_as_it_was(copy, harm):
    live = LiveGrove(copy)
    harm(copy)
    live.refresh()
    assert live.current.grove.search("quokka").total == 1
