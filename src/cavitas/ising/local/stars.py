"""Patterns of depth 1, counted for eight replicas at once. Each is a spin and a sum of spins."""

from collections.abc import Generator

import numpy as np
from numpy.typing import NDArray
from scipy.special import comb

from cavitas.ising.arrays import Floats
from cavitas.ising.local.patterns import Ends, Tally
from cavitas.jit import kernel

MAX_DEGREE = 127  # so that a pattern fits in a byte
_REPLICAS = 8


def count_stars(
    ends: Ends, counted: NDArray[np.bool_], batches: list[NDArray[np.int8]], matrix: Floats
) -> Generator[float, None, Tally]:
    """As `count_patterns` at depth 1."""
    counts, packed = np.zeros((len(batches), _REPLICAS, 256), np.uint32), np.empty(len(counted), np.int64)
    for index, batch in enumerate(batches):
        for first in range(0, len(batch), _REPLICAS):
            _tally(ends.neighbours, counted, batch[first : first + _REPLICAS], packed, counts[index])
            yield (index + first / len(batch)) / len(batches)
    seen = np.flatnonzero(counts.any(axis=(0, 1)))
    (minus, top), degree = np.divmod(seen, 2), ends.neighbours.shape[1]
    chances = comb(degree, minus) * matrix[1, top] ** minus * matrix[0, top] ** (degree - minus)
    return Tally(counts.sum(axis=1, dtype=np.uint32)[:, seen], top.astype(np.uint8), chances)


@kernel
def _tally(
    neighbours: NDArray[np.uint32],
    counted: NDArray[np.bool_],
    rows: NDArray[np.int8],
    packed: NDArray[np.int64],
    counts: NDArray[np.uint32],
) -> None:
    """Byte r of packed[v] is 1 if v is minus in row r."""
    for row in range(len(rows)):
        for v in range(len(packed)):
            packed[v] = (packed[v] if row else 0) | (rows[row, v] >> 1 & 1) << 8 * row
    for v in range(len(packed)):
        if counted[v]:
            codes = packed[v]
            for j in range(neighbours.shape[1]):
                codes += 2 * packed[neighbours[v, j]]
            for row in range(len(rows)):
                counts[row, codes >> 8 * row & 255] += 1
