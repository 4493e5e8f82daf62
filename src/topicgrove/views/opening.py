"""Every view takes a grove that is open, or its folder."""

from os import PathLike

from topicgrove.errors import InputError
from topicgrove.grove import api
from topicgrove.grove.grove import Grove

GroveOrPath = Grove | str | PathLike[str]


def opened(grove: GroveOrPath) -> Grove:
    if not isinstance(grove, Grove | str | PathLike):
        raise InputError(f"This is a {type(grove).__name__}. Give a grove, or the path of its folder.")
    return grove if isinstance(grove, Grove) else api.open(grove)
