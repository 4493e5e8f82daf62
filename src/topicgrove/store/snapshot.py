"""One generation of a grove, held open so that later changes cannot take it away."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

from topicgrove.shards.folder import Folder
from topicgrove.store.manifest import SEGMENTS, DamagedGrove, Manifest


def checksum(file: BinaryIO) -> int:
    crc = 0
    while block := file.read(2**20):
        crc = zlib.crc32(block, crc)
    return crc


class Segment(Folder):
    """A folder that never changes. Sizes are checked when it opens, and a file's checksum when it is first used."""

    def __init__(self, path: Path, expected: dict[str, list[int]]) -> None:
        try:
            super().__init__(path, expected)
        except FileNotFoundError as error:
            raise DamagedGrove(Path(error.filename), "the file is missing") from None
        self._unchecked = {name: crc for name, (_, crc) in expected.items()}
        for name, (size, _) in expected.items():
            if self.size(name) != size:
                raise DamagedGrove(path / name, f"the file has {self.size(name):,} bytes instead of {size:,}")

    def _check(self, name: str, file: BinaryIO) -> None:
        if name in self._unchecked:
            if checksum(file) != self._unchecked[name]:
                raise DamagedGrove(self.path / name, "the file's content has changed")
            del self._unchecked[name]


@dataclass(frozen=True)
class Snapshot:
    path: Path
    manifest: Manifest
    segments: dict[str, Segment]

    @classmethod
    def open(cls, path: Path) -> Self:
        manifest = Manifest.read(path)
        names = [name for part in manifest.parts.values() for name in part]
        try:
            return cls(path, manifest, {name: Segment(path / SEGMENTS / name, manifest.files[name]) for name in names})
        except DamagedGrove:
            if Manifest.read(path) == manifest:
                raise
            # A writer swept that generation away between the two reads.
            return cls.open(path)

    def part(self, name: str) -> list[Segment]:
        if not self.manifest.parts.get(name):
            raise DamagedGrove(self.path, f"its {name} part is missing")
        return [self.segments[segment] for segment in self.manifest.parts[name]]
