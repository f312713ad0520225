"""Text for people: tables on standard output, and progress on standard error."""

import logging
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from cavitas.estimate import earned_digits
from cavitas.parallel import progress_listener
from cavitas.text import printable

_BAR_WIDTH = 24
_CLEAR_LINE = "\r\x1b[K"


def table_lines(columns: Mapping[str, Sequence[str]]) -> list[str]:
    """Columns under their headings, aligned to the right."""
    widths = [max(map(len, [heading, *cells])) for heading, cells in columns.items()]
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    return ["  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)) for row in rows]


def plus_minus(value: Any, stderr: float | None) -> str:
    """To the digits earned, with the error if there is one."""
    shown, error = earned_digits(value, stderr)
    return f"{shown} +- {error}" if stderr else shown


def show(lines: Sequence[str]) -> None:
    clear_progress()
    encoding = sys.stdout.encoding or "utf-8"
    print("\n".join(map(printable, lines)).encode(encoding, "backslashreplace").decode(encoding))


def clear_progress() -> None:
    if progress_listener.get():
        print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)


def _draw_progress(activity: str, fraction: float) -> None:
    bar = ("#" * round(fraction * _BAR_WIDTH)).ljust(_BAR_WIDTH, ".")
    print(f"{_CLEAR_LINE}{activity} [{bar}] {fraction:4.0%}\r", end="", file=sys.stderr, flush=True)


class _Notices(logging.Handler):
    """Prints the library's messages above the progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        print(_CLEAR_LINE + record.getMessage(), file=sys.stderr, flush=True)


@contextmanager
def progress_bar() -> Iterator[None]:
    """Shows the library's progress on one line, and its notices, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    log, notices = logging.getLogger("cavitas"), _Notices()
    token, level = progress_listener.set(_draw_progress), log.level
    log.addHandler(notices)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        clear_progress()
        progress_listener.reset(token)
        log.removeHandler(notices)
        log.setLevel(level)
