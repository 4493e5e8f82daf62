"""Which terms a model sees."""

from dataclasses import dataclass, field

from topicgrove.errors import InputError


@dataclass(frozen=True)
class Pruning:
    """Each limit holds within a language. Left at None, it follows the collection's size."""

    min_documents: int | None = field(
        default=None, metadata={"help": "drop terms found in fewer documents (default: by the collection's size)"}
    )
    max_share: float | None = field(
        default=None, metadata={"help": "drop terms found in a larger share of the documents, such as 0.5"}
    )
    max_terms: int | None = field(
        default=None, metadata={"help": "keep at most this many terms a language, the most widespread first"}
    )
    drop_filler: bool = field(
        default=True, metadata={"help": "drop frequent words that say nothing about a document's subject"}
    )

    def __post_init__(self) -> None:
        for flag, value in (("--min-documents", self.min_documents), ("--max-terms", self.max_terms)):
            if value is not None and not value >= 1:
                raise InputError(f"{flag} is {value}. Give a whole number of 1 or more.")
        if self.max_share is not None and not 0 < self.max_share <= 1:
            raise InputError(f"--max-share is {self.max_share}. Give a share above 0 and at most 1, such as 0.5.")
