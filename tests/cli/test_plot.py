import pytest
from matplotlib.image import imread

import topicgrove as tg
from tests.quality.articles import articles
from topicgrove.cli import main


@pytest.fixture(scope="module")
def grove():
    return tg.build(articles(), levels=(3, 6), language="en")


def test_a_png_is_written_into_a_new_folder(grove, tmp_path):
    assert main(["plot", str(grove.path), "tree", "-o", str(tmp_path / "plots" / "tree.PNG")]) == 0
    assert 0.01 < (imread(tmp_path / "plots" / "tree.PNG")[..., :3] < 0.9).mean() < 0.5


def test_several_groves_come_before_the_kind(grove, tmp_path):
    tg.build(articles(), levels=4, language="en", output=tmp_path / "flat.grove")
    path = tmp_path / "both.svg"
    assert main(["plot", str(grove.path), str(tmp_path / "flat.grove"), "compare", "-o", str(path)]) == 0
    assert ">flat.grove<" in path.read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("pie -o a.png", "invalid choice"),
        ("tree -o a.jpg", "End its name in .png or .svg"),
        ("tree -o a.png --topic t99", "no topic 't99'"),
        ("tree -o a.png --depth 0", "1 or more"),
        ("trace -o a.png --top-words 5", "no option --top-words"),
        ("votes -o a.png", "with --votes"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(grove, tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert main(["plot", str(grove.path), *arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
