"""A file's checksums: one for each of its equal blocks, so that reading a little of a large file checks little."""

from typing import BinaryIO

from zlib_ng.zlib_ng import crc32

_SMALLEST_BLOCK = 2**20
_MOST_BLOCKS = 1024  # which keeps the manifest short
_READ = 2**18  # stays in the processor's cache


def block_size(size: int, n_blocks: int) -> int:
    return max(-(-size // n_blocks), 1)


def checksums(file: BinaryIO, size: int) -> list[int]:
    n_blocks = min(max(size // _SMALLEST_BLOCK, 1), _MOST_BLOCKS)
    return [checksum(file, block, block_size(size, n_blocks)) for block in range(n_blocks)]


def checksum(file: BinaryIO, block: int, size: int) -> int:
    """The CRC-32 of that block, among blocks of this size."""
    file.seek(block * size)
    crc = 0
    for done in range(0, size, _READ):
        crc = crc32(file.read(min(_READ, size - done)), crc)
    return crc
