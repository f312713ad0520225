"""Metropolis sweeps of 16 replicas, as kernels on plain arrays. Bit l of `spins[v]` is a side in lane l.

These serve a search and sample no distribution: they use single precision and a table of noise.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.jit import inline, kernel
from cavitas.lanes.singles import SINGLE_LANES, Singles, single_in, singles_at, singles_of
from cavitas.lanes.vector import less, where

Spins = NDArray[np.uint16]
Floats32 = NDArray[np.float32]

_NOISE_BITS = 12
_MULTIPLIER = np.uint64(6364136223846793005)  # of Knuth's linear congruential generator
_DRIFT = 0.03  # the share of the spring's force that each sweep adds to the bias, a Lagrange multiplier
_FEW_EDGES = np.uint64(8)
_SUMMED_AT_ONCE = 1024  # vertices, before single precision would lose digits

# The rows of the array `state`, which has a column for each lane.
COST, IMBALANCE, BIAS, SCORE = range(4)


class Layout(NamedTuple):
    """Adjacency lists in the order of a sweep."""

    offsets: NDArray[np.uint32]
    neighbours: NDArray[np.uint32]
    weights: Floats32  # doubled
    totals: Floats32  # [vertex]: the sum of its weights, not doubled
    sizes: Floats32  # empty if nothing must balance


class Steps(NamedTuple):
    """What each sweep of one call does."""

    seeds: NDArray[np.uint64]
    temperatures: Floats32
    springs: Floats32  # the stiffness of the penalty on imbalance
    selections: NDArray[np.bool_]  # whether a selection follows


class Record(NamedTuple):
    """The best state at the end of any sweep, in lane 0."""

    cost: NDArray[np.float64]
    spins: Spins
    slack: float  # the imbalance that is free
    price: float  # of each further unit


def new_noise(rng: np.random.Generator) -> Floats32:
    """Exponential variates. A vertex reads 16 in a row, from a random place."""
    count = (1 << _NOISE_BITS) + SINGLE_LANES
    return rng.permutation(-np.log((np.arange(count) + 0.5) / count)).astype(np.float32)


@inline
def _with_edge(layout: Layout, spins: Spins, entry: np.uint64, pull: Singles) -> Singles:
    return where(spins[layout.neighbours[entry]], pull + layout.weights[entry], pull)


@inline
def _pull(layout: Layout, spins: Spins, vertex: int) -> Singles:
    """What it costs to move the vertex from side 1 to side 0."""
    entry, end = np.uint64(layout.offsets[vertex]), np.uint64(layout.offsets[vertex + 1])
    pull, one, two = singles_of(-layout.totals[vertex]), np.uint64(1), np.uint64(2)
    if end - entry > _FEW_EDGES:  # two sums, so that an addition need not wait for the one before
        second = singles_of(np.float32(0))
        while entry + one < end:
            pull = _with_edge(layout, spins, entry, pull)
            second = _with_edge(layout, spins, entry + one, second)
            entry += two
        pull += second
    while entry < end:
        pull = _with_edge(layout, spins, entry, pull)
        entry += one
    return pull


@kernel
def measure(layout: Layout, spins: Spins, state: NDArray[np.float64]) -> None:
    """Count each lane's cost and imbalance afresh."""
    for lane in range(SINGLE_LANES):
        state[COST, lane] = state[IMBALANCE, lane] = 0.0
    for start in range(0, len(spins), _SUMMED_AT_ONCE):
        cost = imbalance = singles_of(np.float32(0))
        for vertex in range(start, min(start + _SUMMED_AT_ONCE, len(spins))):
            pull = _pull(layout, spins, vertex)
            cost += where(spins[vertex], -pull, pull) + layout.totals[vertex]
            if len(layout.sizes):
                size = layout.sizes[vertex]
                imbalance = where(spins[vertex], imbalance + size, imbalance - size)
        for lane in range(SINGLE_LANES):
            state[COST, lane] += single_in(cost, lane) / 4
            state[IMBALANCE, lane] += single_in(imbalance, lane)


@inline
def _sweep(
    layout: Layout,
    spins: Spins,
    noise: Floats32,
    seed: np.uint64,
    temperature: np.float32,
    spring: np.float32,
    offset: Singles,
    is_balanced: bool,
) -> tuple[Singles, Singles]:
    """Returns the changes of cost and imbalance. The imbalance m costs spring * (m + offset)^2 / 4."""
    change = shift = recent = older = singles_of(np.float32(0))
    for vertex in range(len(spins)):
        pull, spin = _pull(layout, spins, vertex), spins[vertex]
        cost = where(spin, pull, -pull)
        seed = seed * _MULTIPLIER + np.uint64(1)
        allowance = singles_at(noise, seed >> np.uint64(64 - _NOISE_BITS)) * temperature
        if is_balanced:
            size = layout.sizes[vertex]
            step = where(spin, singles_of(-size), singles_of(size))
            # Reading the imbalance of two vertices ago lets the processor overlap their updates.
            flips = less(step * spring * older, allowance - cost - step * spring * (offset + step))
            older, recent = recent, shift
            shift = where(flips, shift + (step + step), shift)
        else:
            flips = less(cost, allowance)
        change = where(flips, change + cost, change)
        spins[vertex] = spin ^ flips
    return change, shift


@inline
def _select(spins: Spins, state: NDArray[np.float64]) -> None:
    """The lane with the best score since the last selection replaces the one with the worst."""
    best = worst = 0
    for lane in range(SINGLE_LANES):
        best = lane if state[SCORE, lane] < state[SCORE, best] else best
        worst = lane if state[SCORE, lane] > state[SCORE, worst] else worst
    source, target = np.uint16(1 << best), np.uint16(1 << worst)
    for vertex in range(len(spins)):
        spins[vertex] = spins[vertex] | target if spins[vertex] & source else spins[vertex] & ~target
    for row in range(SCORE):
        state[row, worst] = state[row, best]
    for lane in range(SINGLE_LANES):
        state[SCORE, lane] = 0.0


@kernel
def run_sweeps(
    layout: Layout,
    spins: Spins,
    noise: Floats32,
    steps: Steps,
    state: NDArray[np.float64],
    scratch: Floats32,
    record: Record,
) -> None:
    """Keeps the state and the record up to date. `scratch` has a place for each lane."""
    for sweep in range(len(steps.seeds)):
        seed, temperature, spring = steps.seeds[sweep], steps.temperatures[sweep], steps.springs[sweep]
        for lane in range(SINGLE_LANES):
            scratch[lane] = state[IMBALANCE, lane] + state[BIAS, lane] / spring
        offset = singles_at(scratch, 0)
        if len(layout.sizes):
            change, shift = _sweep(layout, spins, noise, seed, temperature, spring, offset, True)
        else:
            change, shift = _sweep(layout, spins, noise, seed, temperature, spring, offset, False)
        best = -1
        for lane in range(SINGLE_LANES):
            cost = state[COST, lane] = state[COST, lane] + single_in(change, lane)
            imbalance = state[IMBALANCE, lane] = state[IMBALANCE, lane] + single_in(shift, lane)
            state[BIAS, lane] += _DRIFT * spring * imbalance
            state[SCORE, lane] += cost + imbalance * (spring * imbalance / 4 + state[BIAS, lane] / 2)
            cost += record.price * max(abs(imbalance) - record.slack, 0.0)
            if cost < record.cost[0]:
                best, record.cost[0] = lane, cost
        if best >= 0:
            for vertex in range(len(spins)):
                record.spins[vertex] = spins[vertex] >> best
        if steps.selections[sweep]:
            _select(spins, state)
