"""Numbers to text, many at a time."""

from collections.abc import Hashable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cavitas.graphs.files.bulk.fields import Indices

Cells: TypeAlias = NDArray[np.void]  # texts of one width, each perhaps padded with zero bytes


def are_integers(labels: Sequence[Hashable]) -> bool:
    return isinstance(labels, range) or set(map(type, labels)) == {int}


def label_cells(labels: Sequence[Hashable]) -> Cells | None:
    """None unless they are all whole numbers from 0 up that fit in a word."""
    if not are_integers(labels):
        return None
    try:
        numbers = np.fromiter(labels, np.int64, len(labels))
    except OverflowError:
        return None
    return None if numbers.min() < 0 else _integer_cells(numbers)


def _integer_cells(numbers: Indices) -> Cells:
    width = len(str(numbers.max()))
    characters = np.empty((len(numbers), width), np.uint8)
    for place in range(width):
        higher = numbers // 10
        characters[:, -1 - place] = (numbers - 10 * higher + ord("0")) * (numbers > 0 if place else True)
        numbers = higher
    return characters.view(f"V{width}").ravel()


def real_cells(values: NDArray[np.float64]) -> Cells:
    distinct, which = np.unique(
        values.view(np.int64), return_inverse=True
    )  # as bits, to keep -0 apart from 0
    texts = np.array(real_texts(distinct.view(np.float64)), np.bytes_)
    return texts.view(f"V{texts.itemsize}").take(which)


def real_texts(values: NDArray[np.float64]) -> list[str]:
    """The shortest text that reads back exactly."""
    return [repr(value).removesuffix(".0") for value in values.tolist()]


def lines(columns: Sequence[Cells], separator: str, tag: str) -> str:
    """One for each row of cells, which starts with the tag."""
    blanks = separator.join("\0" * column.itemsize for column in columns)
    text = bytearray(f"{tag}{blanks}\n".encode()) * len(columns[0])
    offset, stride = len(tag), len(text) // len(columns[0])
    for column in columns:
        np.ndarray(len(column), column.dtype, text, offset, (stride,))[:] = column
        offset += column.itemsize + len(separator)
    return text.translate(None, b"\0").decode()
