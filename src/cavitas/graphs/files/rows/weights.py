"""The weights in a table."""

import re

import numpy as np
from numpy.typing import NDArray

from cavitas.graphs.files.bulk.fields import Fields, Indices
from cavitas.graphs.files.bulk.numerals import reals
from cavitas.graphs.files.rows.table import Table

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class Weights:
    """Collects finite numbers, with a decimal point or a decimal comma."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._parts = [np.empty(0)]
        self._may_have_commas = (b'"' if table.separator == b"," else b",") in table.source.data
        self._first_with: dict[bytes, tuple[int, str]] = {}
        self._commas_fit_thousands = True

    def add(self, fields: Fields, lines: Indices) -> None:
        self._parts.append(values := reals(fields))
        if (faulty := np.flatnonzero(np.isnan(values))).size:
            field = fields.string(faulty[0])
            raise self._table.fault(lines[faulty[0]], f"the weight {field!r:.40} is not a finite number")
        for mark in (b".", b",") if self._may_have_commas else ():
            if (marked := np.flatnonzero(fields.find(mark) < fields.ends)).size:
                self._first_with.setdefault(mark, (lines[marked[0]], fields.string(marked[0])))
                if mark == b"," and self._commas_fit_thousands:
                    self._commas_fit_thousands = all(map(_GROUPED.fullmatch, fields[marked].strings()))

    def values(self) -> NDArray[np.float64]:
        if b"," in self._first_with and self._commas_fit_thousands:
            line, field = self._first_with[b","]
            raise self._table.fault(
                line, f"the comma in {field!r} may mark thousands or decimals; use a point or nothing"
            )
        if len(self._first_with) == 2:
            (_, earlier), (line, field) = sorted(self._first_with.values())
            raise self._table.fault(
                line, f"the weights {earlier!r:.40} and {field!r:.40} mark decimals differently; use points"
            )
        return np.concatenate(self._parts)
