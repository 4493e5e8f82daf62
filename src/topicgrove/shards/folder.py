"""A folder of arrays, tables and JSON, with every file held open, so that it stays readable after it is deleted."""

import json
import os
import threading
import weakref
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from numpy.lib import format as npy

if TYPE_CHECKING:
    import polars as pl


def files_under(path: Path) -> list[str]:
    return sorted(file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file())


class Folder:
    """Files are named by their path from the folder, with forward slashes."""

    def __init__(self, path: Path, names: Iterable[str] | None = None) -> None:
        self.path = path
        self._lock = threading.Lock()
        with ExitStack() as stack:
            names = files_under(path) if names is None else names
            self._files: dict[str, BinaryIO] = {name: stack.enter_context((path / name).open("rb")) for name in names}
            weakref.finalize(self, stack.pop_all().close)

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def size(self, name: str) -> int:
        return os.fstat(self._files[name].fileno()).st_size

    @contextmanager
    def reading(self, name: str) -> Iterator[BinaryIO]:
        """The file from its beginning, for one thread at a time."""
        with self._lock:
            file = self._files[name]
            file.seek(0)
            self._check(name, file)
            file.seek(0)
            yield file

    def array(self, name: str) -> np.ndarray:
        """A `.npy` file as a read-only memory map."""
        with self.reading(name) as file:
            npy.read_magic(file)
            shape, fortran, dtype = npy.read_array_header_1_0(file)
            if dtype.hasobject:
                raise ValueError(f"{self.path / name} holds Python objects.")
            return np.asarray(np.memmap(file, dtype, "r", file.tell(), shape, "F" if fortran else "C"))

    def table(self, name: str) -> "pl.DataFrame":
        import polars as pl

        return pl.read_parquet(self.content(name))

    def json(self, name: str) -> Any:
        return json.loads(self.content(name))

    def content(self, name: str) -> bytes:
        with self.reading(name) as file:
            return file.read()

    def _check(self, name: str, file: BinaryIO) -> None:
        """A subclass that knows what the file should hold refuses it here."""
