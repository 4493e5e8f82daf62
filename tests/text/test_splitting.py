import base64
import binascii
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topicgrove.text.tokens import tokenise


def tokens(text):
    batch = tokenise(["", text])
    return batch.spellings().gather(batch.tokens.forms[batch.tokens.bounds[1] :]).to_list()


def words(text):
    return [token for token in tokens(text) if token not in ("", "-")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3D, C++, C# X11 and CO₂.", "3D C++ C# X11 and CO₂"),
        ("l'école d’État qu'il aujourd'hui dell'arte", "l' école d’ État qu' il aujourd'hui dell' arte"),
        ("O'Brien don't 'quote' Bill's", "O'Brien don't quote Bill's"),
        ("e-mail COVID-19 well-known 42-летний 1914-1918", "e-mail COVID-19 well known 42-летний 1914 1918"),
        ("The U.S.A. and AT&T.Next", "The U.S.A and AT&T Next"),
        ("हिन्दी भाषा, தமிழ் மொழி", "हिन्दी भाषा தமிழ் மொழி"),
        ("snake_case and/or a+b 🙂ok", "snake case and or a b ok"),
        ("lone \ud800 surrogate\x00nul", "lone surrogate nul"),
    ],
)
def test_words_keep_the_signs_that_belong_to_them(text, expected):
    assert words(text) == expected.split()


@pytest.mark.parametrize(
    "noise",
    [
        "https://example.org/wiki/Black_hole?x=1",
        "(www.example.fr)",
        "<jane.doe@example.org>",
        "ftp.cs.example.edu",
        "&nbsp; <br/> </p> <br /> \\frac",
        base64.b64encode(random.Random(0).randbytes(57)).decode(),
        random.Random(0).randbytes(20).hex(),
        binascii.b2a_uu(random.Random(0).randbytes(45), backtick=True).decode(),
        "z" * 500,
    ],
)
def test_addresses_markup_and_encoded_data_give_no_words(noise):
    assert words(f"before {noise} after") == ["before", "after"]


def test_long_lists_and_dotted_names_are_not_taken_for_noise():
    assert words("red,green,blue,cyan,pink,black,white,grey scipy.sparse.linalg")[::5] == ["red", "black", "linalg"]


def test_a_wrapped_line_runs_on_and_a_short_one_ends():
    assert tokens("word " * 12 + "Hong\nKong")[-2:] == ["Hong", "Kong"]
    assert tokens("Heading\nBody")[-3:] == ["Heading", "", "Body"]


@pytest.mark.parametrize(
    ("text", "some"),
    [
        ("東京大学の研究者はブラックホールを観測しました。", {"東京", "ブラックホール", "観測"}),
        ("𠮷北京大学的研究人员用GPS观测到了黑洞。", {"北京", "GPS", "黑洞"}),
        ("นักวิจัยค้นพบหลุมดำในกาแล็กซี", {"วิจัย", "กาแล็กซี"}),
    ],
)
def test_scripts_without_spaces_give_real_words(text, some):
    assert some <= set(words(text))


@settings(derandomize=True, deadline=None)
@given(st.text("abÉяλ09 \n,;!()", max_size=23))
def test_plain_text_splits_as_a_regular_expression_does(text):
    assert words(text) == re.findall(r"\w+", text)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("lqwuA1 \n'-.@:/+#&<\\黑洞\u0301", max_size=12), min_size=2, max_size=2))
def test_a_text_splits_the_same_whatever_stands_beside_it(texts):
    batch = tokenise([texts[0], texts[1], texts[0], ""])
    start, stop = batch.tokens.bounds[1:3]
    assert batch.spellings().gather(batch.tokens.forms[start:stop]).to_list() == tokens(texts[1])
