import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import topicgrove as tg
from tests.articles import articles
from topicgrove.sources.read import read_bytes

ROWS = {row["id"]: row for row in articles()}
WINE = "The vineyard's grapes go into barrels, and the vintage is bottled in the cellar."


def ids(results):
    return [hit.id for hit in results]


def marked(hit):
    return [hit.snippet[start:stop] for start, stop in hit.marks]


def holding(word, **columns):
    return {
        id
        for id, row in ROWS.items()
        if re.search(rf"\b{word}\b", f"{row['title']} {row['text']}".lower()) and columns.items() <= row.items()
    }


def test_exactly_the_documents_that_hold_a_word_are_found(grove):
    results = grove.search("trumpet", limit=500)
    assert set(ids(results)) == holding("trumpet")
    assert results.total == len(holding("trumpet"))
    assert [hit.score for hit in results] == sorted((hit.score for hit in results), reverse=True)


@pytest.mark.parametrize(
    ("query", "word"),
    [
        ("quokka", "quokka"),
        ("QUOKKAS", "quokka"),
        ("mouse", "mice"),
        ("zorblat", "zorblats"),
        ("ran", "running"),
        ("1987", "1987"),
    ],
)
def test_any_form_of_a_word_of_one_document_is_found_and_marked(grove, query, word):
    (hit,) = grove.search(query)
    assert (hit.id, marked(hit), hit.page) == ("once", [word], None)
    assert hit.snippet == " ".join(grove.text("once").split())


def test_words_inside_a_phrase_are_found_and_the_phrase_itself_comes_first(grove):
    assert set(ids(grove.search("holes"))) == {"phrase0", "phrase1", "apart"}
    assert ids(grove.search("black holes"))[2] == "apart"


def test_a_word_without_its_accents_finds_both_spellings(grove):
    assert ids(grove.search("cafe")) == ["plain", "accents"]
    assert ids(grove.search("cafe\u0301")) == ["accents"]


def test_a_title_of_function_words_is_found(grove):
    assert ids(grove.search("the who")) == ["band"]


def test_a_tag_is_found(grove):
    assert set(ids(grove.search("Jazz", limit=50))) == {
        id for number, (id, row) in enumerate(ROWS.items()) if row["subject"] == "jazz" and number % 5
    }


def test_the_page_is_that_of_the_place_with_all_the_words(grove):
    (hit,) = grove.search("aardvark pangolin")
    assert (hit.page, marked(hit)) == (3, ["aardvark", "pangolin"])
    assert grove.search("aardvark")[0].page == 1


def test_syntax_is_searched_as_words(grove):
    assert ids(grove.search('"a AND (quokka* OR -')) == ["once"]
    assert grove.search('"a AND (').to_json() == {"total": 0, "documents": [], "topics": [], "missing": []}
    assert grove.search("the quokka xyzzy").missing == ("xyzzy",)


@settings(derandomize=True, deadline=None, max_examples=20, database=None)
@given(st.text(st.characters(exclude_categories=())))
def test_any_characters_beside_a_word_leave_it_findable(grove, noise):
    assert "once" in ids(grove.search(f"{noise} quokka", limit=400))


def test_a_stray_use_of_a_word_ranks_below_its_bm25(grove, monkeypatch):
    def score():
        return next(hit.score for hit in grove.search("saxophone", limit=400) if hit.id == "stray")

    with_topics = score()
    monkeypatch.setattr("topicgrove.search.ranking.TOPICAL", 0)
    assert with_topics < 0.9 * score()


def test_regions_are_the_homes_of_the_answers_and_sum_to_one_in_each_level(grove):
    results = grove.search("soprano aria")
    for level in (1, 2):
        regions = [topic for topic in results.topics if topic.level == level]
        assert sum(topic.share for topic in regions) == pytest.approx(1)
        assert regions[0].id == results[0].path.split("/")[level - 1]


def test_pages_follow_one_another_without_overlap(grove):
    query = "research player recipe concert"
    whole = ids(grove.search(query, limit=400))
    assert len(whole) > 250
    assert [id for offset in range(0, 400, 70) for id in ids(grove.search(query, limit=70, offset=offset))] == whole


def test_filters_narrow_together(grove):
    found = grove.search("concert", limit=400, where={"subject": "Jazz", "year": 2020})
    assert set(ids(found)) == holding("concert", subject="jazz", year=2020) != set()
    topic = found[0].path.split("/")[-1]
    inside = grove.search("concert", limit=400, topic=topic)
    assert ids(inside) == [hit.id for hit in grove.search("concert", limit=400) if hit.path.endswith(f"/{topic}")]
    assert ids(grove.search("concert", source=grove.document("band").source)) == ["band"]
    assert {ROWS[id]["subject"] for id in ids(grove.search("concert", where={"tags": "opera"}))} == {"opera"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"topic": "t999"}, "no topic"),
        ({"source": "elsewhere"}, "The sources are"),
        ({"language": "fr"}, "The languages are: en"),
        ({"where": {"dsek": "food"}}, "Did you mean 'desk'"),
        ({"desk": "food"}, "give where="),
        ({"where": "desk=food"}, "a value for each column"),
        ({"where": {"desk": ["food", "music"]}}, "a value for each column"),
        ({"limit": -1}, "negative"),
        ({"limit": None}, "whole numbers"),
        ({"where": {1: 2}}, "no column"),
    ],
)
def test_a_mistaken_filter_is_refused_with_the_remedy(grove, options, message):
    with pytest.raises(tg.InputError, match=message):
        grove.search("oven", **options)


