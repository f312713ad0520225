"""Starting states with a given number of plus spins in each lane."""

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.chains.couplings import Couplings
from cavitas.jit import inline, kernel
from cavitas.lanes.memory import pack


def raise_in_order(order: NDArray[np.int64], plus_counts: NDArray[np.int64]) -> NDArray[np.uint64]:
    """Spins in which lane j has the first plus_counts[j] vertices of the order plus."""
    levels = np.unique(np.append(plus_counts, [0, len(order)]))
    spins = np.empty((len(order), len(plus_counts) // 64), np.uint64)
    spins[order] = pack(plus_counts >= levels[1:, None]).repeat(np.diff(levels), axis=0)
    return spins


def greedy_order(couplings: Couplings, rng: np.random.Generator, from_plus: bool) -> NDArray[np.int64]:
    """From all minus, always raise the spin that gains most, ties at random; or lower them from all plus.

    In a ferromagnet the first grows one compact droplet, and the second leaves the densest core.
    """
    n = len(couplings.fields)
    jitter = 1e-6 * np.abs(couplings.strengths[:1]).sum()
    gains = (-2 if from_plus else 2) * couplings.fields + jitter * rng.random(n)
    order = np.empty(n, np.int64)
    _fill_greedily(couplings, gains, np.tile(np.arange(n, dtype=np.uint32), 2), order)
    return order[::-1] if from_plus else order


@inline
def _replay(gains: NDArray[np.float64], winners: NDArray[np.uint32], match: int) -> None:
    left, right = winners[2 * match], winners[2 * match + 1]
    winners[match] = left if gains[left] >= gains[right] else right


@inline
def _set_gain(gains: NDArray[np.float64], winners: NDArray[np.uint32], vertex: int, gain: float) -> None:
    gains[vertex] = gain
    match = (len(gains) + vertex) >> 1
    while match:
        before = winners[match]
        _replay(gains, winners, match)
        if winners[match] == before != vertex:
            break
        match >>= 1


@kernel
def _fill_greedily(
    couplings: Couplings, gains: NDArray[np.float64], winners: NDArray[np.uint32], order: NDArray[np.int64]
) -> None:
    """`winners` is a knockout tournament of the vertices: leaves from index n on, the final at index 1."""
    n = len(order)
    for vertex in range(n):
        for entry in range(couplings.offsets[vertex], couplings.offsets[vertex + 1]):
            gains[vertex] -= couplings.strengths[entry]
    for match in range(n - 1, 0, -1):
        _replay(gains, winners, match)
    for position in range(n):
        order[position] = vertex = winners[1]
        _set_gain(gains, winners, vertex, -np.inf)
        for entry in range(couplings.offsets[vertex], couplings.offsets[vertex + 1]):
            neighbour = couplings.neighbours[entry]
            _set_gain(gains, winners, neighbour, gains[neighbour] + 2 * couplings.strengths[entry])
