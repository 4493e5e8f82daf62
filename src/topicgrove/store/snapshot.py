"""One generation of a grove, held open so that later changes cannot take it away."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO, Self

from topicgrove.shards.folder import Folder
from topicgrove.store.checksums import block_size, checksum
from topicgrove.store.manifest import SEGMENTS, DamagedGrove, Manifest, is_grove


class Segment(Folder):
    """A folder that never changes. Sizes are checked when it opens, and each block of a file when it is first used."""

    def __init__(self, path: Path, expected: dict[str, list[int]] | None = None) -> None:
        """One that is not committed yet has nothing to be checked against."""
        try:
            super().__init__(path, expected)
        except FileNotFoundError as error:
            raise DamagedGrove(Path(error.filename), "the file is missing") from None
        self._unchecked: dict[str, tuple[int, dict[int, int]]] = {}  # the size of a file's blocks, and their checksums
        for name, (size, *crcs) in (expected or {}).items():
            self._unchecked[name] = block_size(size, len(crcs)), dict(enumerate(crcs))
            if self.size(name) != size:
                raise DamagedGrove(path / name, f"the file has {self.size(name):,} bytes instead of {size:,}")

    def check(self) -> None:
        """Every checksum, now."""
        for name in self:
            with self.reading(name):
                pass

    def _check(self, name: str, file: BinaryIO, start: int, stop: int) -> None:
        size, crcs = self._unchecked.get(name, (0, {}))
        for block in range(start // size, (stop - 1) // size + 1) if crcs else ():
            if block in crcs:
                if checksum(file, block, size) != crcs[block]:
                    raise DamagedGrove(self.path / name, "the file's content has changed")
                del crcs[block]


@dataclass(frozen=True)
class Snapshot:
    path: Path
    manifest: Manifest
    segments: dict[str, Segment]

    @classmethod
    def open(cls, path: Path) -> Self:
        manifest, path = Manifest.read(path), path.absolute()  # the working directory may change later
        names = [name for part in manifest.parts.values() for name in part]
        try:
            return cls(path, manifest, {name: Segment(path / SEGMENTS / name, manifest.files[name]) for name in names})
        except DamagedGrove:
            if Manifest.read(path) == manifest:
                raise
            # A writer swept that generation away between the two reads.
            return cls.open(path)

    def is_current(self, path: Path) -> bool:
        """Whether this is just what the folder holds."""
        return is_grove(path) and Manifest.read(path) == self.manifest and path.samefile(self.path)

    def has(self, name: str) -> bool:
        return name in self.manifest.parts

    def with_parts(self, parts: Mapping[str, Sequence[Path | Segment]]) -> Self:
        """How the grove would be with these parts, of which an empty one is dropped. Nothing is committed."""
        every = {name: self.part(name) for name in self.manifest.parts}
        every |= {name: [Segment(it) if isinstance(it, Path) else it for it in own] for name, own in parts.items()}
        names = {name: [segment.path.name for segment in own] for name, own in every.items() if own}
        segments = {segment.path.name: segment for own in every.values() for segment in own}
        return replace(self, manifest=replace(self.manifest, parts=names), segments=segments)

    def part(self, name: str) -> list[Segment]:
        if not self.manifest.parts.get(name):
            raise DamagedGrove(self.path, f"its {name} part is missing")
        return [self.segments[segment] for segment in self.manifest.parts[name]]
