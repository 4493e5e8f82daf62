"""A request's parameters, checked."""

from typing import Any

from starlette.datastructures import QueryParams

from topicgrove.errors import InputError

MOST_RESULTS = 1000
_LARGEST = 10**9
_WHERE = "where."


class Query:
    """It notes which parameters are asked for, so that a mistyped one is refused and does not pass for no filter."""

    def __init__(self, given: QueryParams) -> None:
        self._given = given
        self._known: set[str] = set()

    def each(self, name: str) -> list[str]:
        self._known.add(name)
        return self._given.getlist(name)

    def optional(self, name: str) -> str | None:
        first, *more = self.each(name) or [""]
        if more:
            raise InputError(f"The parameter {name!r} is given twice. Give it one value.")
        return first or None

    def text(self, name: str) -> str:
        if name not in self._given:
            raise InputError(f"The parameter {name!r} is missing. Add {name}=... to the address.")
        return self.optional(name) or ""

    def number(self, name: str, default: int, most: int = _LARGEST) -> int:
        text = self.optional(name) or str(default)
        if not (text.isdecimal() and len(text) <= len(str(most)) and int(text) <= most):
            raise InputError(f"{name}={text[:40]}: give a whole number from 0 to {most:,}.")
        return int(text)

    def search_options(self) -> dict[str, Any]:
        """The page and the filters, as every kind of search takes them."""
        self._known.add(f"{_WHERE}COLUMN")
        return {
            "limit": self.number("limit", 10, MOST_RESULTS),
            "offset": self.number("offset", 0),
            **{name: self.optional(name) for name in ("topic", "source", "language")},
            "where": {name.removeprefix(_WHERE): self.text(name) for name in self._given if name.startswith(_WHERE)},
        }

    def check_all_known(self) -> None:
        for name in self._given.keys() - self._known:
            raise InputError(f"There is no parameter {name!r} here. Known: {', '.join(sorted(self._known)) or 'none'}.")
