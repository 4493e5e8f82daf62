import logging

import numpy as np
import polars as pl
import pytest

import topicgrove as tg
from tests.articles import write_csv
from tests.groves import check_agreement, copy_of, paths
from tests.translations import WORDS, topic_of_subject, tops, translations
from topicgrove.errors import InputError

ROWS = translations()


def build(rows, **options):
    return tg.build(rows, **{"pair_column": "pair", "text_column": "text", "levels": (6, 12), "threads": 1} | options)


def shares(frame):
    return frame.drop("id", "source").to_numpy()


def shares_by_id(grove):
    return dict(zip(grove.documents["id"], shares(grove.shares()), strict=True))


@pytest.fixture(scope="module")
def grove(tmp_path_factory):
    return build(ROWS, output=tmp_path_factory.mktemp("paired") / "paired.grove")


def test_a_subject_has_one_topic_in_all_languages_though_half_is_unpaired(grove):
    assert len(topic_of_subject(grove)) == 6
    assert (sorted(grove.summary.joined), grove.summary.apart, grove.summary.paired) == (["en", "fr", "ru"], [], 180)
    assert "with 180 paired documents" in str(grove.summary)


def test_each_language_is_a_modality(grove):
    languages = grove.corpus.vocabulary.languages.gather(grove.model_terms).to_numpy()
    for code in ("en", "fr", "ru"):
        np.testing.assert_allclose(grove.model.components_[:, languages == code].sum(axis=1), 1, rtol=1e-4)


def test_paired_documents_have_the_same_shares_and_others_their_own(grove):
    own = shares_by_id(grove)
    assert all((own[f"s{story}-en"] == own[f"s{story}-ru"]).all() for story in range(60))
    assert any((own[f"s{story}-en"] != own[f"s{story}-ru"]).any() for story in range(60, 120))


def test_stored_shares_are_those_of_place_alone_or_together_with_or_without_the_pair(grove):
    stored, again = shares(grove.shares()), tg.open(grove.path)
    np.testing.assert_array_equal(shares(again.shares(ROWS)), stored)
    for row in (1, 359):
        np.testing.assert_array_equal(shares(again.shares([ROWS[row]["text"], ""]))[0], stored[row])


def test_new_documents_in_any_language_land_in_the_shared_topics(grove):
    new, expected = translations(12, paired=0, seed=1), topic_of_subject(grove)
    assert tops(grove.place(new)) == [expected[row["subject"]] for row in new]


def test_new_documents_share_with_each_other_and_with_a_stored_pair(grove):
    new = translations(2, paired=0, seed=2, codes=("en", "fr"))
    new = [row | {"pair": pair} for row, pair in zip(new, ["fresh", "s7", None, "fresh"], strict=True)]
    placed, unpaired = shares(grove.shares(new)), shares(grove.shares([row["text"] for row in new]))
    np.testing.assert_allclose(placed[[0, 3]], [unpaired[[0, 3]].mean(axis=0)] * 2, atol=1e-6)
    np.testing.assert_array_equal(placed[1], shares_by_id(grove)["s7-ru"])
    np.testing.assert_array_equal(placed[2], unpaired[2])


def test_a_query_finds_and_marks_its_translations(grove):
    found = grove.search("telescope", language="ru", limit=5)
    assert len(found) == 5
    assert all(hit.id.endswith("ru") and "[телескоп]" in hit.marked("[{}]".format) for hit in found)
    assert {hit.id[-2:] for hit in grove.search("хлеб", limit=40)} == {"en", "fr", "ru"}
    assert grove.search("хлеб")[0].id.endswith("ru")
    assert not grove.search("xylophone").total


def test_the_translation_is_the_first_related_document_whether_paired_or_not(grove):
    firsts = [grove.related(f"s{story}-en", language="ru", limit=1)[0] for story in range(50, 80)]
    assert [hit.id for hit in firsts] == [f"s{story}-ru" for story in range(50, 80)]
    assert firsts[0].score == 1 > firsts[-1].score
    assert grove.search_like(ROWS[-1]["text"], language="fr")[0].id == "s119-fr"


def test_the_result_does_not_depend_on_threads(grove):
    np.testing.assert_array_equal(shares(build(ROWS, threads=2).shares()), shares(grove.shares()))


def test_adding_removing_and_editing_keep_the_languages_joined(grove, tmp_path):
    grove, expected = copy_of(grove, tmp_path), topic_of_subject(grove)
    few = translations(3, paired=1, seed=3, prefix="few")
    foretold, before = grove.place(few)["path"].to_list(), paths(grove)
    grove.add(few)
    assert paths(grove) == before | dict(zip((row["id"] for row in few), foretold, strict=True))
    assert grove.related("few1-fr", language="en")[0].id == "few1-en"

    grove.add(translations(90, paired=0, seed=4, codes=("fr",), prefix="flood"))
    assert grove.noted("growth")["fitted"] == 459
    assert topic_of_subject(grove) == expected

    grove.remove(["s0-en", "s100-ru"])
    assert len(grove.points) == 457
    assert grove.related("s101-en", language="ru")[0].id == "s101-ru"

    leaf = max((topic for topic in grove.tree if not grove.tree.children(topic)), key=lambda topic: topic.documents)
    grove.edit.split(leaf.id, 2)
    homes = paths(grove)
    assert all(homes[f"s{story}-fr"] == homes[f"s{story}-ru"] for story in range(60))
    assert sum(homes[f"s{story}-en"] == homes[f"s{story}-fr"] for story in range(60, 120)) >= 54
    assert grove.place(ROWS[1:30])["path"].to_list() == [homes[row["id"]] for row in ROWS[1:30]]
    check_agreement(grove)


