"""Quick passes through a graph, which start a search or finish it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.arrays import Indices
from cavitas.ising.cuts.problem import Lists, Problem, Sides
from cavitas.jit import kernel

_UNSEEN = -1
_ROUNDING = 1e-14  # a gain below this share of a vertex's weights may be none


class Walk(NamedTuple):
    order: Indices  # of discovery
    components: Indices  # [vertex], numbered in that order
    sides: Sides  # those that suit the edges by which the vertices were found


def breadth_first(problem: Problem, root: int = 0, *, until_frustrated: bool = False) -> Walk:
    """A walk that stops at the first edge that its sides do not suit is incomplete."""
    n = problem.n
    walk = Walk(np.empty(n, np.int32), np.full(n, _UNSEEN, np.int32), np.zeros(n, np.bool_))
    _spread(problem.lists, root, until_frustrated, *walk)
    return walk


def descended(problem: Problem, sides: Sides) -> Sides:
    """Move single vertices until none gains by it."""
    sides, is_doubtful = sides.copy(), np.ones(problem.n, np.bool_)
    while _descend(problem.lists, is_doubtful, sides):
        pass
    return sides


def balanced(problem: Problem, sides: Sides) -> Sides:
    """Move the cheapest vertices off the larger side, until the sides differ by at most one vertex."""
    while (excess := abs(surplus := 2 * int(np.count_nonzero(sides)) - problem.n) // 2) > 0:
        is_large = sides if surplus > 0 else ~sides
        costs = np.where(is_large, problem.adjacency @ (2.0 * is_large - 1), np.inf)
        count = (excess + 1) // 2  # the costs of the rest will have changed
        sides = sides.copy()
        sides[costs.argmin() if count == 1 else costs.argpartition(count)[:count]] ^= True
    return sides


@kernel
def _spread(
    lists: Lists,
    root: int,
    until_frustrated: bool,
    order: Indices,
    components: Indices,
    sides: Sides,
) -> None:
    offsets, neighbours, weights = lists
    found, component = 0, -1
    for place in range(len(order)):
        if place == found:
            while components[root] != _UNSEEN:
                root = (root + 1) % len(order)
            found, component = found + 1, component + 1
            order[place], components[root] = root, component
        vertex = order[place]
        for entry in range(offsets[vertex], offsets[vertex + 1]):
            neighbour = neighbours[entry]
            if components[neighbour] == _UNSEEN:
                order[found], components[neighbour] = neighbour, component
                sides[neighbour] = sides[vertex] ^ (weights[entry] < 0)
                found += 1
            elif until_frustrated and sides[neighbour] != sides[vertex] ^ (weights[entry] < 0):
                return


@kernel
def _descend(
    lists: Lists,
    is_doubtful: NDArray[np.bool_],
    sides: Sides,
) -> bool:
    """One pass. Returns whether anything moved."""
    offsets, neighbours, weights = lists
    has_moved = False
    for vertex in range(len(sides)):
        if is_doubtful[vertex]:
            gain, is_doubtful[vertex] = 0.0, False
            for entry in range(offsets[vertex], offsets[vertex + 1]):
                is_cut = sides[neighbours[entry]] != sides[vertex]
                gain += weights[entry] * (2.0 * is_cut - 1) - _ROUNDING * abs(weights[entry])
            if gain > 0:
                sides[vertex], has_moved = not sides[vertex], True
                for entry in range(offsets[vertex], offsets[vertex + 1]):
                    is_doubtful[neighbours[entry]] = True
    return has_moved
