"""Counts the independent sets of a graph of up to 62 vertices by size, on bit sets."""

import numpy as np
from numpy.typing import NDArray

from cavitas.jit import inline
from cavitas.lanes.scalar import lowest_bit, popcount


def matching_polynomials(most: int) -> NDArray[np.int64]:
    """[a, b] holds the coefficients of (1 + x)^a (1 + 2x)^b, for a lone vertices and b lone edges."""
    table = np.zeros((most + 1, most // 2 + 1, most + 1), np.int64)
    table[0, 0, 0] = 1
    for b in range(1, most // 2 + 1):
        table[0, b] = table[0, b - 1] + 2 * np.roll(table[0, b - 1], 1)
    for a in range(1, most + 1):
        fits = slice((most - a) // 2 + 1)
        table[a, fits] = table[a - 1, fits] + np.roll(table[a - 1, fits], 1, axis=1)
    return table


@inline
def count_independent_sets(
    neighbours: NDArray[np.int64],
    matchings: NDArray[np.int64],
    stack: NDArray[np.int64],
    counts: NDArray[np.int64],
) -> None:
    """Branch on a vertex of the highest degree, until only lone vertices and lone edges are left."""
    remaining, taken, lone, depth = (1 << len(neighbours)) - 1, 0, 0, 0
    while True:
        best, unseen = 0, remaining
        while unseen:
            vertex = lowest_bit(unseen)
            unseen &= unseen - 1
            degree = popcount(neighbours[np.uint64(vertex)] & remaining)
            best = max(best, degree << 6 | vertex)
            lone += degree == 0
            remaining ^= int(degree == 0) << vertex
        if best >> 6 > 1:
            remaining ^= 1 << (best & 63)
            stack[depth, 0], stack[depth, 1], stack[depth, 2] = remaining, taken, lone
            depth += 1
            remaining &= ~neighbours[best & 63]
            taken += 1
            continue
        edges = popcount(remaining) >> 1
        polynomial, shifted = matchings[lone, edges], counts[taken:]
        for size in range(lone + edges + 1):
            shifted[size] += polynomial[size]
        if depth == 0:
            return
        depth -= 1
        remaining, taken, lone = stack[depth, 0], stack[depth, 1], stack[depth, 2]
