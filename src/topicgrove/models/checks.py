"""Checks of estimators' parameters, with messages that name the parameter."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

from topicgrove.errors import InputError


def at_least(least: float, **parameters: Any) -> None:
    """Each parameter that is not None must be a finite number from `least` up; a whole one if `least` is an int."""
    kind, words = (Integral, "a whole number") if isinstance(least, int) else (Real, "a number")
    for name, value in parameters.items():
        if value is not None and not (isinstance(value, kind) and least <= float(value) < float("inf")):
            raise InputError(f"{name} must be {words}, {least:g} or more, not {value!r}.")


def one_of(name: str, value: Any, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {name} {value!r}. Choose one of: {', '.join(choices)}.")