def test_a_grove_that_loses_the_pairs_which_joined_it_still_places_and_searches():
    rows = translations(36, paired=1 / 6, codes=("en", "fr"))
    grove = build(rows)
    assert grove.points
    grove.remove(["s0-en", "s1-en", "s2-en"])
    assert not grove.points
    assert grove.place(rows[12:])["path"].equals(grove.documents["path"][9:])
    assert grove.search("comet").total
    assert grove.related("s6-fr").total
    check_agreement(grove)


def test_a_collection_larger_than_the_sample_is_joined_as_well(monkeypatch):
    monkeypatch.setattr("topicgrove.grove.joining.ground.MOST_ROWS", 150)
    assert len(topic_of_subject(build(ROWS))) == 6


def test_a_subject_of_one_language_without_pairs_keeps_a_topic():
    shared = translations(subjects=tuple(WORDS)[:4])
    own = translations(60, paired=0, codes=("fr",), subjects=tuple(WORDS)[4:], prefix="own")
    assert len(topic_of_subject(build(shared + own))) == 6


def test_a_language_without_pairs_gets_a_branch_beside_the_joined_ones(caplog):
    grove = build([row | {"pair": None} if row["tongue"] == "ru" else row for row in ROWS], levels=None)
    assert (sorted(grove.summary.joined), grove.summary.apart) == (["en", "fr"], ["ru"])
    assert "Too few documents are paired" in caplog.text
    homes = dict(zip(grove.documents["id"], tops(grove.documents), strict=True))
    assert all(homes[f"s{story}-en"] == homes[f"s{story}-fr"] != homes[f"s{story}-ru"] for story in range(120))


def test_pairs_that_come_later_join_the_branches():
    grove = tg.build([row | {"pair": None} for row in ROWS[180:]], text_column="text", levels=(6, 12), threads=1)
    grove.add(ROWS[:180], pair_column="pair")
    assert len(topic_of_subject(grove)) == 6


def test_passages_keep_their_own_shares_and_their_documents_share():
    second = translations(seed=5, subjects=tuple(WORDS)[::-1])
    rows = [one | {"text": f"{one['text'] * 5}\n\n{two['text'] * 5}"} for one, two in zip(ROWS, second, strict=True)]
    grove = build(rows, split="paragraph", strip_boilerplate=False)
    own, homes = shares_by_id(grove), np.reshape(tops(grove.passages), (120, 3, 2))
    assert (own["s3-en"] == own["s3-fr"]).all()
    assert (homes == homes[:, :1]).all()
    assert (homes[..., 0] != homes[..., 1]).all()
    np.testing.assert_array_equal(shares(grove.shares(rows)), shares(grove.shares()))


@pytest.mark.parametrize("model", ["artm", "lda", "hdp", "nhdp"])
def test_the_other_models_join_languages_too(model):
    homes = np.reshape(tops(build(ROWS, model=model, levels=None).documents), (120, 3))
    assert len(np.unique(homes)) >= 5
    assert (homes[60:] == homes[60:, :1]).mean() > 0.9


def test_a_weight_for_words_covers_every_language():
    model = tg.HierarchicalARTM(modality_weights={"word": 2, "word:ru": 3})
    grove = build(ROWS[:180], model=model)
    languages = grove.corpus.vocabulary.languages.gather(grove.model_terms)
    assert set(zip(languages, grove.model.modality_weight_, strict=True)) == {("en", 2), ("fr", 2), ("ru", 3)}


def test_an_outline_in_one_language_takes_the_documents_of_all():
    grove = build(ROWS, outline={"Sky": "телескоп, комета, луна"})
    assert topic_of_subject(grove)["astronomy"] == grove.tree["Sky"].id


def test_a_category_is_refused_as_the_pair_column():
    with pytest.raises(InputError, match="120 documents in one language have the pair 'ru'"):
        build(ROWS, pair_column="tongue")


def test_the_command_takes_pairs_and_restricts_results_to_a_language(command, tmp_path, caplog):
    source, folder = write_csv(tmp_path / "rows.csv", ROWS), tmp_path / "rows.grove"
    with caplog.at_level(logging.WARNING):
        built = command("build", source, "-o", folder, "--pair-column", "pair", "--levels", "6,12")
    assert "Joined" in built.out
    assert not caplog.text
    found = command("search", folder, "horse", "--language", "fr", "--json").out
    assert pl.read_json(found.encode())["documents"][0].struct.field("snippet").str.contains("cheval").all()


def test_a_zero_for_no_translation_is_refused_in_a_small_collection_too():
    with pytest.raises(InputError, match="12 documents in one language have the pair '0'"):
        build([row | {"pair": row["pair"] or 0} for row in translations(60, paired=0.8)])


def test_a_category_is_refused_as_the_pair_of_new_documents(grove, tmp_path):
    grove, new = copy_of(grove, tmp_path), [row | {"pair": "x"} for row in translations(24, seed=1, prefix="new")]
    for action in (grove.place, lambda rows: grove.add(rows, freeze=True)):
        with pytest.raises(InputError, match="24 documents in one language have the pair 'x'"):
            action(new)
    assert len(tg.open(grove.path).documents) == len(ROWS)


def test_a_column_that_points_to_the_original_is_told_apart_from_too_few_pairs(caplog):
    build([row | {"pair": row["id"][:-2] + "en" if row["tongue"] == "fr" else None} for row in ROWS])
    assert "No two documents have the same value in the pair column" in caplog.text
