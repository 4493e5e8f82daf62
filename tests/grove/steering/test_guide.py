import pytest

import topicgrove as tg
from tests.articles import articles, write_csv
from topicgrove.grove.steering.outline import Wish, wishes_of

ROWS = articles()


def subjects(grove, topic):
    inside = grove.documents["path"].str.split("/").list.contains(grove.tree[topic].id)
    return dict(grove.documents.filter(inside).group_by("subject").len().iter_rows())


def test_an_outline_gets_its_topics_and_the_rest_are_still_found(tmp_path, articles_csv, command):
    outline = tmp_path / "outline.txt"
    outline.write_text("The sea\n  Boats: yachts, regatta\n  Seafood: oyster, kraken\nKitchen: yeast\n  Wine: grape\n")
    outcome = command("build", articles_csv, "-o", tmp_path / "g", "--outline", outline, "--levels", "5,12")
    assert "seed words of Seafood: kraken" in outcome.err
    grove = tg.open(tmp_path / "g")
    assert subjects(grove, "The sea") == {"sailing": 30, "fish": 30}
    assert subjects(grove, "Boats") == {"sailing": 30}
    assert grove.tree["Seafood"].parent == grove.tree["The sea"].id
    assert subjects(grove, "Kitchen") == {"wine": 30, "baking": 30}
    assert grove.tree.level_sizes == [5, 12]
    assert {"astronomy": 30, "biology": 30, "geology": 30} in [subjects(grove, it.id) for it in grove.tree.children()]
    grove.add([row | {"id": f"n{row['id']}"} for row in articles(48, 1)])
    assert subjects(grove, "The sea") == {"sailing": 34, "fish": 34}


def test_seed_words_steer_a_flat_model_too():
    grove = tg.build(ROWS, model="lda", levels=5, outline={"Sky": ["comet", "orbit"]})
    assert (subjects(grove, "Sky"), len(grove.tree)) == ({"astronomy": 30}, 5)


@pytest.mark.parametrize(
    "text",
    [
        "Sport\n\tTennis: racket, lob\ncomet, orbit\n",
        "\ufeff- Sport\r\n\r\n    * Tennis : racket; lob,\r\n- comet,orbit",
        "# Sport\n## Tennis: racket, lob\n# comet, orbit",
        "1. Sport:\n   1.1. Tennis: racket, lob\n2. comet, orbit",
        "1. Sport\n1.1 Tennis: racket, lob\n2. comet, orbit",
        "**Sport**\r\n=====\r\n  - **Tennis:** racket, lob\n---\ncomet, orbit",
    ],
)
def test_an_outline_reads_the_same_however_it_was_typed(text, tmp_path):
    (tmp_path / "o.txt").write_bytes(text.encode())
    expected = [Wish("Sport", (), -1), Wish("Tennis", ("racket", "lob"), 0), Wish("", ("comet", "orbit"), -1)]
    assert wishes_of(tmp_path / "o.txt") == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"outline": {"Dragons": "wyvern"}}, "seed words of Dragons"),
        ({"outline": {}}, "lists no topic"),
        ({"outline": {"a": "comet", "A": "star"}}, "listed twice"),
        ({"outline": {"a": {"b": "comet"}}, "model": "lda"}, "one level"),
        ({"outline": "absent.txt"}, "no such file"),
    ],
)
def test_a_faulty_outline_is_named(options, message):
    with pytest.raises(tg.InputError, match=message):
        tg.build(ROWS[:24], **options)


@pytest.mark.parametrize("levels", [None, (4, 12)])
def test_a_small_source_keeps_its_own_topics_beside_a_flood(levels, tmp_path):
    broad = write_csv(tmp_path / "broad.csv", [row for row in articles(160) if row["desk"] != "sport"])
    flood = write_csv(tmp_path / "flood.csv", [row for row in articles(2400, 1) if row["desk"] == "sport"])
    grove = tg.build([flood, broad], levels=levels, threads=1)
    mixes = [subjects(grove, topic.id) for topic in grove.tree.children()]
    assert not any("tennis" in mix and "jazz" in mix for mix in mixes)
    leaves = [topic.id for topic in grove.tree if not grove.tree.children(topic)]
    if levels:
        assert grove.tree.level_sizes == [4, 12]
    else:
        assert {"jazz": 13} in [subjects(grove, leaf) for leaf in leaves]
