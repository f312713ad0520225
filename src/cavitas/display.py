"""Results as HTML tables, for notebooks."""

import numbers
from collections.abc import Iterable, Mapping
from dataclasses import fields
from fractions import Fraction
from html import escape
from itertools import islice
from typing import Any, ClassVar

import numpy as np

from cavitas.estimate import Estimate, with_error
from cavitas.text import is_wide, wide_text

_MOST_ROWS, _MOST_ENTRIES, _MOST_CHARACTERS = 11, 16, 300
_DIGITS, _LONGEST_INTEGER = 10, 10**20


class Displayed:
    """A dataclass that a notebook shows: what its docstring says first, its single values, and its arrays."""

    _displayed: ClassVar[tuple[str, ...]] = ()  # the attributes to show; by default, the public fields

    def _repr_html_(self) -> str:
        names = self._displayed or [field.name for field in fields(self) if field.name[0] != "_"]  # type: ignore[arg-type]
        shown = {name: getattr(self, name) for name in names}
        if "stderr" in shown:  # of the attribute before it
            owner = names[names.index("stderr") - 1]
            stderr = shown.pop("stderr")
            shown[owner] = Estimate(shown[owner], None if _is_blank(stderr) else stderr, "")
        singles, columns = {}, dict[int, dict[str, Any]]()
        for name, value in shown.items():
            if _is_blank(value):
                continue
            if length := len(value) if name == "labels" else _column_length(value):
                columns.setdefault(length, {})[name] = value
            else:
                singles[name] = value
        tables = (_columns(group, length) for length, group in columns.items())
        meaning = " ".join((type(self).__doc__ or "").partition("\n\n")[0].split())
        title = f"<b>{type(self).__name__}</b> <small>{escape(meaning)}</small>"
        return f"<div>{title}{_pairs(singles.items())}{''.join(tables)}</div>"


def _is_blank(value: Any) -> bool:
    is_reals = isinstance(value, np.ndarray) and value.dtype.kind == "f"
    return value is None or (is_reals and bool(np.isnan(value).all()))


def _column_length(value: Any) -> int:
    array = value.value if isinstance(value, Estimate) else value
    return len(array) if isinstance(array, np.ndarray) and array.ndim == 1 else 0


def _pairs(pairs: Iterable[tuple[Any, Any]]) -> str:
    rows = (
        f'<tr><th>{_text(key)}</th><td style="text-align: left">{_html(item)}</td></tr>'
        for key, item in pairs
    )
    return f"<table>{''.join(rows)}</table>"


def _columns(columns: Mapping[str, Any], length: int) -> str:
    """Evenly spread rows, each with its index."""

    def heading(name: str, column: Any) -> str:
        return f"{name} ({column.method})" if isinstance(column, Estimate) and column.method else name

    def cell(column: Any, row: int) -> Any:
        if not isinstance(column, Estimate):
            return column[row]
        return Estimate(column.value[row], None if column.stderr is None else column.stderr[row], "")

    rows = np.linspace(0, length - 1, min(length, _MOST_ROWS)).round().astype(int)
    head = "".join(f"<th>{_text(heading(*named))}</th>" for named in columns.items())
    lines = ("".join(f"<td>{_html(cell(column, row))}</td>" for column in columns.values()) for row in rows)
    body = "".join(f"<tr><th>{row}</th>{line}</tr>" for row, line in zip(rows, lines, strict=True))
    note = f"<small>{len(rows)} of {length:,} rows</small>" * (len(rows) < length)
    return f"<table><tr><th></th>{head}</tr>{body}</table>{note}"


def _html(value: Any) -> str:
    if isinstance(value, Estimate) and not np.ndim(value.value):
        digits = with_error(value.value, value.stderr) if value.stderr else _text(value.value)
        return digits + f" ({_text(value.method)})" * bool(value.method)
    if isinstance(value, Displayed):
        return f"<details><summary>{type(value).__name__}</summary>{value._repr_html_()}</details>"
    if isinstance(value, Mapping):
        return _pairs(islice(value.items(), _MOST_ENTRIES)) + _rest(value) if value else "none"
    if isinstance(value, list | tuple) and all(isinstance(item, Displayed) for item in value):
        return " ".join(map(_html, value[:_MOST_ENTRIES])) + _rest(value) or "none"
    if isinstance(value, np.ndarray):
        return f"<pre>{escape(np.array2string(value, threshold=200))}</pre>"
    return _text(value)


def _rest(entries: Any) -> str:
    return f" and {len(entries) - _MOST_ENTRIES:,} more" * (len(entries) > _MOST_ENTRIES)


def _text(value: Any) -> str:
    if isinstance(value, int | Fraction) and max(abs(value.numerator), value.denominator) > _LONGEST_INTEGER:
        from cavitas.wide import mp  # mpmath would slow every start of the command line

        return f"about {wide_text(mp.mpf(value.numerator) / value.denominator, _DIGITS)}"
    if is_wide(value):
        return wide_text(value, _DIGITS)
    if isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational):
        return f"{value:.{_DIGITS}g}"
    text = str(value)
    return escape(text[:_MOST_CHARACTERS]) + "…" * (len(text) > _MOST_CHARACTERS)
