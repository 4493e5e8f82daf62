"""Everything about a build that is not the model's."""

from dataclasses import asdict, dataclass, field, fields
from difflib import get_close_matches
from typing import Any, Literal, Self

from topicgrove.corpus.settings import Pruning
from topicgrove.errors import InputError
from topicgrove.sources.options import ReadOptions
from topicgrove.text.settings import TextSettings

GROUPS = {"reading": ReadOptions, "text": TextSettings, "pruning": Pruning}


@dataclass(frozen=True)
class Settings:
    reading: ReadOptions = field(default_factory=ReadOptions)
    text: TextSettings = field(default_factory=TextSettings)
    pruning: Pruning = field(default_factory=Pruning)
    split: Literal["page", "paragraph"] | None = None

    @classmethod
    def of(cls, **options: Any) -> Self:
        """From keywords named as the command's flags are."""
        if "text_column" in options:
            options["text_columns"] = options.pop("text_column")
        names = {group: [own.name for own in fields(kind)] for group, kind in GROUPS.items()}
        known = ["split", *(name for own in names.values() for name in own)]
        for name in options.keys() - known:
            hint = "".join(f" Did you mean {close!r}?" for close in get_close_matches(name, known, 1))
            raise InputError(f"There is no option {name!r}.{hint} A model's own settings go to its estimator.")
        groups = {
            group: kind(**{name: options[name] for name in names[group] if options.get(name) is not None})
            for group, kind in GROUPS.items()
        }
        return cls(**groups, split=options.get("split"))

    def to_json(self) -> dict[str, Any]:
        """Keywords for `of`. The path of a metadata table is left out: it belongs to one machine and one build."""
        options = {name: value for group in GROUPS for name, value in asdict(getattr(self, group)).items()}
        return options | {"metadata": None, "split": self.split}
