"""The one exception that means "the input is wrong", as opposed to "the program is wrong"."""


class InputError(ValueError):
    """A user's mistake. The message says what is wrong, where, and what to do."""