def test_an_overlong_query_is_sent_to_search_by_document(grove):
    with pytest.raises(tg.InputError, match="Search by document"):
        grove.search("oven " * 3000)


def test_a_text_a_file_and_an_upload_find_the_same_documents(grove, tmp_path):
    (tmp_path / "wine.html").write_text(f"<html><body><p>{WINE}</p></body></html>")
    found = grove.search_like(WINE)
    assert {ROWS[id]["subject"] for id in ids(found)} == {"wine"}
    assert all(hit.marks for hit in found)
    assert grove.search_like(tmp_path / "wine.html") == found
    assert grove.search_like(read_bytes("wine.txt", WINE.encode())) == found


def test_a_string_is_never_opened_as_a_file(grove, tmp_path):
    (tmp_path / "wine.txt").write_text(WINE)
    with pytest.raises(tg.InputError, match="Path"):
        grove.search_like(str(tmp_path / "wine.txt"))


def test_a_text_without_known_words_finds_nothing(grove):
    assert grove.search_like("xyzzy of the").total == grove.related("empty").total == 0


def test_a_stored_text_is_most_like_itself(grove):
    row = ROWS["a017"]
    assert ids(grove.search_like(f"{row['title']}\n{row['text']}"))[0] == "a017"


def test_related_documents_are_others_on_the_same_subject(grove):
    for id in ("a001", "a004", "a007", "a010"):
        found = ids(grove.related(id))
        assert id not in found
        assert [ROWS[other]["subject"] for other in found if other in ROWS][:8] == [ROWS[id]["subject"]] * 8


def test_an_id_of_two_sources_needs_its_source(grove):
    with pytest.raises(tg.InputError, match="several sources"):
        grove.related("a000")
    assert ROWS[grove.related("a000", grove.document("band").source)[0].id]["subject"] == "sailing"


def test_browsing_lists_a_topics_documents_with_the_telling_ones_first(grove):
    topic = grove.tree.level(1)[0]
    found = grove.browse(topic.id, limit=1000)
    assert found.total == len(found) == topic.documents
    assert {hit.path.split("/")[0] for hit in found} == {topic.id}
    assert ids(found)[: len(topic.telling)] == grove.documents["id"].gather(topic.telling).to_list()


def test_results_keep_users_text_as_text(grove):
    results = grove.search("wombat")
    assert marked(results[0]) == ["wombat"]
    assert json.loads(json.dumps(results.to_json())) == results.to_json()
    assert results.to_frame()["title"].to_list() == ["<b>x</b> =1+1"]
    page = results._repr_html_()
    assert "<script>" not in page
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert "<mark>wombat</mark>" in page


def test_many_threads_on_a_fresh_grove_get_the_answers_of_one(grove):
    def ask(own, n):
        id = f"a{n + 1:03}"
        return (
            own.search(f"{ROWS[id]['title']} quokkas", where={"year": "2016.."}),
            own.related(id),
            own.search_like(ROWS[id]["text"]),
            own.document(id),
            own.colouring(id),
            tg.trends(own, "desk"),
        )

    fresh = tg.open(grove.path)
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(lambda n: ask(fresh, n), range(16))) == [ask(grove, n) for n in range(16)]


def test_a_split_document_is_found_once_by_its_best_page():
    rows = list(ROWS.values())
    books = [{"id": f"b{n}", "text": "\f".join(row["text"] for row in rows[n * 12 : n * 12 + 12])} for n in range(10)]
    grove = tg.build(books, split="page", levels=4)
    found = grove.search("vineyard grape cellar")
    assert sorted(ids(found)) == sorted(book["id"] for book in books)
    assert {hit.page for hit in found} == {8}
    assert "b0" not in ids(grove.related("b0"))
    text = grove.text("b0")
    assert {"vineyard", "galaxy"} & {text[start:stop] for start, stop, _ in grove.colouring("b0")}


def test_a_query_is_read_in_every_language_and_results_can_be_kept_to_one():
    french = "Le chat de la maison dort dans le jardin avec les {} et il ne veut pas que nous soyons là."
    words = ["chevaux", "oiseaux", "fleurs", "enfants"]
    rows = [{"id": f"f{n}", "text": french.format(words[n % 4])} for n in range(40)]
    rows += [{"id": id, "text": row["text"]} for id, row in list(ROWS.items())[:60]]
    rows += [{"id": "talk", "text": "We had a chat with the coach about the match and the season."}]
    rows[7] |= {"title": "Le jardin, the best of all"}
    grove = tg.build([{"title": ""} | row for row in rows], levels=3, strip_boilerplate=False)
    assert grove.search("chat").total == 41
    assert grove.search("jardin")[1].score < 0.8 * grove.search("jardin")[0].score
    assert ids(grove.search("chat", language="English")) == ["talk"]
    assert {word for hit in grove.search("cheval", language="fr") for word in marked(hit)} == {"chevaux"}
    assert tg.trends(grove, "language").documents == [61, 40]


def test_browsing_a_split_grove_lists_as_many_documents_as_the_topic_has():
    rows = list(ROWS.values())
    books = [{"id": f"b{n}", "text": "\f".join(rows[n + step]["text"] for step in (0, 12, 25))} for n in range(90)]
    grove = tg.build(books, split="page", levels=4)
    for topic in grove.tree:
        assert sorted(ids(grove.browse(topic.id, 90))) == sorted(grove.documents.filter(path=topic.id)["id"])
