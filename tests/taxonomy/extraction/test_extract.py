import pytest

from topicgrove.shards.workers import Workers
from topicgrove.taxonomy.extraction import extract as extraction
from topicgrove.taxonomy.extraction.extract import Texts, extract
from topicgrove.taxonomy.extraction.grammar import grammar_of


def matches(*texts, language="en", title=None, spacy=None, threads=1):
    return extract(Texts(texts.__getitem__, [title] * len(texts), [language] * len(texts)), Workers(threads), spacy)


def pairs(text, **options):
    return {(row[0][0], row[1][0]) for row in matches(text, **options).iter_rows()}


# In the order of Thielen's list.
ENGLISH = [
    "They keep animals such as dogs.",
    "They keep such animals as dogs.",
    "They keep dogs or any other animals.",
    "The animals include dogs.",
    "They keep animals, especially dogs.",
    "A dog is an animal.",
    "They keep animals like dogs.",
    "Dogs, like other animals, must eat.",
    "The dog is one of the animals.",
    "An example of an animal is the dog.",
    "Dogs are examples of animals.",
    "They keep animals, for example dogs.",
    "They keep animals, mostly dogs.",
    "They keep animals (e.g. dogs).",
    "A dog is a kind of animal.",
    "A dog is a form of animal.",
    "They keep dogs which look like animals.",
    "They keep animals which are similar to dogs.",
    "They keep the animal type dog.",
    "They keep dogs and animal types.",
    "They keep animals, whether dogs.",
    "We compare dogs with animals.",
    "They keep animals, among them dogs.",
    "They keep dogs as animals.",
    "A dog is a sort of animal.",
    "They keep animals which may include dogs.",
]


@pytest.mark.parametrize("sentence", ENGLISH)
def test_each_english_pattern_finds_its_pair(sentence):
    assert pairs(sentence) == {("dog", "animal")}


def test_the_26_sentences_are_found_by_26_patterns():
    assert matches(*ENGLISH)["pattern"].n_unique() == 26


@pytest.mark.parametrize(
    ("language", "sentence", "expected"),
    [
        ("en", "He sells many large string instruments, such as violins and cellos.", "violin cello<string instrument"),
        ("en", "We saw mice, geese, wolves and other wild animals.", "mouse goose wolf<wild animal"),
        ("en", "In cities such as Paris, the traffic is slow.", "Paris<city"),
        ("en", "She likes writers such as Dr. Seuss and J. K. Rowling.", "Dr._Seuss J._K._Rowling<writer"),
        ("en", "They own banks like the Bank of England.", "Bank_of_England<bank"),
        ("en", "He mines metals such\nas iron (which rusts) and “copper”.", "iron copper<metal"),
        ("en", "They mine metals (notably iron).", "iron<metal"),
        ("fr", "Il vend des métaux précieux tels que l’or et l'argent.", "or argent<métal_précieux"),
        ("fr", "Le violon est un instrument de musique.", "violon<instrument de musique"),
        ("fr", "On voit des chats, des chiens et d'autres animaux.", "chat chien<animal"),
        ("ru", "Он был в таких европейских странах, как Франция и Италия.", "Франция Италия<европейская страна"),
        ("ru", "Скрипка — это музыкальный инструмент.", "скрипка<музыкальный инструмент"),
        ("ru", "Там живут волки, медведи и другие звери.", "волк медведь<зверь"),
        ("ru", "Это книги А. С. Пушкина, Льва Толстого и других авторов.", "А._С._Пушкин Лев_Толстой<автор"),
        ("ru", "Он жил в Соединённых Штатах и других странах.", "Соединённые_Штаты<страна"),
        ("ru", "Он писал интернет-провайдерам и другим компаниям.", "интернет-провайдер<компания"),
        ("fr", "Le néon est un élément chimique de numéro atomique 10.", "néon<élément chimique"),
        ("fr", "Le bronze est un troisième alliage.", "bronze<alliage"),
    ],
)
def test_lists_names_and_modifiers_become_terms_in_the_singular(language, sentence, expected):
    narrower, broader = expected.split("<")
    wanted = {(term.replace("_", " "), broader.replace("_", " ")) for term in narrower.split()}
    assert pairs(sentence, language=language) == wanted


@pytest.mark.parametrize(
    "sentence",
    [
        "It is a problem.",
        "The capital of France is a city.",
        "A dog is not a cat.",
        "They like things such as dogs.",
        "He keeps animals. Such as it is, the farm pays.",
        "",
    ],
)
def test_pronouns_negations_and_empty_nouns_give_no_pair(sentence):
    assert pairs(sentence) == set()


def test_a_hypernym_that_may_belong_to_an_earlier_noun_is_doubted():
    found = matches("They built bridges such as Rialto.", "They built bridges over canals such as Rialto.")
    assert found["doubts"].to_list() == [0, 1]


@pytest.mark.parametrize(
    ("language", "sentence", "doubts"),
    [
        ("fr", "Le laiton est un alliage de cuivre et de zinc.", [0, 1]),
        ("ru", "Он говорил с членами семьи и другими гостями.", [1]),
        ("ru", "Он продаёт металлы, включая железо.", [0]),
        ("ru", "Он знает весь город, включая порт.", [2]),
    ],
)
def test_complements_and_singular_hypernyms_of_lists_are_doubted(language, sentence, doubts):
    assert matches(sentence, language=language)["doubts"].to_list() == doubts


def test_an_opening_sentence_defines_the_title_past_asides_and_middle_names():
    text = "Contents\n\nAda Mary King (1815-1852), also called Lovelace, was an English mathematician and writer."
    assert pairs(text, title="Ada King (countess)") == {("Ada King", "English mathematician"), ("Ada King", "writer")}
    assert pairs("The history of France is a long story.", title="France") == set()


def test_a_match_refers_to_its_sentence():
    texts = "Nothing here.", "Élan first.\n\nMetals such as iron rust in St. Louis. The end."
    (row,) = matches(*texts).iter_rows(named=True)
    assert texts[row["document"]][row["start"] : row["stop"]] == "Metals such as iron rust in St. Louis."


def test_the_collection_teaches_that_a_word_is_a_verb():
    sentence = "We know that metals such as iron rust in air."
    taught = "It will rust the pan. They rust quickly. We may rust it."
    assert pairs(sentence) == {("iron rust", "metal")}
    assert pairs(f"{sentence} {taught}") == {("iron", "metal")}


def test_a_text_without_full_stops_is_cut_into_pieces():
    found = matches("dogs, cats, " * 20_050 + "birds and other animals")
    assert 0 < len(found) < 300


def test_batches_and_workers_do_not_change_the_matches(monkeypatch):
    whole = matches(*ENGLISH)
    monkeypatch.setattr(extraction, "_BATCH_CHARACTERS", 300)
    assert matches(*ENGLISH, threads=2).equals(whole)


@pytest.mark.parametrize("language", ["en", "fr", "ru"])
def test_a_language_has_distinct_patterns_for_the_whole_list(language):
    names = [pattern.name for pattern in grammar_of(language).patterns.all]
    assert len(set(names)) == len(names) > 26


def test_spacy_tells_a_verb_from_a_noun_in_context():
    pytest.importorskip("en_core_web_sm")
    sentence = "Tools such as hammers drive nails, and animals such as the dog need water."
    assert pairs(sentence, spacy="en_core_web_sm") == {("hammer", "tool"), ("dog", "animal")}
