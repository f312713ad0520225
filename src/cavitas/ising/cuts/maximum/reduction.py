"""Exact removal of vertices whose best side follows from their neighbours', where nothing must balance.

A vertex goes if it has at most three edges (the star-triangle rule), or one edge that outweighs the rest.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.arrays import Indices
from cavitas.ising.cuts.problem import Problem, Sides
from cavitas.jit import inline, kernel

_LISTING_WORK, _REMOVAL_WORK = 15.0, 35.0  # for each entry

_NONE = -1
_WIDEST = 12  # the most edges of a vertex that goes, and of one that is searched for an edge


class _Links(NamedTuple):
    """Edge e has the halves 2e and 2e + 1. Halves that lead to a removed vertex are dropped when met."""

    first: Indices  # [vertex]: a half, or _NONE
    degrees: Indices  # [vertex]; _NONE once it is removed
    following: Indices  # [half]
    targets: Indices  # [half]
    weights: NDArray[np.float64]  # [edge]


class Reduction(NamedTuple):
    core: Problem  # it has an edge, or else no vertex
    kept: NDArray[np.bool_]
    removed: Indices
    links: _Links | None

    def restore(self, core_sides: Sides, rng: np.random.Generator) -> Sides:
        """The best sides of all vertices, given those of the core. Ties are broken at random."""
        sides = rng.integers(2, size=len(self.kept), dtype=np.bool_)
        sides[self.kept] = core_sides
        if self.links is not None:
            _put_back(self.links, self.removed, sides)
        return sides


def reduction_work(problem: Problem) -> float:
    removable = np.count_nonzero(_is_removable(problem)) / problem.n
    return 3e5 + _LISTING_WORK * problem.entries + _REMOVAL_WORK * removable * problem.scattered_entries


def _is_removable(problem: Problem) -> NDArray[np.bool_]:
    """At the outset."""
    offsets, sizes = problem.adjacency.indptr, np.abs(problem.adjacency.data)
    degrees = np.diff(offsets)
    is_removable = degrees <= 3
    if sizes.size and 3 * sizes.min() <= sizes.max():
        joined = np.flatnonzero(degrees)
        largest, total = (ufunc.reduceat(sizes, offsets[joined]) for ufunc in (np.maximum, np.add))
        is_removable[joined] |= (2 * largest >= total) & (degrees[joined] <= _WIDEST)
    return is_removable


def reduced(problem: Problem) -> Reduction:
    n, is_waiting = problem.n, _is_removable(problem)
    if not is_waiting.any():
        return Reduction(problem, ~is_waiting, np.empty(0, np.int32), None)
    room = len(problem.weights) + 3 * n + _WIDEST
    links = _Links(
        np.full(n, _NONE, np.int32),
        np.zeros(n, np.int32),
        np.empty(2 * room, np.int32),
        np.empty(2 * room, np.int32),
        np.zeros(room),
    )
    removed = np.empty(n, np.int32)
    scratch = np.empty(n, np.int32), is_waiting, np.empty(_WIDEST, np.int32)
    count, edges = _remove_all(problem.tails, problem.heads, problem.weights, links, removed, *scratch)
    kept = links.degrees != _NONE
    tails, heads = links.targets[: 2 * edges].reshape(-1, 2).T
    inside, places = np.flatnonzero(kept[tails] & kept[heads]), kept.cumsum(dtype=np.int32) - 1
    core = Problem.of(n - count, places[tails[inside]], places[heads[inside]], links.weights[inside])
    if not len(core.weights):  # parallel edges between hubs have cancelled, so any sides will do
        core, kept = replace(core, n=0), np.zeros(n, np.bool_)
    return Reduction(core, kept, removed[:count], links)


@inline
def _append(links: _Links, edge: int, u: int, v: int, weight: float) -> None:
    links.weights[edge] = weight
    for half, owner, target in (2 * edge, u, v), (2 * edge + 1, v, u):
        links.following[half], links.targets[half] = links.first[owner], target
        links.first[owner] = half
        links.degrees[owner] += 1


@inline
def _live(links: _Links, half: int) -> int:
    """The first half from this one on that still leads somewhere."""
    while half != _NONE and (links.degrees[links.targets[half]] == _NONE or links.weights[half >> 1] == 0):
        half = links.following[half]
    return half


@inline
def _join(links: _Links, edges: int, u: int, v: int, weight: float) -> int:
    """Add weight between two vertices, and return the number of edges. Hubs may get parallel ones."""
    if weight == 0 or u == v:
        return edges
    if links.degrees[u] > links.degrees[v]:
        u, v = v, u
    half = links.first[u] = _live(links, links.first[u])
    for _ in range(_WIDEST):
        if half == _NONE:
            break
        if links.targets[half] == v:
            links.weights[half >> 1] += weight
            if links.weights[half >> 1] == 0:
                links.degrees[u] -= 1
                links.degrees[v] -= 1
            return edges
        links.following[half] = _live(links, links.following[half])
        half = links.following[half]
    _append(links, edges, u, v, weight)
    return edges + 1


@inline
def _gather(links: _Links, vertex: int, star: Indices) -> float:
    """List a vertex's halves, the heaviest first, and return by how much the others outweigh that.

    Its own list is left with just these, which `_put_back` relies on.
    """
    half = links.first[vertex] = _live(links, links.first[vertex])
    others = 0.0
    for place in range(links.degrees[vertex]):
        star[place] = half
        if place:
            if abs(links.weights[half >> 1]) > abs(links.weights[star[0] >> 1]):
                star[0], star[place] = half, star[0]
            others += abs(links.weights[star[place] >> 1])
        links.following[half] = _live(links, links.following[half])
        half = links.following[half]
    return others - abs(links.weights[star[0] >> 1]) if links.degrees[vertex] else 0.0


@inline
def _remove(links: _Links, edges: int, vertex: int, star: Indices, surplus: float) -> int:
    """Hand the vertex's edges to its heaviest neighbour. Half of a surplus goes between the other two."""
    degree, links.degrees[vertex] = links.degrees[vertex], _NONE
    for place in range(degree):
        links.degrees[links.targets[star[place]]] -= 1
    for place in range(1, degree + (surplus > 0)):
        one, other = (star[0], star[place]) if place < degree else (star[1], star[2])
        first, second = links.weights[one >> 1], links.weights[other >> 1]
        size = abs(second) - surplus / 2 if place < degree else surplus / 2
        weight = size if (first > 0) == (second > 0) else -size
        edges = _join(links, edges, links.targets[one], links.targets[other], weight)
    return edges


