"""Exact, independent biased coins for every lane.

A lane's coin compares its probability with a fresh uniform number, binary digit by binary digit from
the top. Half of the undecided lanes are settled by each digit, so ten words decide nearly all 512.
"""

import numpy as np
from numpy.typing import NDArray

from cavitas.jit import inline, kernel
from cavitas.lanes.counting import lanes_in_group, lanes_with_remainder
from cavitas.lanes.memory import Vectors, registers, vectors, zeros
from cavitas.lanes.random import random_word
from cavitas.lanes.vector import LANES, PART_LANES, PARTS, Word, any_lane, word_of

_DIGITS_AT_ONCE = 10
_PASSES = 6
_GROUPS_ALWAYS_READ = 3  # skipping so few costs more, in mispredicted branches, than reading them
DIGITS = _PASSES * _DIGITS_AT_ONCE


def coin_table(probabilities: NDArray[np.float64]) -> NDArray[np.uint64]:
    """The first 60 binary digits of probabilities[..., count, lane] < 1, laid out for `toss`."""
    *tables, counts, _ = probabilities.shape
    out = zeros((*tables, _PASSES, -(-counts // 4) * 4, _DIGITS_AT_ONCE, PARTS))
    fixed_point = np.ldexp(probabilities, DIGITS).astype(np.uint64, order="C").reshape(-1, counts, LANES)
    _transpose_digits(fixed_point, out.reshape(-1, *out.shape[-4:]))
    return out


@kernel
def _transpose_digits(fixed_point: NDArray[np.uint64], out: NDArray[np.uint64]) -> None:
    for table, count, part in np.ndindex(len(out), fixed_point.shape[1], PARTS):
        lanes = fixed_point[table, count, part * PART_LANES :]
        for digit in range(DIGITS):
            bits = 0
            for lane in range(PART_LANES):
                bits |= ((lanes[lane] >> (DIGITS - 1 - digit)) & 1) << lane
            out[table, digit // _DIGITS_AT_ONCE, count, digit % _DIGITS_AT_ONCE, part] = bits


@inline
def _look_up(rows: Vectors, planes: Vectors, largest: int, lanes: Word, threshold: Vectors) -> None:
    """Give each lane the digits in the row of its own count."""
    for digit in range(_DIGITS_AT_ONCE):
        threshold[digit] = word_of(0)
    for group in range((largest >> 2) + 1):
        in_group = lanes_in_group(planes, group, lanes)
        for low in range(4):
            in_row = lanes_with_remainder(planes, low, in_group)
            for digit in range(_DIGITS_AT_ONCE):
                threshold[digit] |= in_row & rows[(4 * group + low) * _DIGITS_AT_ONCE + digit]
        lanes ^= in_group
        if group >= _GROUPS_ALWAYS_READ and not any_lane(lanes):
            break


@inline
def toss(state: Vectors, table: NDArray[np.uint64], planes: Vectors, largest: int, lanes: Word) -> Word:
    """Heads among `lanes`, each with the probability of its own count, which is at most `largest`."""
    heads = word_of(0)
    threshold = registers(_DIGITS_AT_ONCE)
    for current in range(_PASSES):
        _look_up(vectors(table[current]), planes, largest, lanes, threshold)
        for digit in range(_DIGITS_AT_ONCE):
            decided = lanes & (threshold[digit] ^ random_word(state))
            heads |= decided & threshold[digit]
            lanes ^= decided
        if not any_lane(lanes):
            break
    return heads
