"""The pulls on the spins of a lone replica, and Kawasaki's chain decided from them.

The pull on a vertex is how much the cut shrinks if a minus spin there becomes plus.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.jit import inline, methods
from cavitas.lanes.memory import items
from cavitas.lanes.scalar import likely, unvectorized
from cavitas.lanes.streams import Stream


class WeightedLists(NamedTuple):
    """Adjacency lists with the graph's own weights, as bytes if they fit."""

    offsets: NDArray[np.uint32]
    neighbours: NDArray[np.uint32]
    weights: NDArray[Any]
    fields: NDArray[np.float64]  # one for each vertex, or one for all
    beta: float
    total: float  # of the weights, each counted from both ends


@inline
def _bit_of(vertex: Any) -> Any:
    return (vertex ^ (vertex >> 6)) & 63


def neighbour_filters(lists: WeightedLists) -> NDArray[np.int64]:
    """For each vertex, the `_bit_of` each of its neighbours."""
    filters, joined = np.zeros(len(lists.offsets) - 1, np.int64), np.flatnonzero(np.diff(lists.offsets))
    filters[joined] = np.bitwise_or.reduceat(np.int64(1) << _bit_of(lists.neighbours), lists.offsets[joined])
    return filters


@inline
def sum_pull(lists: WeightedLists, spins: Any, vertex: int) -> float:
    offsets, neighbours = items(lists.offsets), items(lists.neighbours)
    total = lists.weights.dtype.type(0) + 0
    for entry in range(offsets[vertex], offsets[vertex + 1]):
        total += items(lists.weights)[entry] * spins[unvectorized(neighbours[entry])]
    return total


@inline
def shift_pulls(lists: WeightedLists, pulls: Any, vertex: int, change: int) -> None:
    """Of the neighbours of a vertex whose spin changes by so much."""
    offsets, neighbours = items(lists.offsets), items(lists.neighbours)
    for entry in range(offsets[vertex], offsets[vertex + 1]):
        pulls[unvectorized(neighbours[entry])] += change * items(lists.weights)[entry]


@inline
def weigh_exchange(lists: WeightedLists, x: int, y: int, shrinkage: float) -> float:
    """The log weight gained as a plus spin moves from x to y, and the cut shrinks by so much."""
    gain, fields = lists.beta * shrinkage, items(lists.fields)
    return gain if likely(len(lists.fields) == 1) else gain + 2 * (fields[y] - fields[x])


@inline
def _weight_between(lists: WeightedLists, x: int, y: int) -> float:
    offsets, total = items(lists.offsets), lists.weights.dtype.type(0) + 0
    for entry in range(offsets[x], offsets[x + 1]):
        total += items(lists.weights)[entry] * (unvectorized(items(lists.neighbours)[entry]) == y)
    return total


@methods
class Exchanger(NamedTuple):
    """Random exchanges at a fixed k. An offer that is refused seldom has to look at any neighbour."""

    lists: WeightedLists
    filters: Any  # `neighbour_filters`
    plus_places: Stream  # below k
    minus_places: Stream  # below n - k
    noise: Stream

    def exchange_listed(self, spins: Any, pulls: Any, listed: Any, steps: int) -> float:
        """`listed` has the plus vertices first. Returns how much the cut shrinks."""
        lists, k, total = self.lists, self.plus_places.source.bound, 0.0
        for _ in range(steps if k and self.minus_places.source.bound else 0):
            here, there = self.plus_places.integer(), k + self.minus_places.integer()
            x, y = listed[here], listed[there]
            shrinkage = pulls[y] - pulls[x]
            if not likely((self.filters[x] >> _bit_of(y)) & (self.filters[y] >> _bit_of(x)) & 1 == 0):
                shrinkage -= 2 * _weight_between(lists, x, y)  # an edge between them stays cut
            if self.noise.real() < weigh_exchange(lists, x, y, shrinkage):
                spins[x], spins[y], listed[here], listed[there] = -1, 1, y, x
                shift_pulls(lists, pulls, x, -2)
                shift_pulls(lists, pulls, y, 2)
                total += shrinkage
        return total
