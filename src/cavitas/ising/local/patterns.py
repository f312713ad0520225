"""Counts the spin patterns on balls of a regular graph, up to the symmetries of the tree.

A pattern is a spin and the multiset of the patterns below it. It is named by a 64-bit hash of these, so all
balls are named in one pass over the edges for each level.
"""

import math
from collections.abc import Generator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.errors import TooLarge
from cavitas.graphs.graph import Graph
from cavitas.ising.arrays import Floats
from cavitas.ising.local.kernels import scramble
from cavitas.jit import inline, kernel

MAX_PATTERNS = 10_000_000
_STEP = 2**22  # edge ends, or vertices of balls, in one call
_PLUS, _MINUS_LESS_PLUS = np.uint64(0x13198A2E03707344), np.uint64(0x243F6A8885A308D3)


class Ends(NamedTuple):
    """For end j of vertex v: the vertex at the edge's other end, and the flat index of that end."""

    neighbours: NDArray[np.uint32]
    opposite: NDArray[np.uint32]

    @classmethod
    def of(cls, graph: Graph) -> "Ends":
        opposite, neighbours = np.empty((2, graph.n, graph.edges.size // graph.n), np.uint32)
        _join_ends(graph.edges, np.zeros(graph.n, np.uint32), neighbours, opposite)
        return cls(neighbours, opposite)


class Tally(NamedTuple):
    """Of the patterns that were seen."""

    counts: NDArray[np.uint32]  # [batch, pattern]
    is_minus: NDArray[np.uint8]  # the top spin
    chances: Floats  # on the tree, given the top spin


class Catalog(NamedTuple):
    """The patterns met so far, numbered from 1 in that order."""

    slots: NDArray[np.uint32]  # a hash table of those numbers, with linear probing
    names: NDArray[np.uint64]
    is_minus: NDArray[np.uint8]  # the top spin
    log_chances: Floats  # given the top spin
    size: NDArray[np.int64]


def tree_like(ends: Ends, ball: int) -> Generator[float, None, NDArray[np.bool_]]:
    """Whether the `ball` shortest walks from each vertex that never turn back all end at different ones."""
    n = len(ends.neighbours)
    result, seen, queue = np.empty(n, bool), np.full(n, -1, np.int32), np.empty((ball, 2), np.uint32)
    step = _STEP // ball + 1
    for first in range(0, n, step):
        _explore(*ends, first, min(n, first + step), seen, queue, result)
        yield 0.0
    return result


def count_patterns(
    ends: Ends, counted: NDArray[np.bool_], batches: list[NDArray[np.int8]], depth: int, matrix: Floats
) -> Generator[float, None, Tally]:
    """Around the `counted` vertices of each batch of replicas; `matrix` is the broadcast matrix."""
    n, degree = ends.neighbours.shape
    room = min(_possible(degree, depth), n * sum(map(len, batches)) * (1 + degree * depth), MAX_PATTERNS) + 3
    catalog = Catalog(
        np.zeros(2 << max(12, room.bit_length()), np.uint32),
        np.zeros(room, np.uint64),
        np.zeros(room, np.uint8),
        np.zeros(room),
        np.ones(1, np.int64),
    )
    counts, names = np.zeros((len(batches), room), np.uint32), np.empty((2, n, degree), np.uint64)
    step = _STEP // (n * degree * depth) + 1
    for index, batch in enumerate(batches):
        for first in range(0, len(batch), step):
            rows = batch[first : first + step]
            if not _tally(*ends, counted, rows, depth, np.log(matrix), catalog, names, counts[index]):
                raise TooLarge(f"at depth {depth} there are more than {MAX_PATTERNS:,} patterns; lower it")
            yield (index + first / len(batch)) / len(batches)
    seen = np.flatnonzero(counts[:, : catalog.size[0]].any(axis=0))
    return Tally(counts[:, seen], catalog.is_minus[seen], np.exp(catalog.log_chances[seen]))


def _possible(degree: int, depth: int) -> int:
    """The number of patterns of every depth up to this one, or some number past the limit."""
    total = branches = 2
    for level in range(1, depth + 1):
        children = degree if level == depth else degree - 1
        total += (branches := 2 * math.comb(branches + children - 1, children))
        if total > MAX_PATTERNS:
            break
    return total


@kernel
def _join_ends(
    edges: NDArray[np.int64],
    used: NDArray[np.uint32],
    neighbours: NDArray[np.uint32],
    opposite: NDArray[np.uint32],
) -> None:
    degree = neighbours.shape[1]
    for edge in range(len(edges)):
        u, v = edges[edge, 0], edges[edge, 1]
        i = used[u]
        used[u] += 1
        j = used[v]
        used[v] += 1
        neighbours[u, i], opposite[u, i] = v, v * degree + j
        neighbours[v, j], opposite[v, j] = u, u * degree + i


@kernel
def _explore(
    neighbours: NDArray[np.uint32],
    opposite: NDArray[np.uint32],
    first: int,
    stop: int,
    seen: NDArray[np.int32],
    queue: NDArray[np.uint32],
    result: NDArray[np.bool_],
) -> None:
    """Search outwards until the queue holds a full ball, or a vertex repeats. It holds (vertex, end)."""
    degree = neighbours.shape[1]
    for root in range(first, stop):
        queue[0, 0], queue[0, 1], seen[root] = root, neighbours.size, root
        head, tail, is_tree = 0, 1, True
        while is_tree and tail < len(queue):
            u, entry = queue[head, 0], queue[head, 1]
            head += 1
            for j in range(degree):
                if u * degree + j != entry:
                    v = neighbours[u, j]
                    is_tree &= seen[v] != root
                    queue[tail, 0], queue[tail, 1], seen[v] = v, opposite[u, j], root
                    tail += 1
        result[root] = is_tree


@kernel
def _tally(
    neighbours: NDArray[np.uint32],
    opposite: NDArray[np.uint32],
    counted: NDArray[np.bool_],
    rows: NDArray[np.int8],
    depth: int,
    log_matrix: Floats,
    catalog: Catalog,
    names: NDArray[np.uint64],
    counts: NDArray[np.uint32],
) -> bool:
    """names[level & 1, v, j] names the branch behind end j of v. False if the catalog is full."""
    n, degree = neighbours.shape
    for is_minus in range(2):
        _enter(catalog, _bare(is_minus), is_minus, names[0, 0, :0], -1, log_matrix)
    for row in range(len(rows)):
        spins = rows[row]
        for level in range(1, depth + 1):
            for v in range(n):
                if catalog.size[0] + degree > len(catalog.names) > MAX_PATTERNS:
                    return False
                is_minus, branches = spins[v] >> 1 & 1, names[level & 1, v if level > 1 else 0]
                total = _bare(is_minus) >> np.uint64(1)
                for j in range(degree):
                    if level == 1:
                        branches[j] = _bare(spins[neighbours[v, j]] >> 1 & 1)
                    total += branches[j]
                if level == depth:
                    if counted[v]:
                        counts[_enter(catalog, scramble(total), is_minus, branches, -1, log_matrix)] += 1
                    continue
                for j in range(degree):
                    name, u = scramble(total - branches[j]), neighbours[v, j]
                    names[~level & 1, u, opposite[v, j] - u * degree] = name
                    _enter(catalog, name, is_minus, branches, j, log_matrix)
    return True


@inline
def _bare(is_minus: int) -> np.uint64:
    """The name of a spin alone."""
    return _PLUS + np.uint64(is_minus) * _MINUS_LESS_PLUS


@inline
def _slot(catalog: Catalog, name: np.uint64) -> np.uint64:
    mask = np.uint64(len(catalog.slots) - 1)
    slot = name & mask
    while catalog.slots[slot] and catalog.names[catalog.slots[slot]] != name:
        slot = (slot + np.uint64(1)) & mask
    return slot


@inline
def _enter(
    catalog: Catalog,
    name: np.uint64,
    is_minus: int,
    branches: NDArray[np.uint64],
    left_out: int,
    log_matrix: Floats,
) -> int:
    """The number of a pattern. A new one gets its chance: a multinomial law on its branches."""
    slot = _slot(catalog, name)
    if not catalog.slots[slot]:
        log_chance, placed = 0.0, 0
        for j in range(len(branches)):
            if j != left_out:
                placed, alike = placed + 1, 0
                for i in range(j + 1):
                    alike += i != left_out and branches[i] == branches[j]
                branch = catalog.slots[_slot(catalog, branches[j])]
                log_chance += catalog.log_chances[branch] + log_matrix[catalog.is_minus[branch], is_minus]
                log_chance += math.log(placed / alike)
        number = catalog.slots[slot] = catalog.size[0]
        catalog.names[number], catalog.is_minus[number] = name, is_minus
        catalog.log_chances[number] = log_chance
        catalog.size[0] += 1
    return catalog.slots[slot]
