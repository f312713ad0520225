"""Measurements on one word of replicas, each giving a number for every lane."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.chains.couplings import (
    Couplings,
    count_opposed,
    degree_of,
    favoured_spin,
    prefetch_after,
    raising_gain,
)
from cavitas.jit import inline
from cavitas.lanes.counting import (
    Tallies,
    lanes_in_group,
    lanes_with_remainder,
    new_tallies,
    set_count,
    take_tally,
    tally,
)
from cavitas.lanes.memory import Vectors, registers, vectors, zeros
from cavitas.lanes.reals import logistic
from cavitas.lanes.vector import LANES, PARTS, Reals, any_lane, reals_of, where, word_of

RAISE, LOWER = 0, 1
_ALWAYS_TALLIED = 15  # past this degree, many gains occur in no lane and are skipped


class Scratch(NamedTuple):
    unsatisfied: Tallies  # one counter of edges
    flips: Tallies  # a counter of vertices for each gain and direction of flip
    counts: NDArray[np.float64]


def new_scratch(couplings: Couplings) -> Scratch:
    gains = 2 * max(couplings.counted_degree, 0) + 1
    return Scratch(new_tallies(1), new_tallies(2 * gains), zeros((LANES,), np.float64))


@inline
def measure_log_weight(
    couplings: Couplings, spins: NDArray[np.uint64], scratch: Scratch, out: Vectors
) -> None:
    """The log weight at scale 1, relative to all spins minus."""
    if not couplings.unit:
        for part in range(PARTS):
            out[part] = _real_log_weight(couplings, spins, part)
        return
    words = vectors(spins)
    repelling = 0
    for vertex in range(len(spins)):
        prefetch_after(couplings, spins, vertex)
        for entry in range(couplings.offsets[vertex], couplings.middles[vertex]):
            tally(scratch.unsatisfied, 0, words[vertex] ^ favoured_spin(couplings, words, entry))
            repelling -= couplings.negative[entry]
    take_tally(scratch.unsatisfied, 0, out)
    for part in range(PARTS):
        out[part] = couplings.unit * (repelling - out[part])


@inline
def _real_log_weight(couplings: Couplings, spins: NDArray[np.uint64], part: int) -> Reals:
    total = reals_of(0.0)
    for vertex in range(len(spins)):
        own = spins[vertex, part]
        total = where(own, total + 2 * couplings.fields[vertex], total)
        for entry in range(couplings.offsets[vertex], couplings.middles[vertex]):
            total = where(
                own ^ spins[couplings.neighbours[entry], part], total - couplings.strengths[entry], total
            )
    return total


@inline
def add_flip_rates(
    couplings: Couplings,
    spins: NDArray[np.uint64],
    shifts: NDArray[np.float64],
    scratch: Scratch,
    rates: NDArray[np.float64],
) -> None:
    """Add the total heat-bath rates of raising a minus spin and of lowering a plus spin, at scale 1.

    shifts[RAISE] and shifts[LOWER] are added to each move's gain. Counted vertices are only tallied by
    their gain, until `settle_flip_rates`.
    """
    for vertex in range(len(spins)):
        prefetch_after(couplings, spins, vertex)
        degree = degree_of(couplings, vertex)
        if degree <= couplings.counted_degree:
            if degree < 16:
                _tally_gain(couplings, vectors(spins), vertex, registers(4), scratch.flips)
            else:
                _tally_gain(couplings, vectors(spins), vertex, registers(7), scratch.flips)
            continue
        raising, lowering = vectors(rates[RAISE]), vectors(rates[LOWER])
        for part in range(PARTS):
            plus = spins[vertex, part]
            gain = raising_gain(couplings, spins, vertex, part)
            rate = logistic(
                where(plus, vectors(shifts[LOWER])[part] - gain, vectors(shifts[RAISE])[part] + gain)
            )
            raising[part] = where(plus, raising[part], raising[part] + rate)
            lowering[part] = where(plus, lowering[part] + rate, lowering[part])


@inline
def _tally_gain(
    couplings: Couplings, spins: Vectors, vertex: int, opposed: Vectors, tallies: Tallies
) -> None:
    degree = degree_of(couplings, vertex)
    plus = spins[vertex]
    set_count(opposed, 0)
    count_opposed(couplings, spins, vertex, plus, opposed)
    for group in range((degree >> 2) + 1):
        in_group = lanes_in_group(opposed, group, word_of(-1))
        if degree > _ALWAYS_TALLIED and not any_lane(in_group):
            continue
        for remainder in range(4):
            count = 4 * group + remainder
            if count <= degree:
                lanes = lanes_with_remainder(opposed, remainder, in_group)
                slot = 2 * (couplings.counted_degree + 2 * count - degree)
                tally(tallies, slot + RAISE, lanes & ~plus)
                tally(tallies, slot + LOWER, lanes & plus)


@inline
def settle_flip_rates(
    couplings: Couplings, shifts: NDArray[np.float64], scratch: Scratch, rates: NDArray[np.float64]
) -> None:
    """Move what `add_flip_rates` has tallied into the rates."""
    counts = vectors(scratch.counts)
    for slot in range(len(scratch.flips.added)):
        if scratch.flips.added[slot]:
            take_tally(scratch.flips, slot, counts)
            gain = couplings.unit * ((slot >> 1) - couplings.counted_degree)
            total, shift = vectors(rates[slot & 1]), vectors(shifts[slot & 1])
            for part in range(PARTS):
                total[part] = total[part] + counts[part] * logistic(gain + shift[part])