@kernel
def _remove_all(
    tails: Indices,
    heads: Indices,
    weights: NDArray[np.float64],
    links: _Links,
    removed: Indices,
    waiting: Indices,
    is_waiting: NDArray[np.bool_],
    star: Indices,
) -> tuple[int, int]:
    """Returns the numbers of vertices removed and of edges used. `waiting` is a circular queue."""
    n, edges, count = len(removed), len(weights), 0
    for edge in range(edges):
        _append(links, edge, tails[edge], heads[edge], weights[edge])
    front = back = 0
    for vertex in range(n):
        waiting[back] = vertex
        back += is_waiting[vertex]
    while front < back and edges + _WIDEST <= len(links.weights):
        vertex = waiting[front % n]
        front, degree, is_waiting[vertex] = front + 1, links.degrees[vertex], False
        if degree > _WIDEST:
            continue
        surplus = max(_gather(links, vertex, star), 0.0)
        if surplus > 0 and degree > 3:
            continue
        edges = _remove(links, edges, vertex, star, surplus)
        removed[count], count = vertex, count + 1
        for place in range(degree):
            neighbour = links.targets[star[place]]
            if not is_waiting[neighbour]:
                waiting[back % n], is_waiting[neighbour], back = neighbour, True, back + 1
    return count, edges


@kernel
def _put_back(links: _Links, removed: Indices, sides: Sides) -> None:
    for place in range(len(removed) - 1, -1, -1):
        vertex, pull = removed[place], 0.0
        half = links.first[vertex]
        while half != _NONE:
            pull += links.weights[half >> 1] * (1.0 if sides[links.targets[half]] else -1.0)
            half = links.following[half]
        if pull != 0:
            sides[vertex] = pull > 0
