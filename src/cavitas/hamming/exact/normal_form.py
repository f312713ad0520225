"""Maps a code, by a symmetry of the cube, to a form that most equivalent codes share.

A pair of equivalent codes with different forms costs time, but cannot change a count.
"""

import numpy as np
from numpy.typing import NDArray

from cavitas.jit import inline
from cavitas.lanes.scalar import popcount


@inline
def _mix(key: int, value: int) -> int:
    """A hash of 48 bits, so that sums of them cannot overflow."""
    mixed = np.uint64(key + value + 1) * np.uint64(0x2545F4914F6CDD1D)
    mixed = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0x2545F4914F6CDD1D)
    return int(np.int64(mixed >> np.uint64(16)))


@inline
def normalize(words: NDArray[np.int32], length: int, scratch: NDArray[np.int64]) -> None:
    """In place: order the words by invariants, translate the first to 0, and sort the columns."""
    _order_words(words, scratch[0], scratch[1])
    columns = scratch[0]
    for place in range(length):
        column = 0
        for index in range(1, len(words)):
            column = 2 * column + ((words[index] ^ words[0]) >> place & 1)
        position = place
        while position and columns[position - 1] < column:
            columns[position] = columns[position - 1]
            position -= 1
        columns[position] = column
    for index in range(len(words)):
        word = 0
        for place in range(length):
            word |= (columns[place] >> (len(words) - 1 - index) & 1) << place
        words[index] = word


@inline
def _is_nearly_equidistant(words: NDArray[np.int32]) -> bool:
    """Whether at least two thirds of all pairs are as close as the closest."""
    least, count = 64, 0
    for i in range(len(words)):
        for j in range(i):
            apart = popcount(words[i] ^ words[j])
            count = 1 if apart < least else count + (apart == least)
            least = min(least, apart)
    return 3 * count >= len(words) * (len(words) - 1)


@inline
def _add_quadruples(words: NDArray[np.int32], profiles: NDArray[np.int64]) -> None:
    """Where distances tell little, the weight of the sum of four words is an invariant that tells more."""
    for i in range(len(words)):
        for j in range(i):
            for k in range(j):
                for m in range(k):
                    mark = _mix(1, 64 + popcount(words[i] ^ words[j] ^ words[k] ^ words[m]))
                    for member in (i, j, k, m):
                        profiles[member] += mark


@inline
def _order_words(words: NDArray[np.int32], profiles: NDArray[np.int64], keys: NDArray[np.int64]) -> None:
    size = len(words)
    for i in range(size):
        profiles[i] = 0
        for j in range(size):
            profiles[i] += _mix(0, popcount(words[i] ^ words[j]))
    if _is_nearly_equidistant(words):
        _add_quadruples(words, profiles)
    for i in range(size):
        keys[i] = 0
        for j in range(size):
            keys[i] += _mix(profiles[j], popcount(words[i] ^ words[j]))
    for position in range(size):
        least = position
        for i in range(position + 1, size):
            least = i if keys[i] < keys[least] else least
        words[position], words[least] = words[least], words[position]
        keys[least] = keys[position]
        # Ties among the rest are broken by how they lie to the words placed so far.
        placed, before = words[position], words[max(position - 1, 0)]
        for i in range(position + 1, size):
            apart = words[i] ^ placed
            keys[i] = _mix(keys[i], 64 * popcount(apart) + popcount(apart & (words[0] ^ before)))
