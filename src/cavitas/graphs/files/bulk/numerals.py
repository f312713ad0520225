"""Text to numbers. `to_number` says what a number is; the rest does the usual ones many at a time."""

import math
import re
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cavitas.graphs.files.bulk.fields import Fields, Indices, Mask, Words, spare_bits

_INTEGER = re.compile(r"[-+]?\d{1,100}", re.ASCII)
_DECIMAL = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
_EACH_BYTE = 0x0101010101010101
_MAX_DIGITS = 19  # that always fit in a word
_TENS = np.array([10**power for power in range(_MAX_DIGITS + 1)], np.uint64)
_MAX_POWER = 280  # of ten; nothing then overflows or is subnormal


def to_number(field: str) -> int | float | None:
    """The value of a field that is a finite number, with a decimal point or a decimal comma."""
    field = field.replace("\N{MINUS SIGN}", "-")
    if _INTEGER.fullmatch(field):
        return int(field)
    if _DECIMAL.fullmatch(field) and math.isfinite(value := float(field.replace(",", "."))):
        return value
    return None


def digits(fields: Fields) -> tuple[Words, Mask]:
    """The value of each field, and whether it is nothing but digits and below 1e19. An empty field is 0."""
    lengths = fields.lengths
    longest = lengths.max(initial=0)
    values, valid = _last_eight_digits(fields, fields.ends, lengths)
    for skipped in range(8, min(longest, 24), 8):
        higher, also_valid = _last_eight_digits(fields, fields.ends - skipped, lengths - skipped)
        values += higher * _TENS[skipped]
        valid &= also_valid & (higher < _TENS[_MAX_DIGITS - skipped]) & (lengths <= 24)
    return values, valid


def _last_eight_digits(fields: Fields, ends: Indices, lengths: Indices) -> tuple[Words, Mask]:
    """In place, since fresh arrays would cost more than the arithmetic."""
    spare = spare_bits(lengths)
    word: NDArray[Any] = fields.words_at(ends - 8)
    word ^= ord("0") * _EACH_BYTE
    word >>= spare
    word <<= spare
    above_nine = np.add(word, (0x80 - 10) * _EACH_BYTE, out=spare)
    above_nine |= word
    above_nine &= 0x80 * _EACH_BYTE
    # Each product joins neighbours: digits into pairs, pairs into fours, fours into eight.
    for lanes, count in (word.view(np.uint16), 1), (word.view(np.uint32), 2), (word, 4):
        lanes *= 10**count << 8 * count | 1
        lanes >>= 8 * count
    return word, above_nine == 0


def reals(fields: Fields) -> NDArray[np.float64]:
    """The float nearest to each field, or NaN where it is no finite number."""
    unsigned, negative = _without_sign(fields)
    marker = unsigned.find(b"eE")
    mantissas, powers, valid = _decimals(Fields(fields.text, unsigned.starts, marker))
    if (scientific := np.flatnonzero(marker < fields.ends)).size:
        exponents, below_one = _without_sign(
            Fields(fields.text, marker[scientific] + 1, fields.ends[scientific])
        )
        sizes, are_digits = digits(exponents)
        valid[scientific] &= are_digits & (exponents.lengths > 0) & (sizes <= _MAX_POWER)
        powers[scientific] += np.where(below_one, -1, 1) * sizes.view(np.int64)
    valid &= (powers >= -_MAX_POWER) & (powers <= _MAX_POWER)
    values, certain = _nearest_floats(mantissas * valid, powers * valid)
    values *= 1 - 2.0 * negative
    if (unusual := np.flatnonzero(~(valid & certain))).size:
        values[unusual] = np.array([to_number(field) for field in fields[unusual].strings()], np.float64)
    return values


def _without_sign(fields: Fields) -> tuple[Fields, Mask]:
    first = fields.characters[fields.starts]
    negative = first == ord("-")
    return Fields(fields.text, fields.starts + (negative | (first == ord("+"))), fields.ends), negative


def _decimals(fields: Fields) -> tuple[Words, Indices, Mask]:
    """Each field as a whole mantissa and a power of ten, and whether it has that form."""
    point = fields.find(b".,")
    before = Fields(fields.text, fields.starts, point)
    after = Fields(fields.text, np.minimum(point + 1, fields.ends), fields.ends)
    (whole, whole_valid), (fraction, fraction_valid) = digits(before), digits(after)
    places = after.lengths
    count = before.lengths + places
    valid = whole_valid & fraction_valid & (count > 0) & ((count <= _MAX_DIGITS) | (whole == 0))
    return whole * _TENS.take(places, mode="clip") + fraction, -places, valid


def _nearest_floats(mantissas: Words, powers: Indices) -> tuple[NDArray[np.float64], Mask]:
    """mantissa * 10**power, and whether it is certain to be rounded correctly (after Eisel and Lemire)."""
    rough = mantissas.astype(np.float64)
    if rough.max(initial=0) < 2**53 and ((powers >= -_MAX_DIGITS) & (powers <= 0)).all():
        return rough / _TENS[-powers], np.ones(len(rough), bool)  # one rounding, of exact operands
    leading, scales = (table[powers + _MAX_POWER] for table in _powers_of_ten())
    shifts = 64 - np.frexp(rough)[1]
    full = mantissas << shifts.astype(np.uint64)
    high, low = full >> 32, full & 0xFFFFFFFF
    product = high * (leading >> 32) + (high * (leading & 0xFFFFFFFF) >> 32) + (low * (leading >> 32) >> 32)
    # The true top word is less than 4 above this. If both bounds round alike, so does it.
    lower, upper = product.astype(np.float64), (product + 4).astype(np.float64)
    return np.ldexp(lower, scales + 64 - shifts), lower == upper


@cache
def _powers_of_ten() -> tuple[Words, NDArray[np.int32]]:
    """Each power as its leading 64 bits, rounded down, and the power of two that scales them."""
    point = 4 * _MAX_POWER + 64
    fixed = [(10**power << point) // 10**_MAX_POWER for power in range(2 * _MAX_POWER + 1)]
    dropped = [value.bit_length() - 64 for value in fixed]
    leading = [value >> bits for value, bits in zip(fixed, dropped, strict=True)]
    return np.array(leading, np.uint64), np.array(dropped, np.int32) - point
