"""Orders in which to eliminate the vertices. They are the first guesses, which annealing improves."""

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from cavitas.ising.arrays import Indices
from cavitas.jit import inline, kernel

_NONE = -1
_FILL_PER_EDGE, _SPARE_FILL = 1, 200_000  # room for the edges that elimination adds
_VERTEX_BITS, _TIE_BITS, _GROWTH, _TAKEN = 16, 16, 1 << 33, 1 << 62  # of the keys in a sweep


def least_degree_order(n: int, ends: Indices, widest: int) -> Indices | None:
    """None if it meets a vertex of more than `widest` neighbours, or adds too many edges."""
    room = (1 + _FILL_PER_EDGE) * len(ends) + min(n * n // 2, _SPARE_FILL)
    known = np.zeros(1 << (room + room // 2).bit_length(), np.int64)
    links = np.empty((2 * room, 2), np.int32)
    vertices = np.full((n + widest + 2, 4), _NONE, np.int32)
    order = np.empty(n, np.int32)
    finished = _eliminate_greedily(ends, known, links, vertices, np.empty(widest, np.int32), order)
    return order if finished else None


# The columns of `vertices`. Its rows from n on head the circular queues of the vertices of each degree.
_FIRST_LINK, _DEGREE, _BEFORE, _AFTER = range(4)


@inline
def _is_new_edge(known: NDArray[np.int64], u: int, v: int) -> bool:
    """Add the edge to a hash set."""
    key = (np.int64(min(u, v)) << 32) + max(u, v)
    slot = np.int64(np.uint64(key) * np.uint64(0x2545F4914F6CDD1D) >> np.uint64(32)) & (len(known) - 1)
    while known[slot] and known[slot] != key:
        slot = (slot + 1) & (len(known) - 1)
    is_new = known[slot] == 0
    known[slot] = key
    return is_new


@inline
def _link(links: Indices, vertices: Indices, used: int, u: int, v: int) -> None:
    links[used, 0], links[used, 1] = v, vertices[u, _FIRST_LINK]
    vertices[u, _FIRST_LINK] = used
    vertices[u, _DEGREE] += 1


@inline
def _enqueue(vertices: Indices, vertex: int, n: int) -> None:
    head = min(n + vertices[vertex, _DEGREE], len(vertices) - 1)
    last = vertices[head, _BEFORE]
    vertices[vertex, _BEFORE], vertices[vertex, _AFTER] = last, head
    vertices[last, _AFTER] = vertices[head, _BEFORE] = vertex


@inline
def _dequeue(vertices: Indices, vertex: int) -> None:
    before, after = vertices[vertex, _BEFORE], vertices[vertex, _AFTER]
    vertices[before, _AFTER], vertices[after, _BEFORE] = after, before


@kernel
def _eliminate_greedily(
    ends: Indices,
    known: NDArray[np.int64],
    links: Indices,
    vertices: Indices,
    neighbours: Indices,
    order: Indices,
) -> bool:
    """Remove a vertex of least degree and join its neighbours, until none is left."""
    n, used = len(order), 2 * len(ends)
    for row in range(len(vertices)):
        vertices[row, _DEGREE] = 0
        vertices[row, _BEFORE] = vertices[row, _AFTER] = row
    for edge in range(len(ends)):
        _is_new_edge(known, ends[edge, 0], ends[edge, 1])
        for side in range(2):
            _link(links, vertices, 2 * edge + side, ends[edge, side], ends[edge, 1 - side])
    for vertex in range(n):
        _enqueue(vertices, vertex, n)

    for position in range(n):
        degree = 0
        while vertices[n + degree, _AFTER] == n + degree:
            degree += 1
        if degree > len(neighbours) or used + degree * degree > len(links) + degree:
            return False
        order[position] = vertex = vertices[n + degree, _AFTER]
        _dequeue(vertices, vertex)
        vertices[vertex, _DEGREE] = _NONE
        link, found = vertices[vertex, _FIRST_LINK], 0
        while found < degree:
            if vertices[links[link, 0], _DEGREE] != _NONE:
                neighbours[found] = links[link, 0]
                found += 1
            link = links[link, 1]
        for first in range(degree):
            u = neighbours[first]
            for second in range(first + 1, degree):
                if _is_new_edge(known, u, neighbours[second]):
                    _link(links, vertices, used, u, neighbours[second])
                    _link(links, vertices, used + 1, neighbours[second], u)
                    used += 2
            vertices[u, _DEGREE] -= 1
            _dequeue(vertices, u)
            _enqueue(vertices, u, n)
    return True


def narrowest_sweep(strengths: scipy.sparse.csr_array, tries: int) -> Indices:
    """The best of some sweeps that always add as few vertices as they can to the frontier. Each costs n^2."""
    n = strengths.shape[0]
    ties = np.random.default_rng(0).integers(1 << _TIE_BITS, size=(tries, n))
    keys = (np.diff(strengths.indptr) + 1).astype(np.int64) * _GROWTH + (ties << _VERTEX_BITS) + np.arange(n)
    orders, costs = np.empty((tries, n), np.int32), np.zeros(tries)
    offsets, neighbours = strengths.indptr.astype(np.int32), strengths.indices.astype(np.int32)
    _sweep(offsets, neighbours, keys, np.zeros((tries, n), np.bool_), orders, costs)
    return orders[costs.argmin()]


@kernel
def _sweep(
    offsets: Indices,
    neighbours: Indices,
    keys: NDArray[np.int64],
    reached: NDArray[np.bool_],
    orders: Indices,
    costs: NDArray[np.float64],
) -> None:
    """A key packs the vertices that one would add to the frontier, a random number, and the vertex itself."""
    for attempt in range(len(keys)):
        key, size = keys[attempt], 1.0
        for position in range(len(key)):
            least = _TAKEN
            for vertex in range(len(key)):
                least = min(least, key[vertex])
            orders[attempt, position] = taken = least & ((1 << _VERTEX_BITS) - 1)
            for entry in range(offsets[taken], offsets[taken + 1] + 1):
                vertex = neighbours[entry] if entry < offsets[taken + 1] else taken
                if not reached[attempt, vertex]:
                    reached[attempt, vertex], size = True, 2 * size
                    key[vertex] -= _GROWTH + _GROWTH // 2  # ties go to the frontier
                    for onward in range(offsets[vertex], offsets[vertex + 1]):
                        key[neighbours[onward]] -= _GROWTH
            costs[attempt] += size
            key[taken], size = _TAKEN, size / 2
