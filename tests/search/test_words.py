from topicgrove.search.words import Located
from topicgrove.text.forms import MARKS


def test_each_word_is_located_in_code_points_of_its_own_text():
    texts = ["😀 l'école, black-hole", "", "東京大学で勉強する and 𝒳 more"]
    located = Located.of(texts)
    found = [
        [text[slice(*located.spans[token])] for token in range(start, stop) if located.forms[token] >= len(MARKS)]
        for text, start, stop in zip(texts, located.bounds, located.bounds[1:], strict=False)
    ]
    assert found[:2] == [["l'", "école", "black", "hole"], []]
    assert found[2][0] == "東京"
    assert "".join(found[2]) == texts[2].replace(" ", "")
