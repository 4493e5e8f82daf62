import json

import pytest

import topicgrove as tg
from tests.articles import SUBJECTS, articles

ROWS = articles()


def test_details_agree_with_the_source_and_the_stored_shares(grove):
    row, details = ROWS[7], grove.document("a007").to_json()
    assert json.loads(json.dumps(details)) == details
    assert (details["title"], details["text"], details["tags"]) == (row["title"], row["text"], [row["subject"]])
    assert details["metadata"]["year"] == row["year"]
    stored = grove.shares().drop("id", "source").row(7, named=True)
    assert {topic["id"]: topic["share"] for topic in details["shares"]} == {id: v for id, v in stored.items() if v}
    assert details["path"] == grove.documents["path"][7]


def test_a_tag_that_was_withheld_is_suggested_and_one_that_is_there_is_not(grove):
    untagged = ROWS[5::5]
    right = [grove.document(row["id"]).suggested_tags[:1] == (row["subject"],) for row in untagged]
    assert sum(right) >= 0.9 * len(untagged)
    assert ROWS[7]["subject"] not in grove.document("a007").suggested_tags


def test_without_tags_a_documents_own_topical_words_are_suggested(articles_grove):
    suggested = articles_grove.document("a007").suggested_tags
    assert suggested
    assert all(term.lower() in f"{ROWS[7]['title']} {ROWS[7]['text']}".lower() for term in suggested)


def test_a_document_without_words_has_a_page_too(grove):
    details = grove.document("empty")
    assert (details.path, details.shares, details.suggested_tags, grove.colouring("empty")) == ("", (), (), [])


@pytest.mark.parametrize("level", [1, 2])
def test_words_of_two_subjects_get_the_colours_of_their_topics(grove, level):
    def home(word):
        return grove.search(word, where={"year": ".."})[0].path.split("/")[level - 1]

    text = grove.text("stray")
    colours = {text[start:stop]: topic for start, stop, topic in grove.colouring("stray", level=level)}
    assert colours.pop("saxophone") == home("bebop")
    assert set(colours.values()) == {home("regatta")}
    assert set(colours) <= set(SUBJECTS["sport"]["sailing"].split())


def test_a_level_that_the_grove_lacks_is_refused(grove):
    with pytest.raises(tg.InputError, match="levels 1 to 2"):
        grove.colouring("stray", level=3)
