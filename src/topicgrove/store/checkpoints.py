"""Training states on disk, from which an interrupted build resumes."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from topicgrove.progress import log


@dataclass(frozen=True)
class Checkpoints:
    folder: Path
    fingerprint: str  # of the counts and the model's parameters

    def load(self, name: str) -> dict[str, np.ndarray] | None:
        try:
            with np.load(self._path(name), allow_pickle=False) as saved:
                state = dict(saved)
        except (FileNotFoundError, zipfile.BadZipFile, EOFError):
            return None
        log.info("Resuming %s where it was interrupted.", name)
        return state

    def save(self, name: str, state: dict[str, np.ndarray]) -> None:
        self.folder.mkdir(exist_ok=True)
        for other in self.folder.iterdir():
            if not other.name.startswith(self.fingerprint):
                other.unlink()
        unfinished = self.folder / "unfinished.npz"
        np.savez(unfinished, allow_pickle=False, **state)
        unfinished.replace(self._path(name))

    def _path(self, name: str) -> Path:
        return self.folder / f"{self.fingerprint}-{name}.npz"
