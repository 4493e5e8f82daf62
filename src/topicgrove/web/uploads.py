"""A text or a file that is sent to search by. It is held in memory and never stored."""

from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request

from topicgrove.grove.grove import Grove

UPLOAD_LIMIT = 50_000_000  # bytes; a book as a PDF with pictures is about 20 MB


async def body_of(request: Request) -> bytes:
    too_large = HTTPException(413, f"The upload is over the limit of {UPLOAD_LIMIT / 1e6:g} MB. Send a part of it.")
    if int(request.headers.get("content-length", 0)) > UPLOAD_LIMIT:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > UPLOAD_LIMIT:
            raise too_large
    return bytes(body)


def example_of(name: str | None, body: bytes, grove: Grove) -> Any:
    """The documents of a file, whose name tells its format; without a name it is plain text."""
    from topicgrove.sources.options import ReadOptions
    from topicgrove.sources.read import read_bytes

    options = ReadOptions(format=None if name else "txt", tokenised=grove.settings.reading.tokenised)
    return read_bytes(name or "The text", body, options)
