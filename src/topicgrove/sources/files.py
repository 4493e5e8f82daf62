"""A file, wherever its bytes are: on disk, in a zip file or in memory, plain or compressed."""

import io
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xopen import xopen

from topicgrove.errors import InputError
from topicgrove.sources import limits

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

BLOCK = 1 << 18
_MARKED = ("utf-8-sig", "utf-16", "utf-32")


@dataclass(frozen=True)
class Member:
    archive: "ZipFile"
    entry: "ZipInfo"


@dataclass(frozen=True)
class File:
    source: str
    name: str  # its path within the source, with "/" between the parts
    content: Path | bytes | Member
    inside: bool = False  # found in a folder or zip file, rather than named by the user

    @property
    def place(self) -> str:
        """What messages call it."""
        return f"{self.source}/{self.name}" if self.inside else self.source

    @property
    def size(self) -> int:
        if isinstance(self.content, Member):
            return self.content.entry.file_size
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        """Its bytes from the start, decompressed."""
        with ExitStack() as stack:
            with _reading(self.place):
                stream: Any = stack.enter_context(xopen(stack.enter_context(self._stored()), "rb", threads=0))
                packed = self.content.entry.compress_size if isinstance(self.content, Member) else self.size
            yield io.BufferedReader(_Guarded(stream, packed, self.place), BLOCK)

    def head(self, size: int = 4096) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def encoding(self, given: str | None) -> str:
        """Its byte order mark's, or the user's, or else Unicode. A guess at a code page would garble text unseen."""
        found = json.detect_encoding(self.head(4))
        return found if found in _MARKED else given or found

    def opening(self, encoding: str | None) -> str:
        """How its text starts, to tell its format by."""
        return self.head().decode(self.encoding(encoding), "replace").strip()

    def read(self) -> bytes:
        """All its bytes, for formats that cannot be streamed."""
        if self.size <= limits.FILE_SIZE:
            with self.open() as stream:
                blocks = list(islice(iter(lambda: stream.read(BLOCK), b""), limits.FILE_SIZE // BLOCK + 1))
            if sum(map(len, blocks)) <= limits.FILE_SIZE:
                return b"".join(blocks)
        raise InputError(
            f"{self.place}: is over the limit of {limits.FILE_SIZE // limits.MEGABYTE} MB for its format. Split it."
        )

    def lines(self, encoding: str | None) -> Iterator[str]:
        """Its lines, each ending in a line feed whatever the file has."""
        encoding = self.encoding(encoding)
        with self.open() as stream:
            text = io.TextIOWrapper(stream, encoding, "surrogateescape")
            number = 0
            try:
                while line := text.readline(limits.DOCUMENT_SIZE + 1):
                    number += 1
                    if not line.isascii():
                        line.encode()  # fails on a byte that was not decoded, which gives the fault its line
                        line = line.removeprefix("\ufeff")
                    if len(line) > limits.DOCUMENT_SIZE:
                        limits.check_size(len(line), f"{self.place}, line {number}")
                    yield line
            except UnicodeError:
                raise wrong_encoding(f"{self.place}, line {max(number, 1)}", encoding) from None

    def text(self, encoding: str | None) -> str:
        """All of it, as the text of one document."""
        limits.check_size(self.size, self.place)
        lines, size = [], 0
        for line in self.lines(encoding):
            lines.append(line)
            size += len(line)
            limits.check_size(size, self.place)
        return "".join(lines)

    def _stored(self) -> Any:
        """Its bytes as they lie, without a name: xopen would trust a `.gz` on what a browser has already unpacked."""
        if isinstance(self.content, Member):
            if self.content.entry.flag_bits & 1:
                raise InputError(f"{self.place}: is locked with a password. Unpack the zip file and give its folder.")
            raw: Any = self.content.archive.open(self.content.entry)
        else:
            raw = io.BytesIO(self.content) if isinstance(self.content, bytes) else io.FileIO(self.content)
        raw.name = ""
        return io.BufferedReader(raw)


def wrong_encoding(place: str, encoding: str) -> InputError:
    return InputError(
        f"{place}: is not {encoding} text. Save it as UTF-8. If all the files share its encoding, name that with "
        "--encoding, such as cp1252 (Western Windows and Excel) or cp1251 (Cyrillic)."
    )


def well_formed(text: str) -> str:
    """Text without the halves of surrogate pairs that cut-off emoji and odd file names leave, which cannot be saved."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@contextmanager
def _reading(place: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (PermissionError, FileNotFoundError) as error:
        raise InputError(f"{place}: cannot be opened ({error.strerror}). Check that you may read it.") from None
    except Exception as error:  # each decompressor has exceptions of its own
        raise InputError(f"{place}: is damaged or cut short ({error}). Copy or download it again.") from None


class _Guarded(io.RawIOBase):
    """Turns a failure to decompress, or an endless expansion, into a message that names the file."""

    def __init__(self, stream: io.BufferedIOBase, packed: int, place: str) -> None:
        self._stream, self._packed, self._place, self._unpacked = stream, packed, place, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _reading(self._place):
            size = self._stream.readinto(buffer)
        self._unpacked += size
        limits.check_expansion(self._unpacked, self._packed, self._place)
        return size
