"""The edits that the page can ask for. The whole request is checked before the grove is touched."""

from collections.abc import Callable
from typing import Any

from topicgrove.errors import InputError
from topicgrove.grove.grove import Grove
from topicgrove.tree.edits import Edit
from topicgrove.web.query import Query

# The arguments of each method of `grove.edit`.
_ARGUMENTS: dict[str, Callable[[Query], tuple[Any, ...]]] = {
    "rename": lambda query: (query.text("topic"), query.text("name")),
    "merge": lambda query: (query.text("topic"), *query.each("other")),
    "split": lambda query: (query.text("topic"), query.number("parts", 2)),
    "move": lambda query: (query.text("topic"), query.optional("parent")),
    "hide": lambda query: (query.text("topic"),),
    "refile": lambda query: (query.text("id"), query.text("topic"), query.optional("source")),
    "undo": lambda _: (),
}


def edit_asked(query: Query) -> Callable[[Grove], Edit]:
    action = query.text("action")
    if action not in _ARGUMENTS:
        raise InputError(f"There is no edit {action[:40]!r}. Choose one of: {', '.join(_ARGUMENTS)}.")
    arguments = _ARGUMENTS[action](query)
    query.check_all_known()

    def make(grove: Grove) -> Edit:
        try:
            return getattr(grove.edit, action)(*arguments)
        except OSError as error:
            raise InputError(f"The grove could not be written: {error.strerror or error}.") from None

    return make
