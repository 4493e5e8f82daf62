"""Making sure that what was written is on the disk."""

import os
from pathlib import Path

from topicgrove.shards.folder import files_under
from topicgrove.store.checksums import checksums


def sealed(segment: Path) -> dict[str, list[int]]:
    """Sync a segment, and return the size and checksums of each file."""
    files = {}
    for name in files_under(segment):
        with (segment / name).open("rb") as file:
            size = (segment / name).stat().st_size
            files[name] = [size, *checksums(file, size)]
    for path in (*segment.rglob("*"), segment):
        sync(path)
    return files


def sync(path: Path) -> None:
    if path.is_dir() and os.name == "nt":
        return  # Windows cannot open a folder, and journals its entries by itself
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
