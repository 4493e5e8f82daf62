"""A folder of arrays, tables and JSON, with every file held open, so that it stays readable after it is deleted."""

import json
import os
import sys
import threading
import weakref
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

import numpy as np
from numpy.lib import format as npy

if TYPE_CHECKING:
    import polars as pl

# Adding to a grove holds some 500 files and maps, and macOS starts a process with room for 256. It grants this many.
_OPEN_FILES = 10_240
_LONGEST_HEADER = 10_000  # NumPy refuses more


@cache
def _make_room_for_open_files() -> None:
    if sys.platform != "win32":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= now < _OPEN_FILES:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (most if 0 <= most < _OPEN_FILES else _OPEN_FILES, most))


def files_under(path: Path) -> list[str]:
    return sorted(file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file())


class _Header(NamedTuple):
    shape: tuple[int, ...]
    fortran: bool
    dtype: np.dtype
    offset: int


class Folder:
    """Files are named by their path from the folder, with forward slashes."""

    def __init__(self, path: Path, names: Iterable[str] | None = None) -> None:
        _make_room_for_open_files()
        self.path = path
        self._lock = threading.Lock()
        self._headers: dict[str, _Header] = {}
        with ExitStack() as stack:
            names = files_under(path) if names is None else names
            self._files: dict[str, BinaryIO] = {name: stack.enter_context((path / name).open("rb")) for name in names}
            weakref.finalize(self, stack.pop_all().close)

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def size(self, name: str) -> int:
        return os.fstat(self._files[name].fileno()).st_size

    @contextmanager
    def reading(self, name: str, start: int = 0, stop: int | None = None) -> Iterator[BinaryIO]:
        """The file at `start`, for one thread at a time, to be read up to `stop` or else to its end."""
        with self._lock:
            file = self._files[name]
            self._check(name, file, start, self.size(name) if stop is None else stop)
            file.seek(start)
            yield file

    def array(self, name: str) -> np.ndarray:
        """A `.npy` file as a read-only memory map."""
        shape, fortran, dtype, offset = self._header(name)
        with self.reading(name) as file:
            return np.asarray(np.memmap(file, dtype, "r", offset, shape, "F" if fortran else "C"))

    def window(self, name: str, start: int, stop: int) -> np.ndarray:
        """`array(name)[start:stop]` of one axis, as a map of its own, whose pages leave the process when it does."""
        *_, dtype, offset = self._header(name)
        first, last = offset + start * dtype.itemsize, offset + stop * dtype.itemsize
        with self.reading(name, first, last) as file:
            return np.asarray(np.memmap(file, dtype, "r", first, (stop - start,)))

    def spans(self, name: str, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        """A copy of `array(name)[start:stop]` for each pair, end to end. The rest of the file is not touched."""
        parts = [self.read(name, *span) for span in zip(starts.tolist(), stops.tolist(), strict=True)]
        return np.frombuffer(bytearray().join(parts), self._header(name).dtype)

    def read(self, name: str, start: int, stop: int) -> bytes:
        """The bytes of `array(name)[start:stop]` of one axis."""
        *_, dtype, offset = self._header(name)
        first, last = offset + int(start) * dtype.itemsize, offset + int(stop) * dtype.itemsize
        with self.reading(name, first, last) as file:
            return file.read(last - first)

    def _header(self, name: str) -> _Header:
        if name not in self._headers:
            with self.reading(name, 0, min(_LONGEST_HEADER, self.size(name))) as file:
                npy.read_magic(file)
                header = _Header(*npy.read_array_header_1_0(file), file.tell())
            if header.dtype.hasobject:
                raise ValueError(f"{self.path / name} holds Python objects.")
            self._headers[name] = header
        return self._headers[name]

    def table(self, name: str, *columns: str) -> "pl.DataFrame":
        """A Parquet file, of which only the `columns` are decoded if any are named."""
        import polars as pl

        return pl.read_parquet(self.content(name), columns=list(columns) or None)

    def json(self, name: str) -> Any:
        return json.loads(self.content(name))

    def content(self, name: str) -> bytes:
        with self.reading(name) as file:
            return file.read()

    def _check(self, name: str, file: BinaryIO, start: int, stop: int) -> None:
        """A subclass that knows what these bytes should be refuses them here."""
