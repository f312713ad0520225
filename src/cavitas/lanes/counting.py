"""Bit-sliced counting: `planes[i]` holds binary digit i of every lane's count."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.jit import inline
from cavitas.lanes.memory import Vectors, vectors, zeros
from cavitas.lanes.vector import PARTS, Reals, Word, reals_of, where, word_of


@inline
def set_count(planes: Vectors, value: int) -> None:
    """Give every lane the same count, in two's complement."""
    for digit in range(len(planes)):
        planes[digit] = word_of(-((value >> digit) & 1))


@inline
def lanes_where(plane: Word, value: int, digit: int) -> Word:
    """The lanes in which a plane agrees with one binary digit of the value."""
    return plane ^ (((value >> digit) & 1) - 1)


@inline
def _full_add(planes: Vectors, digit: int, first: Word, second: Word) -> Word:
    """Add two words to one plane, and return the carry."""
    old = planes[digit]
    planes[digit] = old ^ first ^ second
    return (old & first) | (old & second) | (first & second)


@inline
def _half_add(planes: Vectors, digit: int, word: Word) -> Word:
    old = planes[digit]
    planes[digit] = old ^ word
    return old & word


@inline
def add_word(planes: Vectors, word: Word) -> None:
    """Add 1 in the lanes that are set."""
    for digit in range(len(planes)):
        word = _half_add(planes, digit, word)


@inline
def add_two_words(planes: Vectors, first: Word, second: Word) -> None:
    """As `add_word` twice, at half the cost."""
    carry = _full_add(planes, 0, first, second)
    for digit in range(1, len(planes)):
        carry = _half_add(planes, digit, carry)


_BATCH_DIGITS = 4
_BATCH = 1 << _BATCH_DIGITS
_TALLY_DIGITS = 48


class Tallies(NamedTuple):
    """Long counters in memory. Words wait until a batch of them can be added at two operations each."""

    planes: NDArray[np.uint64]
    waiting: NDArray[np.uint64]
    added: NDArray[np.int64]


def new_tallies(count: int) -> Tallies:
    return Tallies(
        zeros((count, _TALLY_DIGITS, PARTS)), zeros((count, _BATCH, PARTS)), np.zeros(count, np.int64)
    )


@inline
def _digits_in(value: int) -> int:
    digits = 0
    while value >> digits:
        digits += 1
    return digits


@inline
def tally(tallies: Tallies, index: int, word: Word) -> None:
    """Add 1 to one counter in the lanes that are set."""
    added = tallies.added[index] + 1
    tallies.added[index] = added
    waiting = vectors(tallies.waiting[index])
    waiting[added % _BATCH] = word
    if added % _BATCH == 0:
        planes = vectors(tallies.planes[index])
        for digit in range(_BATCH_DIGITS):
            for pair in range(_BATCH >> (digit + 1)):
                waiting[pair] = _full_add(planes, digit, waiting[2 * pair], waiting[2 * pair + 1])
        carry = waiting[0]
        for digit in range(_BATCH_DIGITS, _digits_in(added)):
            carry = _half_add(planes, digit, carry)


@inline
def take_tally(tallies: Tallies, index: int, counts: Vectors) -> None:
    """Write one counter into the eight reals of `counts`, and reset it."""
    while tallies.added[index] % _BATCH:
        tally(tallies, index, word_of(0))
    planes = tallies.planes[index]
    digits = _digits_in(tallies.added[index])
    tallies.added[index] = 0
    for part in range(PARTS):
        count: Reals = reals_of(0.0)
        for digit in range(digits):
            count = where(planes[digit, part], count + float(1 << digit), count)
            planes[digit, part] = 0
        counts[part] = count
