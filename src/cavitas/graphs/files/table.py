"""A text file as rows of fields, each with its line number."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.errors import InputError

# A spreadsheet's #N/A or #REF! is a fault in its row, not a comment.
_COMMENT = re.compile(r'^\s*"?(?:#(?!N/A|[A-Z/0]+[!?])|%|//).*|\s#(?:\s.*)?$')
_SPACED_NUMBERS = re.compile(r"\s*[-+.\deE]+\s+[-+.\deE]+(\s|$)")
_INTEGER = re.compile(r"[-+]?\d{1,100}", re.ASCII)
_DECIMAL = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_SEPARATORS = "\t;|,"
SAMPLE_ROWS = 200


class Row(NamedTuple):
    line: int
    fields: list[str]


def to_number(field: str) -> int | float | None:
    """The value of a field that is a finite number, with a decimal point or a decimal comma."""
    field = field.replace("\N{MINUS SIGN}", "-")
    if _INTEGER.fullmatch(field):
        return int(field)
    if _DECIMAL.fullmatch(field) and math.isfinite(value := float(field.replace(",", "."))):
        return value
    return None


class Table:
    """Blank lines and comments are skipped. The separator is the one that the first rows use."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text
        self.separator = _separator([line for _, line in islice(self._lines(0), SAMPLE_ROWS)])

    def fault(self, line: int | None, message: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {message}" if line else f"{self.name}: {message}")

    def _lines(self, first: int) -> Iterator[tuple[int, str]]:
        for number, match in enumerate(re.finditer(r".*\n?", self.text), 1):
            if number >= first and (line := _COMMENT.sub("", match[0].rstrip("\n"))).strip():
                yield number, line

    def rows(self, first_line: int = 1) -> Iterator[Row]:
        for number, line in self._lines(first_line):
            if '"' not in line:
                fields = line.split(self.separator)
            else:
                spaced = line if self.separator else " ".join(line.split())
                try:
                    fields = next(
                        csv.reader([spaced], delimiter=self.separator or " ", skipinitialspace=True)
                    )
                except csv.Error as error:
                    raise self.fault(number, str(error)) from None
            fields = [field.strip() for field in fields]
            while fields and not fields[-1]:
                fields.pop()
            if fields:
                yield Row(number, fields)

    def row_at(self, first_line: int, index: int) -> Row:
        return next(islice(self.rows(first_line), index, None))

    def plain_columns(self, first_line: int, kinds: Sequence[type]) -> list[NDArray[Any]] | None:
        """All columns at once if every row from here on is plain, finite numbers; otherwise None."""
        try:
            table = np.loadtxt(
                io.StringIO(self.text),
                dtype=[(f"column{index}", kind) for index, kind in enumerate(kinds)],
                delimiter=self.separator,
                skiprows=first_line - 1,
                comments=None,
                ndmin=1,
            )
        except ValueError:
            return None
        columns = [table[f"column{index}"] for index in range(len(kinds))]
        return columns if all(np.isfinite(column).all() for column in columns) else None

    def weights(self, rows: Sequence[Row], column: int) -> NDArray[np.float64]:
        """A column of real numbers."""
        values = [to_number(row.fields[column]) for row in rows]
        if None in values:
            line, fields = rows[values.index(None)]
            raise self.fault(line, f"the weight {fields[column]!r:.40} is not a finite number")
        with_comma = [row for row in rows if "," in row.fields[column]]
        if with_comma and all(_GROUPED.fullmatch(row.fields[column]) for row in with_comma):
            line, fields = with_comma[0]
            raise self.fault(
                line,
                f"the comma in {fields[column]!r} may mark thousands or decimals; use a point or nothing",
            )
        return np.array(values, np.float64)


def _separator(lines: list[str]) -> str | None:
    """None stands for any white space."""
    votes = [
        None
        if _SPACED_NUMBERS.match(line) and "\t\t" not in line
        else next((mark for mark in _SEPARATORS if mark in line), None)
        for line in lines
    ]
    return max(reversed(votes), key=votes.count, default=None)
