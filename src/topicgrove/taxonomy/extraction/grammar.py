"""What extraction knows of a language, read from the folder `data`.

Every token gets a class of one letter, so that a noun phrase is a regular expression over a sentence's letters:

    N noun        S plural noun   P name          J adjective    q vague modifier   # number
    V verb        Z verb in -s    E participle    I -ing form    R adverb           G 's
    D determiner  a "a"           O "of"          o "of the"     p preposition      c "and", "or"
    b "be"        m modal         x auxiliary     r pronoun      w other conjunction
    , comma       . full stop     ; other punctuation
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

from topicgrove.taxonomy.extraction.patterns import Patterns

LANGUAGES = ("en", "fr", "ru")
OPEN = "?"  # in a context, any word that no list holds

Rules = tuple[tuple[re.Pattern[str], str], ...]


@dataclass(frozen=True)
class Context:
    """Neighbours that speak for a class. An empty side allows any neighbour."""

    before: str
    after: str
    letter: str
    weight: float


@dataclass(frozen=True, eq=False)
class Grammar:
    code: str
    token: re.Pattern[str]
    abbreviations: frozenset[str]  # a full stop after these ends no sentence
    name_openers: frozenset[str]  # listed words that begin many names
    definite: frozenset[str]  # the definite articles
    listed: dict[str, str]  # words whose class is given
    shapes: Rules  # the likely class of a word, by the first rule that matches "form>lemma"
    adjective_signs: tuple[str, ...]  # a word that the dictionary also has with all these endings is an adjective
    contexts: tuple[Context, ...]
    repairs: Rules  # substitutions in a sentence's letters, for words whose class depends on their neighbours
    phrase: re.Pattern[str]  # a noun phrase; its group `term` leaves out determiners and vague modifiers
    never_last: str  # the classes that cannot end a phrase, even after a repair
    head_first: bool
    declined: bool  # nouns take case endings, so a term is made of dictionary forms
    agreement: tuple[tuple[str, str, str], ...]
    plurals: tuple[tuple[str, str], ...]  # an ending and the singular's
    irregular_plurals: dict[str, str]
    empty: frozenset[str]  # nouns too vague to be a term
    patterns: Patterns

    @cached_property
    def plural_endings(self) -> tuple[str, ...]:
        return tuple(ending for ending, _ in self.plurals)


@cache
def grammar_of(code: str) -> Grammar:
    data = tomllib.loads((files(__package__) / "data" / f"{code}.toml").read_text("utf-8"))

    def words(name: str) -> list[str]:
        return str(data.get(name, "")).split()

    def changes(name: str) -> list[tuple[str, str]]:
        return [word.partition(">")[::2] for word in words(name)]

    def rules(name: str) -> Rules:
        return tuple((re.compile(expression), letter) for expression, letter in data.get(name, ()))

    listed = {word: letter for letter, own in data["classes"].items() for word in own.split()}
    return Grammar(
        code=code,
        token=re.compile(data["token"]),
        abbreviations=frozenset(words("abbreviations")),
        name_openers=frozenset(words("name_openers")),
        definite=frozenset(words("definite")),
        listed={",": ",", ".": ".", "!": ".", "?": ".", "'s": "G", "&": "c"} | listed,
        shapes=rules("shapes"),
        adjective_signs=tuple(words("adjective_signs")),
        contexts=tuple(
            Context(own.get("before", ""), own.get("after", ""), own["class"], own["weight"])
            for own in data.get("contexts", ())
        ),
        repairs=rules("repairs"),
        phrase=re.compile(data["phrase"]),
        never_last=data["never_last"],
        head_first=data["head"] == "first",
        declined=data.get("declined", False),
        agreement=tuple(map(tuple, data.get("agreement", ()))),
        plurals=tuple(changes("plurals")),
        irregular_plurals=dict(changes("irregular_plurals")),
        empty=frozenset(words("empty")),
        patterns=Patterns.of(data["patterns"], data["words"]),
    )
