import numpy as np
import pytest

import topicgrove as tg
from tests.groves import check_agreement, everything_in
from tests.translations import Dictionary, topic_of_subject, tops, translations
from topicgrove.errors import InputError

ROWS = translations(paired=0)
NEW = translations(6, paired=0, seed=1, prefix="new")


def build(rows, **options):
    return tg.build(rows, **{"text_column": "text", "levels": (6, 12), "threads": 1} | options)


def vectors_of(rows):
    return Dictionary().encode([row["text"] for row in rows])


@pytest.fixture(scope="module")
def given():
    return build(ROWS, vectors=vectors_of(ROWS))


def test_vectors_join_languages_without_pairs(given):
    assert len(topic_of_subject(given)) == 6
    assert given.related("s5-ru", language="en")[0].id == "s5-en"
    assert "with the given vectors" in str(given.summary)


def test_what_a_language_adds_to_every_vector_is_taken_out():
    vectors = vectors_of(ROWS)
    accents = np.eye(3)[[("en", "fr", "ru").index(row["tongue"]) for row in ROWS]]
    vectors = np.hstack([vectors / np.linalg.norm(vectors, axis=1, keepdims=True), 1.5 * accents])
    assert len(topic_of_subject(build(ROWS, vectors=vectors))) == 6


def test_vectors_that_keep_languages_apart_are_warned_of(caplog):
    spoken = np.eye(3)[[("en", "fr", "ru").index(row["tongue"]) for row in ROWS]]
    build(ROWS, vectors=np.einsum("dl,dv->dlv", spoken, vectors_of(ROWS)).reshape(360, -1), levels=18)
    assert "check that the encoder is multilingual" in caplog.text


@pytest.mark.parametrize("vectors", [np.zeros((36, 3)), np.ones((36, 3)), np.eye(36), np.eye(1), np.eye(3)])
def test_few_documents_or_vectors_that_tell_nothing_still_give_homes(vectors):
    grove = build(ROWS[: len(vectors)], vectors=vectors, levels=None)
    assert all(grove.documents["path"])
    assert grove.search(ROWS[0]["text"])[0].id == "s0-en"
    assert grove.related("s0-en").total < len(vectors)


def test_new_documents_need_vectors_of_their_own_and_stored_ones_do_not(given):
    expected = topic_of_subject(given)
    assert tops(given.place(NEW, vectors=vectors_of(NEW))) == [expected[row["subject"]] for row in NEW]
    assert given.shares(ROWS).equals(given.shares())
    assert given.shares(ROWS[7:8], vectors=vectors_of(ROWS[7:8])).equals(given.shares()[7])
    with pytest.raises(InputError, match="give `vectors=`"):
        given.place(NEW)


def test_search_takes_a_vector_and_manages_without(given):
    sky = {row["id"] for row in ROWS if row["subject"] == "astronomy" and row["tongue"] == "fr"}
    vector = Dictionary().encode(["spaceship"])
    for found in (
        given.search("spaceship", vector=vector[0], language="fr"),
        given.search_like("spaceship", vectors=vector, language="fr"),
        given.search("telescope", language="fr"),
    ):
        assert len(found) == 10
        assert {hit.id for hit in found} <= sky
    assert given.search_like(ROWS[0]["text"])[0].id == "s0-en"


@pytest.mark.parametrize(
    ("vectors", "message"),
    [
        (np.ones((17, 48)), "has 17 rows, but 18 documents"),
        (np.ones((18, 5)), "5 numbers each, and the grove's have 48"),
        (np.full((18, 48), np.nan), "NaN"),
        (np.ones(18), "a row of numbers for each"),
        ([[1, 2], [3]], "all of one length"),
    ],
)
def test_vectors_that_do_not_fit_are_refused(given, vectors, message):
    for use in (given.place, given.add):
        with pytest.raises(InputError, match=message):
            use(NEW, vectors=vectors)


def test_a_grove_without_vectors_refuses_them(articles_grove):
    with pytest.raises(InputError, match="built without vectors"):
        articles_grove.place(["A comet."], vectors=[[1.0]])
    with pytest.raises(InputError, match="built without vectors"):
        articles_grove.search("comet", vector=[1.0])


def test_added_vectors_go_with_their_documents_though_some_are_known_already():
    grove, more = build(ROWS[:180], vectors=vectors_of(ROWS[:180])), ROWS[174:186]
    assert grove.add(more, vectors=vectors_of(more)).added == 6
    expected = vectors_of(ROWS[:186])
    np.testing.assert_allclose(grove.vectors[:], expected / np.linalg.norm(expected, axis=1, keepdims=True), atol=1e-6)


