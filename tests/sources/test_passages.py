from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from topicgrove.sources.document import Document, Passage
from topicgrove.sources.passages import split

ROCKETS, SHIPS = "Rockets fly. " * 20, "Ships sail. " * 20


def cut(text, by):
    return [(text[part.start : part.stop].strip(), part.page) for part in split(Document("s", "1", text), by)]


def test_pages_keep_their_numbers_past_blank_ones():
    assert cut("one\f \fthree", "page") == [("one", 1), ("three", 3)]


def test_a_heading_joins_what_follows_and_a_last_line_what_precedes():
    text = f"Space\n\n{ROCKETS}\n\nSea\n\n{SHIPS}\n\nThe end"
    assert cut(text, "paragraph") == [(f"Space\n\n{ROCKETS}".strip(), None), (f"Sea\n\n{SHIPS}\n\nThe end", None)]


def test_text_without_blank_lines_is_cut_at_line_ends():
    assert [text for text, _ in cut(f"{ROCKETS * 4}\n" * 3, "paragraph")] == [(ROCKETS * 4).strip()] * 3


def test_counts_that_came_without_text_order_stay_whole():
    assert split(Document("s", "1", "a\fb", terms={"a": 1}), "page") == [Passage(0, 3, None)]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([ROCKETS * 5, SHIPS, "x", "\n", "\n\n", "\f", " "])),
    st.sampled_from(["page", "paragraph", None]),
)
def test_passages_hold_every_word_once(pieces, by):
    text = "".join(pieces)
    passages = split(Document("s", "1", text), by)
    assert passages
    assert all(one.stop <= other.start for one, other in pairwise(passages))
    assert [word for part in passages for word in text[part.start : part.stop].split()] == text.split()
