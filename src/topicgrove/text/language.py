"""What is known of each language, read from the folder `data`."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from topicgrove.errors import InputError

UNKNOWN = "und"  # ISO 639's code for an undetermined language
FIRST_CLASS = ("en", "fr", "de", "ru")
LEMMA_MARK = "\ufdd0"  # joins a word to the lemma that a tagger gave it; Unicode reserves it for such inner uses


@dataclass(frozen=True)
class Language:
    code: str
    name: str = ""
    function_words: tuple[str, ...] = ()  # never counted; one that is a lemma stands for all of its forms
    function_pattern: str = ""  # a regular expression for more of them
    links: tuple[str, ...] = ()  # function words that may stand inside a phrase: Bank *of* England
    articles: tuple[str, ...] = ()  # and those that may follow a link: Lord of *the* Rings
    acronyms: tuple[str, ...] = ()  # in capitals these may be names rather than function words: US
    own_lemmas: tuple[str, ...] = ()  # words that the dictionary would merge with a word of another meaning
    endings: tuple[str, ...] = ()  # `ending>replacement`, for words that the dictionary lacks
    loose_ends: str = ""  # a regular expression for what is not a phrase, however often it is written
    non_answers: tuple[str, ...] = ()  # a text of these alone says nothing; with `_` for a space
    declined: bool = True  # nouns and names take case endings, so a term is shown in its dictionary form
    aliases: tuple[str, ...] = ()


@cache
def known_languages() -> dict[str, Language]:
    """By code. The first-class languages come first, and so win ties."""
    found = {}
    for name in (*FIRST_CLASS, "others"):
        for code, entry in tomllib.loads((files(__package__) / "data" / f"{name}.toml").read_text("utf-8")).items():
            lists = {key: tuple(value.split()) for key, value in entry.items() if getattr(Language, key) == ()}
            found[code] = Language(code, **(entry | lists))
    return found


def language_of(given: str) -> Language:
    """The language that `given` names: `fr`, `FR`, `fr-CA` or `French`. Any other ISO code is one without data."""
    code = re.split("[-_]", given.strip().lower())[0]
    for language in known_languages().values():
        if code in (language.code, language.name.lower(), *language.aliases):
            return language
    if not re.fullmatch("[a-z]{2,3}", code):
        raise InputError(f"'{given}' is not a language code. Give --language one such as en, fr, de or ru.")
    return Language(code)
