import pytest
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from tests.corpus.samples import bags, prose, queried
from topicgrove.errors import InputError
from topicgrove.text.language import known_languages


def test_every_language_of_the_lemmatiser_has_function_words():
    assert all(len(known_languages()[code].function_words) > 40 for code in SUPPORTED_LANGUAGES)


@pytest.mark.parametrize(
    ("code", "text", "term"),
    [
        ("es", "Los perros de la ciudad no están en el parque, pero el perro del niño sí.", "perro"),
        ("it", "I gatti della città non sono nel parco, ma il gatto che dorme è qui.", "gatto"),
        ("uk", "Ці книги були у школі, але він не знає, що це за книга і де вона.", "книга"),
        ("ja", "研究者は銀河を観測しました。その銀河には星があります。", "銀河"),
        ("zh", "我们在银河的中心发现了黑洞，但是这个黑洞不是很大。", "黑洞"),
        ("und", "தமிழ் மொழி மிகவும் பழமையான மொழி ஆகும்", "மொழி"),
    ],
)
def test_other_languages_are_detected_and_counted(counted, code, text, term):
    corpus = counted([text])
    assert corpus.languages.tolist() == [code]
    assert bags(corpus)[0][term] == 2


def test_each_document_gets_its_language_and_the_collections_words_place_short_ones(counted):
    corpus = counted([*prose(30), *prose(20, "fr"), *prose(10, "ru"), "fromage", "музыка", "comet", "xyzzy", ""])
    assert corpus.languages.tolist() == ["en"] * 30 + ["fr"] * 20 + ["ru"] * 10 + ["fr", "ru", "en", "en", "en"]


def test_titles_with_one_function_word_each_show_their_languages(counted):
    english = ["The broken car", "A bright comet", "Violins of Italy", "Car insurance", "Car dealers", "Car engines"]
    russian = ["Книги в школе", "Поезд на остров", "Музыка и погода", "Старый завод"]
    assert counted(english + russian).languages.tolist() == ["en"] * 6 + ["ru"] * 4


def test_a_stray_foreign_document_shares_the_collections_terms(counted):
    corpus = counted([*prose(100), "Il est dans une galaxy avec les comet qui sont très nebula."])
    assert corpus.language_codes == ("en",)
    assert {"galaxy", "comet", "nebula"} <= bags(corpus)[-1].keys()
    assert not {"une", "avec", "sont"} & bags(corpus)[-1].keys()


def test_a_name_in_two_languages_is_a_term_of_each(counted):
    corpus = counted([text + " Paris" for text in prose(10) + prose(10, "fr")])
    assert corpus.vocabulary.frame.filter(key="paris")["language"].sort().to_list() == ["en", "fr"]
    assert queried(corpus, "Paris fromage comet", language="French") == {"Paris": 1, "fromage": 1}
    with pytest.raises(InputError, match="languages are"):
        queried(corpus, "Paris", language="de")


def test_keywords_without_function_words_are_recognised_by_the_dictionary(counted):
    assert counted(["bright comets", "frozen planets"]).language_codes == ("en",)
    assert counted(["chevaux sauvages", "étoiles filantes"]).language_codes == ("fr",)


@pytest.mark.parametrize(
    ("given", "code"), [("FR", "fr"), ("fr-CA", "fr"), ("French", "fr"), ("no", "nb"), ("eu", "eu")]
)
def test_a_stated_language_holds_for_every_document(counted, given, code):
    assert counted(prose(2), language=given).languages.tolist() == [code] * 2


def test_a_mistyped_language_is_refused(counted):
    with pytest.raises(InputError, match="'Frnech' is not a language code"):
        counted(prose(2), language="Frnech")
