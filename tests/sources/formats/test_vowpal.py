import pytest

from topicgrove.errors import InputError


@pytest.mark.parametrize("line", ["d1 moon:2.5 sun sun |@labels space", "d1 |labels space |text moon:2.5 sun:2"])
def test_other_modalities_reach_the_model_only_when_named(documents, line):
    (found,) = documents("vw.a.txt", line)
    assert (found.id, found.terms, found.tags) == ("d1", {"moon": 2.5, "sun": 2}, ())
    assert found.metadata == {"labels": "space"}
    assert documents("a.vw", line, tags_column="labels")[0].tags == ("space",)


def test_labels_are_not_ids_but_tags_of_examples_are(documents):
    assert [(d.id, d.metadata) for d in documents("a.vw", "1 | a\n1 | b\n")] == [
        ("1", {"label": "1"}),
        ("2", {"label": "1"}),
    ]
    assert [(d.id, d.terms) for d in documents("a.vw", "1 'x |f a\n1 2.0 y|f b\n")] == [
        ("x", {"a": 1}),
        ("y", {"b": 1}),
    ]


def test_a_negative_count_names_its_line(documents):
    with pytest.raises(InputError, match="line 2: 'b:-1'"):
        documents("a.vw", "x a\ny b:-1\n")
