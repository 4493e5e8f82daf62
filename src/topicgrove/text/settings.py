"""How text becomes terms. A grove stores these, so that later queries and documents are treated alike."""

from dataclasses import dataclass, field

from topicgrove.errors import InputError


@dataclass(frozen=True)
class TextSettings:
    language: str | None = field(
        default=None, metadata={"help": "the language of every document, such as en or fr (default: detect it)"}
    )
    drop: tuple[str, ...] = field(default=(), metadata={"help": "words and phrases to keep out of topics"})
    keep: tuple[str, ...] = field(default=(), metadata={"help": "words and phrases that are never dropped"})
    phrases: bool = field(default=True, metadata={"help": "find phrases, such as 'Hong Kong', in the collection"})
    strip_boilerplate: bool = field(
        default=True, metadata={"help": "leave out passages that many documents repeat, such as disclaimers"}
    )
    spacy: str | None = field(
        default=None,
        metadata={"help": "a spaCy pipeline, such as en_core_web_sm, for parts of speech and lemmas in context"},
    )
    parts_of_speech: tuple[str, ...] = field(
        default=("NOUN", "PROPN", "ADJ", "VERB"), metadata={"help": "the parts of speech that the spaCy pipeline keeps"}
    )

    def __post_init__(self) -> None:
        for name in ("drop", "keep", "parts_of_speech"):  # JSON gives lists, and a lone string is one entry
            given = getattr(self, name)
            entries = map(str.strip, [given] if isinstance(given, str) else given)
            object.__setattr__(self, name, tuple(filter(None, entries)))
        if both := {entry.casefold() for entry in self.drop} & {entry.casefold() for entry in self.keep}:
            raise InputError(f"'{min(both)}' is listed both to drop and to keep. Take it off one of the lists.")
