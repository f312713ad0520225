"""Multiplies tables in pairs, summing out the vertices that the product does not keep.

An entry is a polynomial whose k-th term has k plus spins among the vertices summed out, or just one number.
All numbers are positive, so nothing cancels. A wide number is mantissa * 2^exponent, both doubles.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.exact.orders import Indices
from cavitas.jit import inline, kernel
from cavitas.parallel import Task

Reals = NDArray[np.float64]

_LOW_BITS = 9  # the states of so many vertices form a block, whose places in the tables are listed once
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
    mantissas: Reals
    exponents: Reals  # empty unless the numbers are wide


def contract(tables: Tables, steps: Indices) -> Task:
    """Each step names two factors and their product."""
    cursor = np.zeros(2, np.int64)
    strides, places = np.empty((3, 128), np.int64), np.empty((3, 1 << _LOW_BITS), np.uint64)
    while cursor[0] < len(steps):
        _advance(tables, steps, cursor, strides, places)
        yield cursor[0] / len(steps)


@inline
def _power_of_two(exponent: float) -> float:
    """For a whole exponent of at most 0. Far below the precision of doubles, it saturates."""
    biased = np.float64((exponent if exponent > -900.0 else -900.0) + (2.0**_FRACTION_BITS + _BIAS))
    return np.int64(biased.view(np.int64) << _FRACTION_BITS).view(np.float64)


@inline
def _add_wide(mantissas: Reals, exponents: Reals, at: int, mantissa: float, exponent: float) -> None:
    old = exponents[at]
    top = old if old > exponent else exponent
    mantissas[at] = mantissas[at] * _power_of_two(old - top) + mantissa * _power_of_two(exponent - top)
    exponents[at] = top


@inline
def _normalize(mantissas: Reals, exponents: Reals) -> None:
    """Bring every mantissa to between 1 and 2."""
    for at in range(len(mantissas)):
        bits = np.float64(mantissas[at]).view(np.int64)
        shift = (bits >> _FRACTION_BITS) - _BIAS
        mantissas[at] = np.int64(bits - (shift << _FRACTION_BITS)).view(np.float64)
        exponents[at] += shift


@inline
def _find_strides(tables: Tables, a: int, b: int, c: int, strides: NDArray[np.int64]) -> int:
    """How far a plus spin at each vertex of the factors moves the place in each table. Returns how many."""
    i, j, k, count = tables.starts[a], tables.starts[b], tables.starts[c], 0
    while i < tables.stops[a] or j < tables.stops[b]:
        in_a = i < tables.stops[a] and (j == tables.stops[b] or tables.scopes[i] <= tables.scopes[j])
        vertex = tables.scopes[i if in_a else j]
        in_b = j < tables.stops[b] and tables.scopes[j] == vertex
        in_c = k < tables.stops[c] and tables.scopes[k] == vertex
        strides[_FIRST, count] = in_a * tables.lengths[a] << (i - tables.starts[a])
        strides[_SECOND, count] = in_b * tables.lengths[b] << (j - tables.starts[b])
        # A plus spin that is summed out moves on to the next term of a polynomial.
        strides[_PRODUCT, count] = (
            tables.lengths[c] << (k - tables.starts[c]) if in_c else tables.lengths[c] > 1
        )
        i, j, k, count = i + in_a, j + in_b, k + in_c, count + 1
    return count


@inline
def _multiply_numbers(tables: Tables, places: NDArray[np.uint64], count: int, a: int, b: int, c: int) -> None:
    values, exponents = tables.mantissas, tables.exponents
    for state in range(count):
        i, j, k = a + places[_FIRST, state], b + places[_SECOND, state], c + places[_PRODUCT, state]
        if len(exponents):
            _add_wide(values, exponents, k, values[i] * values[j], exponents[i] + exponents[j])
        else:
            values[k] += values[i] * values[j]


@inline
def _add_row(tables: Tables, term: int, source: int, target: int, length: int) -> None:
    """Add one term times a whole polynomial."""
    values, exponents, factor = tables.mantissas, tables.exponents, tables.mantissas[term]
    if len(exponents):
        exponent = exponents[term]
        for at in range(length):
            i, k = source + np.uint64(at), target + np.uint64(at)
            _add_wide(values, exponents, k, factor * values[i], exponent + exponents[i])  # type: ignore[arg-type]
    else:
        for at in range(length):
            values[target + np.uint64(at)] += factor * values[source + np.uint64(at)]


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
        bits = _find_strides(tables, a, b, c, strides)
        low = min(bits, _LOW_BITS)
        for table in range(3):
            places[table, 0] = 0
            for bit in range(low):
                for state in range(1 << bit):
                    places[table, (1 << bit) + state] = places[table, state] + np.uint64(strides[table, bit])
        start = tables.offsets[c]
        stop = start + (tables.lengths[c] << (tables.stops[c] - tables.starts[c]))
        mantissas, exponents = tables.mantissas[start:stop], tables.exponents[start:stop]
        if cursor[1] == 0:
            for at in range(len(mantissas)):
                mantissas[at] = 0.0
            for at in range(len(exponents)):
                exponents[at] = _EXPONENT_OF_ZERO

        for block in range(cursor[1], 1 << (bits - low)):
            if work > _CHUNK_WORK:
                cursor[1] = block
                return
            work += 50 + (tables.lengths[a] * tables.lengths[b] << low)
            i, j, k = tables.offsets[a], tables.offsets[b], start
            for bit in range(low, bits):
                plus = (block >> (bit - low)) & 1
                i += plus * strides[_FIRST, bit]
                j += plus * strides[_SECOND, bit]
                k += plus * strides[_PRODUCT, bit]
            if tables.lengths[b] == 1:
                _multiply_numbers(tables, places, 1 << low, np.uint64(i), np.uint64(j), np.uint64(k))  # type: ignore[arg-type]
                continue
            for state in range(1 << low):
                source = np.uint64(j) + places[_SECOND, state]
                for term in range(tables.lengths[a]):
                    target = np.uint64(k + term) + places[_PRODUCT, state]
                    _add_row(
                        tables, np.uint64(i + term) + places[_FIRST, state], source, target, tables.lengths[b]
                    )
        if len(exponents):
            _normalize(mantissas, exponents)
        cursor[0] += 1
        cursor[1] = 0
