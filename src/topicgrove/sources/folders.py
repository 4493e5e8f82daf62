"""The files in a folder or zip file, in an order that is the same on every system."""

import io
import os
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from topicgrove.errors import InputError
from topicgrove.sources import limits
from topicgrove.sources.document import Unreadable
from topicgrove.sources.files import File, Member, well_formed
from topicgrove.sources.formats.language_links import lies_beside_its_dump

_LITTER = {
    *("thumbs.db", "desktop.ini", "__macosx", "__pycache__", "$recycle.bin", "system volume information", "icon\r"),
    *("_success", "_metadata", "_common_metadata"),  # beside the parts of a table that Spark or Dask wrote
}


@dataclass
class Unpacking:
    """What an archive and the archives within it have come to, so that they share one limit."""

    packed: int
    unpacked: int = 0


def unreadable(file: File, error: InputError) -> Unreadable:
    """The report of a file, from the message that would have stopped the build had it been the only one."""
    return Unreadable(file.source, file.name, str(error).removeprefix(file.place).lstrip(":, "))


def walk(source: str, root: Path) -> Iterator[File | Unreadable]:
    """Every file under a folder. Links are followed, but no folder is entered twice."""
    entered = {root.resolve()}
    waiting = [root]
    while waiting:
        path = waiting.pop()
        name = _tidy(path.relative_to(root).as_posix())
        try:
            if path.is_file():
                if not lies_beside_its_dump(path):
                    yield File(source, name, path, inside=True)
            elif not path.is_dir():
                yield Unreadable(source, name, "is a broken link or not an ordinary file. Repair or remove it.")
            elif path is root or path.resolve() not in entered:
                entered.add(path.resolve())
                children = (child for child in os.listdir(path) if not _is_litter(child))  # noqa: PTH208
                waiting += (path / child for child in sorted(children, key=_tidy, reverse=True))
        except OSError as error:
            yield Unreadable(source, name, f"cannot be opened ({error.strerror}). Check that you may read it.")


def members(file: File, unpacking: Unpacking) -> list[File]:
    """Every file in a zip file. Nothing is written to disk, so a member's name can do no harm."""
    import zipfile

    try:
        archive = zipfile.ZipFile(file.content if isinstance(file.content, Path) else io.BytesIO(file.read()))
    except (zipfile.BadZipFile, OSError, NotImplementedError, UnicodeError):
        raise InputError(f"{file.place}: is not a whole zip file. Copy or download it again.") from None
    unpacking.unpacked += sum(entry.file_size for entry in archive.infolist())
    limits.check_expansion(unpacking.unpacked, unpacking.packed, file.place)
    entries = {}
    for entry in archive.infolist():
        parts = [part for part in _member_name(entry.filename, entry.flag_bits).split("/") if part.strip(".")]
        if parts and not entry.is_dir() and not any(map(_is_litter, parts)):
            entries[tuple(parts)] = entry  # of two with one name the later is the newer, as when unpacking
    prefix = f"{file.name}/" if file.inside else ""
    return [
        File(file.source, prefix + "/".join(parts), Member(archive, entries[parts]), inside=True)
        for parts in sorted(entries)
    ]


def _member_name(name: str, flags: int) -> str:
    if not flags & 0x800:  # macOS and Linux write UTF-8 names without setting the flag that says so
        decoded = name.encode("cp437", "replace").decode("utf-8", "replace")
        name = name if "\ufffd" in decoded or "?" in decoded else decoded
    return _tidy(name.replace("\\", "/"))


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", well_formed(name))


def _is_litter(name: str) -> bool:
    """Hidden files, Office's lock files, what operating systems leave about, and groves built in the folder."""
    return name.startswith((".", "~$")) or name.lower() in _LITTER or name.endswith(".grove")


def office_bytes(file: File) -> bytes:
    """An Office file's bytes. It is a zip file too, and so under the same limit of expansion."""
    import zipfile

    data = file.read()
    with suppress(zipfile.BadZipFile, NotImplementedError, UnicodeError), zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_expansion(sum(entry.file_size for entry in archive.infolist()), len(data), file.place)
    return data
