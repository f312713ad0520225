"""Scans a whole space for a word that can be added to a code."""

from collections.abc import Generator

import numpy as np
from numpy.typing import NDArray

from cavitas.hamming.codes.words import Bits, Limbs, unpack
from cavitas.jit import kernel
from cavitas.lanes.scalar import popcount
from cavitas.parallel import finish

_ROW_BITS, _SLICE_BITS = 6, 19  # a row of distances is one vector, and a slice stays in the cache


@kernel
def _hole_in_slice(
    words: NDArray[np.int64],
    prefix: int,
    bits: int,
    distance: int,
    near: NDArray[np.uint8],
    rows: NDArray[np.uint8],
) -> int:
    """The first free point among the 2^bits that start with `prefix`, or -1.

    `near` becomes the distance to the code, as far as it matters, one coordinate at a time.
    """
    width = len(rows)
    for point in range(len(near)):
        near[point] = distance
    for word in words:
        spent = popcount((word >> bits) ^ prefix)
        if spent < distance:
            start = word & (len(near) - width)
            target, row = near[start : start + width], rows[word & (width - 1)]
            for point in range(width):
                target[point] = min(target[point], np.uint8(row[point] + spent))
    step = width
    while step < len(near):
        for start in range(0, len(near), 2 * step):
            low, high = near[start : start + step], near[start + step : start + 2 * step]
            for point in range(step):
                a, b = low[point], high[point]
                low[point], high[point] = min(a, np.uint8(b + 1)), min(b, np.uint8(a + 1))
        step *= 2
    farthest = np.uint8(0)
    for point in range(len(near)):
        farthest = max(farthest, near[point])
    for point in range(len(near) if farthest == distance else 0):
        if near[point] == distance:
            return prefix << bits | point
    return -1


def scan(words: Limbs, length: int, distance: int) -> Bits | None:
    """A point at least `distance` <= `length` from every word; None proves that there is none."""
    bits = min(length, _SLICE_BITS)
    points = np.arange(1 << min(bits, _ROW_BITS))
    near, rows = np.empty(1 << bits, np.uint8), np.bitwise_count(points[:, None] ^ points)

    def task() -> Generator[float, None, Bits | None]:
        for prefix in range(slices := 1 << (length - bits)):
            if (hole := _hole_in_slice(words[0], prefix, bits, distance, near, rows)) >= 0:
                return unpack(np.array([[hole]]), length)[0]
            yield prefix / slices
        return None

    return finish("looking for room", task())
