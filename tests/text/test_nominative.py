import pytest

from topicgrove.text.nominative import in_nominative


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Великой Отечественной войны", "Великая Отечественная война"),
        ("правоохранительных органов", "правоохранительные органы"),
        ("Конгресса США", "Конгресс США"),
        ("Рональда Рейгана", "Рональд Рейган"),
        ("скорой помощи", "скорая помощь"),
        ("лучшему игроку", "лучший игрок"),
        ("прошлом году", "прошлый год"),
        ("Ростове-на-Дону", "Ростов-на-Дону"),
    ],
)
def test_the_head_and_what_agrees_with_it_are_declined(written, shown):
    assert in_nominative(written) == shown


@pytest.mark.parametrize("phrase", ["решение суда", "жены Обамы", "сборной России", "подписал указ", "New York Times"])
def test_a_nominative_a_doubtful_phrase_or_a_foreign_one_stays(phrase):
    assert in_nominative(phrase) == phrase
