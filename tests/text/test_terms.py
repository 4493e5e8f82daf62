import unicodedata

import pytest

from tests.corpus.samples import bags, prose, queried


def test_french_elisions_go_and_both_unicode_forms_are_one_term(counted):
    text = f"Il dit qu'il aime l'école et le chef d’État. Un élève, des {unicodedata.normalize('NFD', 'élèves')}."
    assert bags(counted([text])) == [{"aime": 1, "école": 1, "chef": 1, "État": 1, "élève": 2}]


def test_russian_spellings_and_cases_are_one_term_shown_in_the_nominative(counted):
    text = "Это ёлка, а там елки. Он был в Москве и у Трампа, но Трамп не знал о выборах."
    assert bags(counted([text])) == [{"ёлка": 2, "Москва": 1, "Трамп": 2, "знать": 1, "выборы": 1}]


def test_german_sharp_s_and_capitals_are_one_term(counted):
    text = "Das ist die Straße und das ist die STRASSE mit den Häusern und den Daten."
    assert bags(counted([text])) == [{"Straße": 2, "Haus": 1, "Daten": 1}]


def test_terms_are_shown_as_people_write_them(counted):
    text = "Galaxies are far. In Paris, NASA's species and the media were of the U.S.A. or the USA, and of the U.S.A."
    assert set(bags(counted([text]))[0]) == {"galaxies", "Paris", "NASA", "species", "media", "U.S.A."}


def test_a_name_is_kept_apart_from_the_word_that_it_resembles(counted):
    corpus = counted(["We run Windows, and they run Windows or not Windows, by the window."])
    assert bags(corpus) == [{"run": 2, "Windows": 3, "window": 1}]


def test_titles_in_title_case_are_still_lemmatised(counted):
    rows = bags(counted(["Bright Comets", "Distant Comets", "Frozen Comets", "Another Comet"], phrases=False))
    assert set(rows[0]) & set(rows[3])


def test_contractions_and_other_function_words_leave_nothing(counted):
    assert bags(counted(["I don't, we'll, they’ve, it's, won't; e.g. she would have been there."])) == [{}]


def test_subject_words_survive_the_stop_lists(counted):
    assert set(bags(counted(["We work from home on computer research."]))[0]) == {
        "work",
        "home",
        "computer",
        "research",
    }
    assert "état" in bags(counted(["Il est dans un état de la matière."]))[0]


def test_capitals_make_a_name_of_a_function_word_unless_all_is_shouted(counted):
    assert (
        bags(counted(["The US and the U.S. sent it to us and to them, as it was for all of the rest."]))[0]["US"] == 2
    )
    assert bags(counted(["THEY SENT IT TO US AND TO THE GARDEN."]))[0].keys() == {"SENT", "GARDEN"}


def test_ligatures_soft_hyphens_and_full_width_letters_change_nothing(counted):
    rows = bags(counted(["The ﬁsh and the tele\u00adscope of ＮＡＳＡ.", "The fish and the telescope of NASA."]))
    assert rows == [{"fish": 1, "telescope": 1, "NASA": 1}] * 2


def test_a_query_reaches_a_term_by_a_form_that_the_collection_lacks(counted):
    corpus = counted([*prose(3), "The mouse and the blorg are in Paris."])
    assert queried(corpus, "MICE blorgs paris unheardof") == {"mouse": 1, "blorg": 1, "Paris": 1}


@pytest.mark.parametrize("text", ["n/a", "N/A.", "No comment", "I don’t know", "Ne sais pas", "k.A.", "не знаю"])
def test_a_non_answer_has_no_terms(counted, text):
    assert bags(counted(["work from home", text, "no comment on the salary"]))[1:] == [{}, {"comment": 1, "salary": 1}]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("None at this time, thanks!", set()),
        ("Sorry, I can't think of anything", set()),
        ("Rien pour le moment", set()),
        ("No time", {"time"}),
        ("No parking at the moment", {"parking", "moment"}),
    ],
)
def test_a_non_answer_may_be_padded_but_holds_no_other_word(counted, text, terms):
    assert set(bags(counted(["work from home", text]))[1]) == terms


def test_a_non_answer_on_the_list_to_keep_is_counted(counted):
    assert bags(counted(["deleted", "work from home"], keep=["deleted"]))[0] == {"deleted": 1}
