"""Values as the text of cells, and back, with no loss."""

import itertools
import numbers
import re
import sys
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cavitas.study.series import STANDINGS, Series
from cavitas.text import is_wide, text_cell, wide_text

ROW_COLUMNS = ("quantity", "axis", "at", "value", "stderr", "standing")
_BEYOND_FLOATS = re.compile(r"e[-+]\d{3}")


def cell(value: Any) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, str):
        return text_cell(value)
    if isinstance(value, bool):
        return str(value)
    if isinstance(value, numbers.Integral):
        return format(Decimal(int(value)), "f")  # str refuses more than 4,300 digits
    if is_wide(value):
        return wide_text(value)
    return repr(float(value))


def value_rows(kept: Iterable[Series]) -> list[str]:
    """The cells of ROW_COLUMNS, none of which needs quotes."""
    return [
        f"{series.quantity},{series.axis},{at},{value},{stderr},{series.standing}"
        for series in kept
        for at, value, stderr in zip(*map(_cells, (series.at, series.value, series.stderr)), strict=True)
    ]


def failure_rows() -> list[str]:
    return ["," * (len(ROW_COLUMNS) - 1)]


def _cells(array: NDArray[Any]) -> Iterable[str]:
    if array.dtype.kind in "if":
        return ["" if text == "nan" else text for text in map(repr, array.tolist())]
    return map(cell, array)


def parse_rows(text: str) -> list[Series]:
    """The inverse of `value_rows`, from its lines. It raises ValueError for what that cannot have written."""
    cells, width = text.replace("\n", ",").split(","), len(ROW_COLUMNS)
    quantities, axes, at, value, stderr, standings = (cells[column::width] for column in range(width))
    kept, first = [], 0
    for quantity, rows in itertools.groupby(quantities):
        part = slice(first, first + len(list(rows)))
        if len(cells) % width or standings[first] not in STANDINGS:
            raise ValueError
        arrays = _numbers(at[part]), _numbers(value[part]), _floats(stderr[part])
        kept.append(Series(quantity, axes[first], *arrays, standings[first]))
        first = part.stop
    return kept


def _floats(cells: Sequence[str]) -> NDArray[np.float64]:
    return np.array([float(text or "nan") for text in cells])


def _numbers(cells: Sequence[str]) -> NDArray[Any]:
    """Integers stay integers, however long, and wide numbers stay wide."""
    joined = "".join(cells)
    if all(cells) and joined.replace("-", "").isdecimal():
        if max(map(len, cells)) < 19:
            return np.array(list(map(int, cells)))
        return np.array([int(Decimal(text)) for text in cells], object)
    if not _BEYOND_FLOATS.search(joined):
        return _floats(cells)
    from cavitas.wide import narrowed

    return np.array([narrowed(text) if _needs_wide(text) else float(text or "nan") for text in cells], object)


def _needs_wide(text: str) -> bool:
    return bool(_BEYOND_FLOATS.search(text)) and not 0 < abs(float(text)) <= sys.float_info.max
