"""The optional spaCy pipeline. It writes each word's lemma into the text, so that the rest of the way is shared."""

import re
from functools import cache
from typing import Any

from topicgrove.errors import InputError, missing_extra
from topicgrove.text.language import LEMMA_MARK

# spaCy's memory grows with a text's length, so a book goes through in pieces that end at a space.
_PIECE = re.compile(r".{1,50000}(?:\s|\Z)|.{1,50000}", re.DOTALL)
# A token that is only part of a word or an address (do|n't, C|++) is left for the splitter.
_JOINED_BEFORE = re.compile(r"(?:\w|\w[./@&]|\b\w\w?-)\Z")
_JOINED_AFTER = re.compile(r"[\w+#]|['’](?!s\b)\w|[.@&]\w|-\d|:/")


@cache
def pipeline(name: str) -> Any:
    try:
        import spacy
    except ImportError:
        raise missing_extra("--spacy", "spacy") from None
    try:
        return spacy.load(name, exclude=["parser", "ner"])
    except OSError:
        raise InputError(f"No spaCy pipeline '{name}' is installed. Try: python -m spacy download {name}") from None


def check_pipeline(name: str, parts_of_speech: tuple[str, ...]) -> str:
    """The pipeline's language, once it is known to be of use."""
    nlp = pipeline(name)
    from spacy.parts_of_speech import IDS

    if not nlp("word")[0].pos_:
        raise InputError(f"The spaCy pipeline '{name}' gives no parts of speech. Name one such as en_core_web_sm.")
    if unknown := [part for part in parts_of_speech if part.upper() not in IDS]:
        raise InputError(f"'{unknown[0]}' is not a part of speech. Choose from: {', '.join(filter(None, IDS))}.")
    return str(nlp.lang)


def tag(text: str, name: str, parts_of_speech: tuple[str, ...]) -> str:
    """`text` with a mark and a lemma after each word. A word of an unwanted part of speech gets an empty lemma.

    Texts go through one by one: in a batch, rounding would let a text's tags depend on its neighbours.
    """
    wanted = {part.upper() for part in parts_of_speech}
    tagged = []
    for piece in _PIECE.findall(text):
        for token in pipeline(name)(piece):
            start, stop = token.idx, token.idx + len(token)
            tagged.append(token.text)
            joined = _JOINED_BEFORE.search(piece, max(0, start - 4), start) or _JOINED_AFTER.match(piece, stop)
            if token.is_alpha and len(token) > 2 and not joined:
                lemma = token.lemma_ if token.lemma_.isalpha() else token.text
                tagged.append(LEMMA_MARK + (lemma if token.pos_ in wanted else ""))
            tagged.append(token.whitespace_)
    return "".join(tagged)
