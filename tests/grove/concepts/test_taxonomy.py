import shutil

import numpy as np
import pytest

import topicgrove as tg
from tests.taxonomy.prose import SECRET, documents, taxonomy  # noqa: F401
from topicgrove.grove.concepts.forgetting import taxonomy_without


@pytest.fixture
def copy(taxonomy, tmp_path):  # noqa: F811
    return tg.open(shutil.copytree(taxonomy.grove.path, tmp_path / "copy.grove"), threads=2)


def test_a_pair_keeps_its_count_patterns_and_sentences(copy):
    (pair,) = copy.taxonomy.isa("Violins", evidence=9).iter_rows(named=True)
    assert (pair["narrower"], pair["broader"], pair["count"]) == ("violin", "string instrument", 4)
    assert set(pair["patterns"]) == {"Y such as X", "X is a Y"}
    assert len(pair["evidence"]) == 4
    for quote in pair["evidence"]:
        assert "violin" in quote["sentence"] and copy.text(quote["id"]).endswith(quote["sentence"])


def test_kinds_lead_down_from_a_head_through_its_phrases(copy):
    assert set(copy.taxonomy.kinds("instrument")["narrower"]) == {"string instrument", "wind instrument"}
    assert set(copy.taxonomy.kinds("wind_instruments", evidence=0)["narrower"]) == {"oboe", "flute", "bassoon"}
    assert copy.taxonomy.kinds("oboe").is_empty()


def test_a_name_and_a_noun_stay_two_terms_and_both_answer(copy):
    assert set(copy.taxonomy.isa("MERCURY")["narrower", "broader"].rows()) == {
        ("Mercury", "planet"),
        ("mercury", "metal"),
    }


def test_an_unknown_term_gets_suggestions(copy):
    with pytest.raises(tg.InputError, match="It has: violin"):
        copy.taxonomy.isa("violinn")


def test_every_scorer_prefers_the_right_direction(copy):
    right, wrong = copy.taxonomy.score("cellos", "instrument"), copy.taxonomy.score("instrument", "cello")
    assert all(right[name] > wrong[name] for name in ("count", "ppmi", "svd", "combined", "embedding"))


def test_building_again_at_two_threads_changes_nothing_and_keeps_the_other_parts(copy):
    before, homes = copy.taxonomy, copy.documents
    after = copy.build_taxonomy()
    assert after.pairs.equals(before.pairs) and np.array_equal(after.space.points, before.space.points)
    assert tg.open(copy.path).documents.equals(homes)


def test_no_sentence_is_stored(copy):
    for table in (copy.taxonomy.matches, copy.taxonomy.pairs):
        assert "costly" not in str(table.rows())
    assert copy.taxonomy.isa("zanthium")["evidence"][0][0]["sentence"] == SECRET


def test_without_a_document_its_terms_are_gone_and_later_rows_move_up(copy):
    old, kept = copy.taxonomy, np.arange(copy.summary.documents) > 0
    with copy.changing() as draft:
        draft.put(taxonomy=taxonomy_without(draft, draft.grove, kept))
    left = copy.taxonomy.matches
    assert not copy.taxonomy.find("zanthium") and "zanthium" not in str(left.rows())
    assert (left["document"] + 1).equals(old.matches.filter(old.matches["document"] > 0)["document"])


def test_a_removal_leaves_the_other_terms_at_their_points(copy):
    before = copy.taxonomy.space
    copy.remove(documents()[0]["id"])
    after = copy.taxonomy.space
    assert set(before.terms) - set(after.terms) >= {"zanthium", "mercury", "metal"}
    assert len(after.terms) > 10 and all(np.array_equal(after[term], before[term]) for term in after.terms)


def test_a_term_that_a_removal_brings_out_is_embedded_among_the_old_points(copy):
    copy.add([{"id": gem, "text": f"The planet has precious stones such as {gem}s."} for gem in ("opal", "garnet")])
    before = copy.build_taxonomy(min_confidence=0.86).space  # which leaves out heads of phrases
    assert "stone" not in before.terms
    copy.remove("garnet")
    after = copy.taxonomy.space
    assert copy.taxonomy.isa("opal")["broader"].to_list() == ["stone"]
    assert np.array_equal(after["opal"], before["opal"]) and after.nearest("opal", 1)["term"][0] == "stone"


def test_views_take_the_groves_folder_for_its_taxonomy(copy, tmp_path):
    assert "zanthium,metal" in tg.export_taxonomy(copy.path, tmp_path / "pairs.csv").read_text()


def test_added_documents_are_said_to_be_missing_until_it_is_built_again(copy, caplog):
    copy.add([{"id": "new", "text": "The orchestra has brass instruments such as tubas."}])
    copy.remove(documents()[-1]["id"])
    assert "lacks" not in caplog.text
    assert not copy.taxonomy.find("tuba") and "lacks 1 added" in caplog.text
    assert copy.build_taxonomy().isa("tuba")["broader"].to_list() == ["instrument"]


def test_a_column_called_language_is_not_taken_for_the_detected_one(copy):
    copy.add([{"text": "The orchestra has brass instruments such as tubas.", "language": "English"}])
    assert copy.build_taxonomy().find("tuba") == ["tuba"]


def test_clusters_cover_every_term_and_match_the_topic_that_their_evidence_lives_in(copy):
    topics = copy.taxonomy.topics(depth=2)
    assert (
        topics.clusters.select("level", "size").group_by("level").sum()["size"].to_list()
        == [len(copy.taxonomy.space.terms)] * 2
    )
    music = next(
        own for own in topics.clusters.iter_rows(named=True) if "violin" in own["terms"] or own["name"] == "instrument"
    )
    assert "violin" in copy.tree[music["topic"]].top_words(30)


@pytest.mark.parametrize(
    ("language", "message"), [("en", "no sentence says clearly"), ("de", "no document is in a language")]
)
def test_a_grove_that_gives_no_pairs_says_why_and_stays_without_a_taxonomy(language, message):
    grove = tg.build(documents()[24:], levels=3, language=language, threads=1)
    with pytest.raises(tg.InputError, match=message):
        grove.build_taxonomy()
    with pytest.raises(tg.InputError, match="no taxonomy yet"):
        grove.taxonomy  # noqa: B018
