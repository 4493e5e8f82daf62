"""The manifest: the one file that says which segments make up a grove."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from topicgrove.errors import InputError

FILE = "manifest.json"
SEGMENTS = "segments"
FORMAT = "topicgrove"
VERSION = 1


class DamagedGrove(InputError):
    def __init__(self, path: Path, fault: str) -> None:
        super().__init__(f"{path}: {fault}, so the grove is damaged. Restore it from a copy, or build it again.")


@dataclass(frozen=True)
class Manifest:
    generation: int
    parts: dict[str, list[str]]  # the segments of each part, oldest first
    files: dict[str, dict[str, list[int]]]  # for each segment and file in it: its size, then its checksums

    @classmethod
    def read(cls, grove: Path) -> Self:
        saved = _header(grove)
        if saved["version"] != VERSION:
            raise InputError(
                f"{grove}: its format is version {saved['version']}, and this topicgrove reads version {VERSION}. "
                "It was saved by a newer release: upgrade topicgrove."
            )
        try:
            manifest = cls(int(saved["generation"]), saved["parts"], saved["files"])
            names = [
                f"{segment}/{name}"
                for part in manifest.parts.values()
                for segment in part
                for name in manifest.files[segment]
            ]
        except (KeyError, TypeError, ValueError, AttributeError):
            raise DamagedGrove(grove / FILE, "entries are missing") from None
        if any(Path(name).anchor or ".." in Path(name).parts for name in names):
            raise DamagedGrove(grove / FILE, "it names files outside the grove")
        return manifest

    def text(self) -> str:
        return json.dumps({"format": FORMAT, "version": VERSION, **asdict(self)}, indent=1)


def is_grove(folder: Path) -> bool:
    """Whether the folder is a grove of any version."""
    try:
        return bool(_header(folder))
    except InputError:
        return False


def _header(grove: Path) -> dict:
    if not grove.exists():
        raise InputError(f"{grove}: there is no such grove. Check the path, or make one with `topicgrove build`.")
    not_a_grove = InputError(f"{grove}: this is not a grove. Give the folder that `topicgrove build -o` made.")
    if not (grove / FILE).is_file():
        raise DamagedGrove(grove / FILE, "the file is missing") if (grove / SEGMENTS).is_dir() else not_a_grove
    try:
        saved = json.loads((grove / FILE).read_bytes())
    except ValueError:
        raise DamagedGrove(grove / FILE, "the file is not valid JSON") from None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT or "version" not in saved:
        raise not_a_grove
    return saved
