"""A file's title: from its properties, which programs often fill in with something else, or from its first page."""

import re
from itertools import dropwhile, takewhile
from pathlib import PurePosixPath
from statistics import median_low
from typing import NamedTuple

_FILLED_IN = re.compile(
    r"microsoft (word|powerpoint) - .*|.*\.(docx?|pdf|dvi|tex|indd|qxd|rtf|odt|txt|pptx?|e?ps)"
    r"|(untitled|unknown|word document|document|powerpoint presentation|slide|sans titre|unbenannt)[ -]?\d*"
    r"|(layout|title) ?\d*|\(anonymous\)|about:blank|(pii|doi): ?\S+|\w+://\S*|[a-z]:\\.*|\W*",
    re.IGNORECASE,
)
_TITLE_SIZE = 1.25  # times that of plain text, at least
_SAME_SIZE = 0.95
_LONGEST_TITLE = 300
_OPENING = 500  # characters, enough for a journal's name or a letterhead above the title


class Type(NamedTuple):
    """A printed line, and the size of its letters."""

    text: str
    size: float


def real_title(title: str, file_name: str) -> str:
    """The title, unless it is a file's name or a placeholder."""
    title = title.strip("\0 \n")
    return "" if _FILLED_IN.fullmatch(title) or title == PurePosixPath(file_name).stem else title


def without_title(text: str, title: str) -> str:
    """A title is counted and shown beside the text, so its own lines at the start go, unless they are all there is."""
    if not 0 < len(title) <= _LONGEST_TITLE:
        return text
    words = r"[ \n]*".join(map(re.escape, title.split()))
    found = re.search(rf"(?:^|(?<=\f)){words}(?:\n+|(?=\f))", text[: _OPENING + len(title)], re.I | re.M)
    return text[: found.start()] + text[found.end() :] if found and text[found.end() :].strip() else text


def largest_type(pages: list[list[Type]], text: str) -> str:
    """The first lines of the first page's largest type, if they stand out and are in the `text`, as no header is."""
    worded = [line for line in pages[0] if re.search(r"[^\W\d]{2}", line.text)]
    if not worded:
        return ""
    plain = median_low(line.size for page in pages for line in page for _ in range(0, len(line.text), 10))
    least = max(_SAME_SIZE * max(line.size for line in worded), _TITLE_SIZE * plain)
    run = list(takewhile(lambda line: line.size > least, dropwhile(lambda line: line.size <= least, worded)))
    title = "".join(line.text + " " * (not line.text.endswith("-")) for line in run).strip()
    # One of several headings of a size, such as "Introduction", is that of a section.
    is_alone = len(run) == sum(line.size > least for page in pages for line in page if len(line.text) > 1)
    return title if run and is_alone and len(title) <= _LONGEST_TITLE and run[0].text[:10] in text else ""