def test_nothing_is_encoded_twice_and_a_removed_vector_is_gone(tmp_path):
    encoder = Dictionary()
    grove = build([*ROWS, ROWS[0] | {"id": "copy"}], encoder=encoder, output=tmp_path / "encoded.grove")
    assert grove.shares(ROWS).equals(grove.shares()[:-1])
    grove.add(NEW)
    grove.add([NEW[0] | {"text": "The cow and the goat."}], replace=True)
    grove.add(translations(24, paired=0, seed=2, prefix="many"))
    assert grove.noted("growth")["fitted"] == 451
    refitted = tg.build(grove, levels=(6, 18), threads=1)
    assert len(encoder.texts) == len(set(encoder.texts)) >= 450
    np.testing.assert_array_equal(refitted.vectors[:], grove.vectors[:])
    assert len(set(tops(refitted.documents[:3]))) == 1

    secrets = [rows[np.array([4])].tobytes().lower() for rows in (grove.vectors, grove.points)]
    assert all(secret in everything_in(grove.path) for secret in secrets)
    grove.remove([row["id"] for row in ROWS[3:6]])  # the translations have the same vector
    assert not any(secret in everything_in(grove.path) for secret in secrets)
    assert grove.related("s9-ru", language="fr")[0].id == "s9-fr"
    check_agreement(grove)

    with pytest.raises(InputError, match="open the grove with `encoder=`"):
        tg.open(grove.path).place(["A spaceship."])
    assert tops(tg.open(grove.path, encoder=encoder).place(["A spaceship."])) == tops(grove.documents[:1])


def test_no_mean_or_centre_tells_of_a_removed_vector():
    """Two groves that differ in one vector alone are the same without it."""
    vectors, groves = vectors_of(ROWS[:90]), []
    for secret in (0.3, -0.3):
        own = vectors.copy()
        own[7, ::2] += secret * np.abs(own[7]).mean()
        groves.append(build(ROWS[:90], vectors=own, levels=6))
    assert not np.array_equal(groves[0].bridge.vector_means, groves[1].bridge.vector_means)
    for grove in groves:
        assert grove.remove(ROWS[7]["id"]).moved == 0
    one, other = ([own.bridge.vector_means, np.sort(own.compass.centres), own.points[:]] for own in groves)
    for arrays in zip(one, other, strict=True):
        np.testing.assert_array_equal(*arrays)
    assert grove.shares(ROWS[:7], text_column="text", vectors=own[:7]).equals(grove.shares()[:7])


def test_the_centre_of_a_topic_goes_with_its_last_document():
    grove = build(ROWS[:180], vectors=vectors_of(ROWS[:180]))
    before = len(grove.compass.topics)
    grove.remove([row["id"] for row in ROWS[:180] if row["subject"] == "music"])
    assert len(grove.compass.topics) == len(grove.tree) - len({topic.parent for topic in grove.tree} - {None})
    assert len(grove.compass.topics) < before
    assert len(topic_of_subject(grove)) == 5


def test_an_encoder_places_and_finds_by_words_that_the_grove_lacks():
    rows = [{"id": str(n), "text": text} for n, text in enumerate(["", "n/a"] * 150)] + ROWS[::3]
    grove = build(rows, encoder=Dictionary())
    assert set(tops(grove.documents[:300])) == {""}
    assert tops(grove.place(["spaceship", ""])) == [tops(grove.documents)[300], ""]
    assert {hit.path.split("/")[0] for hit in grove.search("spaceship")} == {tops(grove.documents)[300]}


def test_pairs_and_an_encoder_work_together():
    grove = build(translations(), encoder=Dictionary(), pair_column="pair")
    assert len(topic_of_subject(grove)) == 6
    assert grove.shares()[0].drop("id").equals(grove.shares()[2].drop("id"))


@pytest.mark.parametrize("library", ["polars", "pandas"])
def test_a_frames_column_of_lists_serves_as_vectors(given, library):
    column = pytest.importorskip(library).Series(vectors_of(NEW).tolist())
    assert given.shares(NEW, vectors=column).equals(given.shares(NEW, vectors=vectors_of(NEW)))


def test_documents_without_a_vector_live_with_those_on_their_subject():
    rows, lacks = translations(360, paired=0, codes=("en",), subjects=("music", "baking")), np.arange(360) % 3 == 0
    homes = build(rows, vectors=vectors_of(rows) * ~lacks[:, None], levels=6).documents["path"].to_numpy()
    assert max(lacks[homes == home].mean() for home in set(homes)) < 0.6
