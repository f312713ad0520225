"""Multiplies tables in pairs, summing out the vertices that the product does not keep.

An entry is a polynomial whose k-th term has k plus spins among the vertices summed out, or just one number.
All numbers are positive, so nothing cancels. A wide number is mantissa * 2^exponent, both doubles.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.arrays import Floats, Indices
from cavitas.ising.exact.rows import load_row, store_row
from cavitas.jit import inline, kernel
from cavitas.lanes.vector import PART_LANES, reals_of
from cavitas.parallel import Task

_LOW_BITS = 9  # the states of so many vertices form a block, whose places in the tables are listed once
_LEADING_BITS, _MOST_BITS = 5, 64
_CHUNK_WORK = 50_000_000
_FIRST, _SECOND, _PRODUCT = range(3)
_EXPONENT_OF_ZERO = -1e300
_BIAS, _FRACTION_BITS = 1023, 52


class Tables(NamedTuple):
    starts: NDArray[np.int64]  # of the scopes; the first vertex of a scope is the lowest bit of an index
    stops: NDArray[np.int64]
    scopes: Indices
    lengths: NDArray[np.int64]
    offsets: NDArray[np.int64]
    mantissas: Floats
    exponents: Floats  # empty unless the numbers are wide


class Block(NamedTuple):
    states: int
    first: int  # where it starts in each table
    second: int
    product: int
    short: int  # the terms of a polynomial in the first table, and in the second
    long: int


def contract(tables: Tables, steps: Indices) -> Task:
    """Each step names two factors and their product."""
    cursor = np.zeros(2, np.int64)
    strides, places = np.empty((2 * _MOST_BITS, 3), np.int64), np.empty((3, 1 << _LOW_BITS), np.uint64)
    while cursor[0] < len(steps):
        _advance(tables, steps, cursor, strides, places)
        yield cursor[0] / len(steps)


@inline
def _power_of_two(exponent: float) -> float:
    """For a whole exponent of at most 0. Far below the precision of doubles, it saturates."""
    biased = np.float64((exponent if exponent > -900.0 else -900.0) + (2.0**_FRACTION_BITS + _BIAS))
    return np.int64(biased.view(np.int64) << _FRACTION_BITS).view(np.float64)


@inline
def _add_wide(mantissas: Floats, exponents: Floats, at: np.uint64, mantissa: float, exponent: float) -> None:
    old = exponents[at]
    top = old if old > exponent else exponent
    mantissas[at] = mantissas[at] * _power_of_two(old - top) + mantissa * _power_of_two(exponent - top)
    exponents[at] = top


@inline
def _clear(mantissas: Floats, exponents: Floats) -> None:
    for at in range(len(mantissas)):
        mantissas[at] = 0.0
    for at in range(len(exponents)):
        exponents[at] = _EXPONENT_OF_ZERO


@inline
def _normalize(mantissas: Floats, exponents: Floats) -> None:
    """Bring the mantissas of wide numbers to between 1 and 2."""
    for at in range(len(exponents)):
        bits = np.float64(mantissas[at]).view(np.int64)
        shift = (bits >> _FRACTION_BITS) - _BIAS
        mantissas[at] = np.int64(bits - (shift << _FRACTION_BITS)).view(np.float64)
        exponents[at] += shift


@inline
def _find_strides(tables: Tables, a: int, b: int, c: int, leading: int, strides: NDArray[np.int64]) -> int:
    """How far a plus spin at each vertex of the factors moves the place in each table.

    The vertices that are summed out come right after the `leading` ones of the product, so that each part of
    the product is finished while it is in the cache. Returns how many they are.
    """
    i, j, kept, summed = tables.starts[a], tables.starts[b], 0, 0
    width = tables.stops[c] - tables.starts[c]
    while i < tables.stops[a] or j < tables.stops[b]:
        in_a = i < tables.stops[a] and (j == tables.stops[b] or tables.scopes[i] <= tables.scopes[j])
        vertex = tables.scopes[i if in_a else j]
        in_b = j < tables.stops[b] and tables.scopes[j] == vertex
        if kept < width and tables.scopes[tables.starts[c] + kept] == vertex:
            bit = kept if kept < leading else _MOST_BITS + kept
            strides[bit, _PRODUCT] = tables.lengths[c] << kept
            kept += 1
        else:  # a plus spin that is summed out moves on to the next term of a polynomial
            bit = leading + summed
            strides[bit, _PRODUCT] = tables.lengths[c] > 1
            summed += 1
        strides[bit, _FIRST] = in_a * tables.lengths[a] << (i - tables.starts[a])
        strides[bit, _SECOND] = in_b * tables.lengths[b] << (j - tables.starts[b])
        i, j = i + in_a, j + in_b
    for bit in range(leading, width):
        for table in range(3):
            strides[summed + bit, table] = strides[_MOST_BITS + bit, table]
    return summed


@inline
def _list_places(strides: NDArray[np.int64], bits: int, places: NDArray[np.uint64]) -> None:
    for table in range(3):
        places[table, 0] = 0
        for bit in range(bits):
            half, stride = np.uint64(1 << bit), np.uint64(strides[bit, table])
            for state in range(1 << bit):
                places[table, half + np.uint64(state)] = places[table, state] + stride


@inline
def _multiply_numbers(tables: Tables, places: NDArray[np.uint64], block: Block) -> None:
    values, exponents = tables.mantissas, tables.exponents
    for state in range(block.states):
        i = np.uint64(block.first) + places[_FIRST, state]
        j = np.uint64(block.second) + places[_SECOND, state]
        k = np.uint64(block.product) + places[_PRODUCT, state]
        if len(exponents):
            _add_wide(values, exponents, k, values[i] * values[j], exponents[i] + exponents[j])
        else:
            values[k] += values[i] * values[j]


@inline
def _lanes_below(count: int) -> np.uint64:
    return np.uint64(-1 if count >= PART_LANES else (1 << max(count, 0)) - 1)


@inline
def _multiply_wide_polynomials(tables: Tables, places: NDArray[np.uint64], block: Block) -> None:
    values, exponents = tables.mantissas, tables.exponents
    for state in range(block.states):
        for term in range(block.short):
            i = np.uint64(block.first + term) + places[_FIRST, state]
            j = np.uint64(block.second) + places[_SECOND, state]
            k = np.uint64(block.product + term) + places[_PRODUCT, state]
            factor, exponent = values[i], exponents[i]
            for index in range(block.long):
                at = np.uint64(index)
                _add_wide(values, exponents, k + at, factor * values[j + at], exponent + exponents[j + at])


@inline
def _multiply_polynomials(
    tables: Tables, places: NDArray[np.uint64], block: Block, start: int, length: int, group: int, fresh: bool
) -> None:
    """Each `group` of states adds up to one polynomial, whose terms stay in registers, 64 at a time."""
    values, address = tables.mantissas, tables.mantissas.ctypes.data
    for leader in range(0, block.states, group):
        target = start + np.int64(places[_PRODUCT, leader])
        for lowest in range(0, length, PART_LANES):
            written = _lanes_below(length - lowest)
            row = reals_of(0.0) if fresh else load_row(address, target + lowest, written)
            for state in range(leader, leader + group):
                i = block.first + np.int64(places[_FIRST, state])
                j = block.second + np.int64(places[_SECOND, state])
                shift = int(block.product + np.int64(places[_PRODUCT, state]) - target - lowest)
                for term in range(max(0, 1 - block.long - shift), min(block.short, PART_LANES - shift)):
                    lanes = _lanes_below(shift + term + block.long) & ~_lanes_below(shift + term)
                    row = row + values[np.uint64(i + term)] * load_row(address, j - shift - term, lanes)
            store_row(address, target + lowest, written, row)


@kernel
def _advance(
    tables: Tables,
    steps: Indices,
    cursor: NDArray[np.int64],
    strides: NDArray[np.int64],
    places: NDArray[np.uint64],
) -> None:
    """Do a chunk of work from the step and block that the cursor names, and move the cursor on."""
    work = 0
    while cursor[0] < len(steps):
        a, b, c = steps[cursor[0], _FIRST], steps[cursor[0], _SECOND], steps[cursor[0], _PRODUCT]
        if tables.lengths[a] > tables.lengths[b]:
            a, b = b, a
        short, long, width = tables.lengths[a], tables.lengths[b], tables.stops[c] - tables.starts[c]
        length = tables.lengths[c]
        leading = min(width, _LEADING_BITS) if length == 1 else 0
        summed = _find_strides(tables, a, b, c, leading, strides)
        low = min(width + summed, _LOW_BITS)
        _list_places(strides, low, places)
        # A run of blocks adds up to one consecutive part of the product.
        run = 1 << max(leading + summed - low, 0)
        part = length << max(low - summed, leading)

        for index in range(cursor[1], 1 << (width + summed - low)):
            if work > _CHUNK_WORK:
                cursor[1] = index
                return
            work += 50 + (short * long << low)
            i, j, k = tables.offsets[a], tables.offsets[b], tables.offsets[c]
            for bit in range(low, width + summed):
                plus = (index >> (bit - low)) & 1
                i += plus * strides[bit, _FIRST]
                j += plus * strides[bit, _SECOND]
                k += plus * strides[bit, _PRODUCT]
            start = tables.offsets[c] + index // run * part
            mantissas = tables.mantissas[start : start + part]
            exponents = tables.exponents[start : start + part]
            block, fresh = Block(1 << low, i, j, k, short, long), index % run == 0
            if length > 1 and not len(exponents):
                _multiply_polynomials(tables, places, block, start, length, 1 << min(summed, low), fresh)
                continue
            if fresh:
                _clear(mantissas, exponents)
            if long == 1:
                _multiply_numbers(tables, places, block)
            else:
                _multiply_wide_polynomials(tables, places, block)
            if (index + 1) % run == 0:
                _normalize(mantissas, exponents)
        cursor[0] += 1
        cursor[1] = 0
