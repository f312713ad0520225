"""Columns of numbers and labels as CSV."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cavitas.text import text_cell


def csv_text(columns: Mapping[str, Any]) -> str:
    text = io.StringIO()
    rows = zip(*map(_cells, columns.values()), strict=True)
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(rows)
    return text.getvalue()


def _cells(column: Any) -> Sequence[Any]:
    """A missing number is left empty."""
    if isinstance(column, np.ndarray):
        is_missing = np.isnan(column) if column.dtype.kind == "f" else False
        return np.where(is_missing, "", column.astype(object)).tolist()
    return [text_cell(cell) if isinstance(cell, str) else cell if cell == cell else "" for cell in column]
