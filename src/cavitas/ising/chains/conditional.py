"""Sequential Glauber sweeps of 64 chains that sum each spin's probability of plus, given its neighbours.

That has the same mean as the spin, and a far smaller variance unless the neighbours all but fix it.
"""

from typing import NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numpy.typing import NDArray

from cavitas.ising.adjacency import owners_of, row_sums
from cavitas.ising.chains.clusters import ComponentLists, flip_components
from cavitas.ising.chains.couplings import Couplings, prefetch_after, raising_gain
from cavitas.jit import inline, kernel
from cavitas.lanes.memory import items, part_at, registers, vectors
from cavitas.lanes.random import STATE_WORDS, copy_state, random_reals
from cavitas.lanes.reals import EXPONENT_LIMIT, logistic
from cavitas.lanes.scalar import likely, unvectorized
from cavitas.lanes.vector import PART_LANES, PARTS, REALS, Reals, less, primitive, reals_of, where

GROUPS = 8  # lane j is summed into group j mod GROUPS


class Part(NamedTuple):
    """The first 64 lanes of a word."""

    spins: NDArray[np.uint64]  # [1, vertex, part]
    in_use: NDArray[np.uint64]
    generator: NDArray[np.uint64]


class Odds(NamedTuple):
    """The odds against a plus spin as a product over its plus neighbours, which spares an exponential."""

    couplings: Couplings
    uniform: float  # the field that the couplings leave out
    bases: NDArray[np.float64]  # among minus neighbours; 0 where a product could leave the range of doubles
    factors: NDArray[np.float64]  # for each entry


def odds_of(couplings: Couplings, uniform: float) -> Odds:
    offsets, strengths, twice = couplings.offsets, couplings.strengths, 2 * (couplings.fields + uniform)
    fits = np.abs(twice) + row_sums(offsets, np.abs(strengths)) < EXPONENT_LIMIT
    bases = np.exp(np.where(fits, row_sums(offsets, strengths) - twice, -np.inf))
    return Odds(couplings, uniform, bases, np.exp(-2 * strengths * fits[owners_of(offsets)]))


@inline
def _chance_of_plus(odds: Odds, spins: NDArray[np.uint64], vertex: int) -> Reals:
    couplings, base = odds.couplings, items(odds.bases)[vertex]
    if not likely(base > 0):
        return logistic(raising_gain(couplings, spins, vertex, 0) + 2 * odds.uniform)
    against = reals_of(base)
    for entry in range(items(couplings.offsets)[vertex], items(couplings.offsets)[vertex + 1]):
        plus = part_at(spins, unvectorized(items(couplings.neighbours)[entry]), 0)
        against = where(plus, against * items(odds.factors)[entry], against)
    return 1.0 / (1.0 + against)


@primitive(types.none(types.CPointer(types.float64), types.intp, REALS))
def _add_by_group(builder: ir.IRBuilder, sums: ir.Value, row: ir.Value, reals: ir.Value) -> None:
    """Add the lanes to sums[row, group]."""
    address = builder.gep(builder.bitcast(sums, ir.VectorType(ir.DoubleType(), GROUPS).as_pointer()), [row])
    total = builder.load(address, align=8)
    for first in range(0, PART_LANES, GROUPS):
        lanes = ir.VectorType(ir.IntType(32), GROUPS)(list(range(first, first + GROUPS)))
        total = builder.fadd(total, builder.shuffle_vector(reals, reals, lanes))
    builder.store(total, address, align=8)


@kernel
def sum_probabilities(
    odds: Odds,
    components: ComponentLists,
    fields: NDArray[np.float64],
    part: Part,
    sweeps: int,
    sums: NDArray[np.float64],
) -> None:
    """Add to sums[vertex, group]. Each sweep is followed by `flip_components` in the whole `fields`."""
    spins, state = part.spins[0], registers(STATE_WORDS)
    for _ in range(sweeps):
        copy_state(vectors(part.generator), state)
        for vertex in range(len(spins)):
            prefetch_after(odds.couplings, spins, vertex)
            chance = _chance_of_plus(odds, spins, vertex)
            items(spins)[vertex * PARTS] = less(random_reals(state), chance)
            _add_by_group(items(sums), vertex, chance)
        copy_state(state, vectors(part.generator))
        flip_components(components, fields, part.spins, part.in_use, part.generator)
