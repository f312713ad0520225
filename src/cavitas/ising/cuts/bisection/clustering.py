"""Tightly knit clusters of limited size, which an anneal can then move as single vertices."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.arrays import Indices
from cavitas.ising.cuts.problem import Lists, Problem, renumbered
from cavitas.jit import kernel

_PASSES, _BLOCK = 2, 4096
_STALLED = 0.9  # a level that keeps this share of the vertices is not worth making


class Coarsening(NamedTuple):
    problem: Problem
    clusters: Indices  # of each original vertex
    kinds: NDArray[np.int8]  # of each cluster


def merged(finer: Coarsening, labels: Indices) -> Coarsening:
    """Clusters with one label, which must be of one kind, become one."""
    problem = finer.problem.contracted(np.zeros(finer.problem.n, np.bool_), labels)
    kinds = np.empty(problem.n, np.int8)
    kinds[labels] = finer.kinds
    return Coarsening(problem, labels[finer.clusters], kinds)


def coarsened(level: Coarsening, largest: float, rng: np.random.Generator) -> Coarsening:
    """By label propagation, level by level. A cluster holds one kind of vertex, and at most `largest`."""
    enough = 2 * level.problem.n / largest
    while (n := level.problem.n) > enough:
        lists, sizes = level.problem.lists, np.array(level.problem.sizes)
        tie_breakers = rng.uniform(1, 1.01, len(lists.weights))
        lists = lists._replace(weights=lists.weights * tie_breakers)
        labels, order = np.arange(n, dtype=np.int32), _shuffled_blocks(n, rng)
        _propagate(lists, level.kinds, sizes, largest, order, labels, sizes.copy(), np.zeros(n))
        if (labels := renumbered(labels)).max() + 1 > _STALLED * n:
            break
        level = merged(level, labels)
    return level


def _shuffled_blocks(n: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """An order of the vertices that is random only at short range, and so keeps a large graph's locality."""
    order = (np.arange(0, n, _BLOCK)[:, None] + rng.permutation(min(n, _BLOCK))).ravel()
    return order[order < n]


@kernel
def _propagate(
    lists: Lists,
    kinds: NDArray[np.int8],
    sizes: NDArray[np.float64],
    largest: float,
    order: NDArray[np.int64],
    clusters: Indices,
    loads: NDArray[np.float64],
    bonds: NDArray[np.float64],
) -> None:
    """Each vertex in turn joins the cluster with room to which it is bound the most."""
    offsets, neighbours, weights = lists
    for _ in range(_PASSES):
        for vertex in order:
            own = best = clusters[vertex]
            loads[own] -= sizes[vertex]
            for entry in range(offsets[vertex], offsets[vertex + 1]):
                bonds[clusters[neighbours[entry]]] += weights[entry]
            strongest = 0.0
            for entry in range(offsets[vertex], offsets[vertex + 1]):
                cluster = clusters[neighbours[entry]]
                fits = kinds[cluster] == kinds[vertex] and loads[cluster] + sizes[vertex] <= largest
                if fits and bonds[cluster] > strongest:
                    best, strongest = cluster, bonds[cluster]
                bonds[cluster] = 0.0
            clusters[vertex] = best
            loads[best] += sizes[vertex]
