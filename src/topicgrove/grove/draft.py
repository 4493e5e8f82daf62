"""A grove in the making. Each step puts new parts in, and the next reads them as from any open grove."""

import json
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

from topicgrove.grove.grove import Grove
from topicgrove.store.change import Change
from topicgrove.store.manifest import Manifest
from topicgrove.store.snapshot import Segment, Snapshot


class Draft:
    def __init__(self, change: Change, threads: int | None, base: Grove | None = None) -> None:
        self.change, self._threads, self._numbers = change, threads, count()
        self.grove = base or Grove(Snapshot(change.grove, Manifest(0, {}, {}), {}), threads)

    def put(self, **parts: Sequence[Path | Segment]) -> None:
        """Give these parts these segments, or none."""
        self.grove = Grove(self.grove.snapshot.with_parts(parts), self._threads, self.grove)

    def note(self, **notes: Any) -> None:
        """Set some of what `Grove.noted` gives. None deletes a note."""
        folder, snapshot = self.change.segment("tree"), self.grove.snapshot
        for earlier in snapshot.part("tree") if snapshot.has("tree") else ():
            for file in earlier:
                if file.removesuffix(".json") not in notes:
                    (folder / file).write_bytes(earlier.content(file))
        for name, value in notes.items():
            if value is not None:
                write_json(folder / f"{name}.json", value)
        self.put(tree=[folder])

    def scratch(self) -> Path:
        return self.change.scratch(str(next(self._numbers)))

    def commit(self) -> Snapshot:
        snapshot = self.grove.snapshot
        dropped: dict[str, list[Segment]] = {name: [] for name in self.change.parts}
        return self.change.commit(dropped | {name: snapshot.part(name) for name in snapshot.manifest.parts})


def write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False), "utf-8")
