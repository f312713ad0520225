"""Text that is taken for nothing else, and numbers that read back unchanged."""

from typing import Any


def printable(text: str) -> str:
    """With control characters escaped, so that a file's name or contents cannot drive the terminal."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def text_cell(text: str) -> str:
    """For CSV. Text that a spreadsheet would take for a formula gets an apostrophe."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) else text


def is_wide(value: Any) -> bool:
    """Whether it is an mpmath number, found without importing mpmath."""
    return hasattr(value, "context")


def wide_text(value: Any, digits: int = 17) -> str:
    """By default with every digit of a double, of which `str` would drop two."""
    return value.context.nstr(value, digits)
