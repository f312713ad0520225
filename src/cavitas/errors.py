"""The exceptions that Cavitas raises on purpose."""

from typing import Any


class CavitasError(Exception):
    """Base class of every Cavitas error."""


class InputError(CavitasError, ValueError):
    """An argument or a file is malformed, ambiguous or outside its domain."""


class TooLarge(CavitasError):
    """The request is past a stated limit of size; nothing was computed."""


class NotConverged(CavitasError):
    """No trustworthy answer was reached within the effort allowed.

    `partial` holds the last estimate, or None if there was none. It is for diagnosis: its error
    bars need not cover the truth.
    """

    def __init__(self, message: str, partial: Any = None) -> None:
        super().__init__(message)
        self.partial = partial
