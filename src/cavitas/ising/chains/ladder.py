"""512 Kawasaki chains, each a ladder of replicas at rising scales: parallel tempering.

A ladder of one rung is a plain chain. A round is two sweeps of every rung, a measurement, and an offer
of exchange between each two neighbouring rungs.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.chains.couplings import Couplings
from cavitas.ising.chains.kawasaki import sweep
from cavitas.ising.chains.observables import Scratch, add_flip_rates, measure_log_weight, settle_flip_rates
from cavitas.jit import inline, kernel
from cavitas.lanes.memory import registers, vectors, with_part
from cavitas.lanes.random import STATE_WORDS, copy_state, random_reals
from cavitas.lanes.reals import exp
from cavitas.lanes.vector import PARTS, less, where, word_of

SWEEPS_PER_ROUND = 2

# What is summed at each rung, with x the log weight less its reference: x, x^2, and exp(x * step / 2)
# for the steps in scale to the rungs above and below.
MOMENTS = 4
EXCESS, SQUARE, UPWARD, DOWNWARD = range(MOMENTS)


class Ladder(NamedTuple):
    spins: NDArray[np.uint64]  # [rung, vertex, part]
    scales: NDArray[np.float64]  # [rung, lane]
    coins: NDArray[np.uint64]  # `uphill_coins` of each rung
    generator: NDArray[np.uint64]
    log_weights: NDArray[np.float64]  # [rung, lane], as last measured
    scratch: Scratch


class Probes(NamedTuple):
    """Constants that the measurements are taken against."""

    references: NDArray[np.float64]  # [rung, lane]: a typical log weight
    shifts: NDArray[np.float64]  # [direction, lane]: see `add_flip_rates`; empty to skip flip rates


@inline
def _add_moments(ladder: Ladder, probes: Probes, rung: int, sums: NDArray[np.float64]) -> None:
    above = vectors(ladder.scales[min(rung + 1, len(ladder.scales) - 1)])
    below = vectors(ladder.scales[max(rung - 1, 0)])
    for part in range(PARTS):
        excess = vectors(ladder.log_weights[rung])[part] - vectors(probes.references[rung])[part]
        vectors(sums[EXCESS, rung])[part] += excess
        vectors(sums[SQUARE, rung])[part] += excess * excess
        for moment, other in (UPWARD, above), (DOWNWARD, below):
            half_step = 0.5 * (other[part] - vectors(ladder.scales[rung])[part])
            vectors(sums[moment, rung])[part] += exp(excess * half_step)


@inline
def _offer_exchange(ladder: Ladder, rung: int) -> None:
    """Swap the states of a rung and the one above, lane by lane, by the Metropolis rule."""
    state = registers(STATE_WORDS)
    copy_state(vectors(ladder.generator), state)
    lower, upper = vectors(ladder.log_weights[rung]), vectors(ladder.log_weights[rung + 1])
    swapped = word_of(0)
    for part in range(PARTS):
        step = vectors(ladder.scales[rung + 1])[part] - vectors(ladder.scales[rung])[part]
        taken = less(random_reals(state), exp(step * (lower[part] - upper[part])))
        lower[part], upper[part] = (
            where(taken, upper[part], lower[part]),
            where(taken, lower[part], upper[part]),
        )
        swapped = with_part(swapped, part, taken)
    copy_state(state, vectors(ladder.generator))
    lower_spins, upper_spins = vectors(ladder.spins[rung]), vectors(ladder.spins[rung + 1])
    for vertex in range(ladder.spins.shape[1]):
        changed = swapped & (lower_spins[vertex] ^ upper_spins[vertex])
        lower_spins[vertex] ^= changed
        upper_spins[vertex] ^= changed


@inline
def _offer_exchanges(ladder: Ladder) -> None:
    """Even pairs, then odd ones: a state that is moving along the ladder keeps its direction."""
    for parity in range(2):
        for rung in range(parity, len(ladder.spins) - 1, 2):
            _offer_exchange(ladder, rung)


@kernel
def temper(couplings: Couplings, ladder: Ladder, probes: Probes, moments: NDArray[np.float64]) -> None:
    """The end of a round, for chains whose sweeps are made elsewhere."""
    for rung in range(len(ladder.spins)):
        measure_log_weight(couplings, ladder.spins[rung], ladder.scratch, vectors(ladder.log_weights[rung]))
        _add_moments(ladder, probes, rung, moments)
    _offer_exchanges(ladder)


@kernel
def advance(
    couplings: Couplings,
    ladder: Ladder,
    probes: Probes,
    rounds: int,
    moments: NDArray[np.float64],
    rates: NDArray[np.float64],
) -> None:
    """Run some rounds, adding to moments[moment, rung, lane] and the top rung's rates[direction, lane]."""
    rungs = len(ladder.spins)
    for _ in range(rounds):
        for rung in range(rungs):
            spins = ladder.spins[rung]
            for _ in range(SWEEPS_PER_ROUND):
                sweep(couplings, spins, ladder.generator, ladder.scales[rung], ladder.coins[rung])
            measure_log_weight(couplings, spins, ladder.scratch, vectors(ladder.log_weights[rung]))
            _add_moments(ladder, probes, rung, moments)
        if len(probes.shifts):
            add_flip_rates(couplings, ladder.spins[rungs - 1], probes.shifts, ladder.scratch, rates)
        _offer_exchanges(ladder)
    settle_flip_rates(couplings, probes.shifts, ladder.scratch, rates)
