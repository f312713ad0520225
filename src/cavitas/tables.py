"""Columns of numbers and labels as CSV."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cavitas.text import is_wide, text_cell, wide_text


def csv_text(columns: Mapping[str, Any]) -> str:
    text = io.StringIO()
    rows = zip(*map(_cells, columns.values()), strict=True)
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(rows)
    return text.getvalue()


def _cells(column: Any) -> Sequence[Any]:
    if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
        is_missing = np.isnan(column) if column.dtype.kind == "f" else False
        return np.where(is_missing, "", column.astype(object)).tolist()
    return list(map(_cell, column))


def _cell(value: Any) -> Any:
    """A missing number is left empty."""
    if isinstance(value, str):
        return text_cell(value)
    if is_wide(value):
        return wide_text(value)
    return value if value == value else ""
