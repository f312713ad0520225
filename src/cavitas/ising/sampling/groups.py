"""Groups of replicas. Each has its own random numbers, and is one task for a thread."""

import math
from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.chains.clusters import Clustering, flip_clusters, flip_components
from cavitas.ising.chains.dynamics import Dynamics, Exchanges
from cavitas.ising.chains.heat_bath import raising_coins, uphill_coins
from cavitas.ising.chains.ladder import MOMENTS, Ladder, Probes, temper
from cavitas.ising.chains.observables import new_scratch
from cavitas.ising.chains.single_lane import SingleState, advance_singly
from cavitas.ising.chains.traces import Gauge
from cavitas.ising.chains.word_lanes import Heat, WordState, advance_word
from cavitas.ising.sampling.system import System
from cavitas.lanes.counting import count_lanes, new_tallies
from cavitas.lanes.memory import pack, zeros
from cavitas.lanes.random import new_state
from cavitas.lanes.streams import LOGISTIC, new_source
from cavitas.lanes.transposing import pack_signs, unpack_signs
from cavitas.lanes.vector import LANES, PART_LANES, PARTS

Records = NDArray[np.float64]  # [draw, quantity of `traces`, replica]

_EXCHANGE_COST, _SINGLE_EXCHANGE_COST, _LISTED_EXCHANGE_COST = 3, 6, 3  # against a flip
_FEWEST_SHARING_PAIRS = 100  # spins of the rarer kind
_HYBRID_BURST = 8  # sweeps; k moves, and with it the cost of a step


class Aid(IntEnum):
    """Moves beside the chain's own, between two draws. Each includes those before it."""

    NONE = 0
    COMPONENT_FLIPS = 1
    CLUSTER_FLIPS = 2


def heat_of(system: System, dynamics: Dynamics, scales: NDArray[np.float64]) -> Heat:
    lanes = scales[:, None].repeat(LANES, axis=1)
    no_coins = np.empty((len(scales), 0, 0, 0, 0, 0), np.uint64)
    uphill = uphill_coins(system.couplings, lanes) if isinstance(dynamics, Exchanges) else no_coins
    return Heat(lanes, system.uniform, raising_coins(system.couplings, system.uniform, scales), uphill)


def _single_sweep_work(system: System, dynamics: Dynamics) -> float:
    cost = _SINGLE_EXCHANGE_COST if isinstance(dynamics, Exchanges) else 1
    cost = _LISTED_EXCHANGE_COST if dynamics.only_draws_pairs() else cost
    return 50 + cost * (2 * system.n + 0.5 * system.weights.nnz)


class SingleGroup:
    """Replicas that run one at a time, in place in `signs`."""

    def __init__(
        self, system: System, dynamics: Dynamics, signs: NDArray[np.int8], rng: np.random.Generator
    ) -> None:
        self.signs, self.width = signs, len(signs)
        self._dynamics, self._lists = dynamics, system.weighted_lists
        self._sweep_work = len(signs) * _single_sweep_work(system, dynamics)
        listed, places = np.empty((2, 2, system.n * dynamics.draws_pairs()), np.uint32)
        pulls = np.empty((2, system.n), np.promote_types(system.weighted_lists.weights.dtype, np.int32))
        if dynamics.only_draws_pairs():
            k = int(np.count_nonzero(signs[0] > 0))
            sites, minus_places, filters = new_source(rng, k), new_source(rng, system.n - k), system.filters
        else:
            sites = minus_places = new_source(rng, system.n)
            filters = np.empty(0, np.int64)
        cold, noise = np.zeros(2, bool), new_source(rng, LOGISTIC)
        self._state = SingleState(signs, pulls, cold, sites, noise, listed, places, minus_places, filters)

    def plan(self) -> tuple[float, float]:
        """The work of a sweep, and for how many sweeps that holds."""
        return self._sweep_work, math.inf

    def advance(self, sweeps: int, steps: int, records: Records) -> None:
        advance_singly(self._dynamics, self._lists, self._state, sweeps, steps, records)

    def write_back(self) -> None:
        pass  # `signs` is the state itself


class WordGroup:
    """Up to 512 replicas that share their sites, at each rung of a ladder. `signs` is their start."""

    width = LANES

    def __init__(
        self,
        system: System,
        dynamics: Dynamics,
        signs: NDArray[np.int8],
        rng: np.random.Generator,
        heat: Heat,
    ) -> None:
        self.signs = signs
        self._system, self._dynamics, self._rng, self._heat = system, dynamics, rng, heat
        couplings, parts = system.couplings, -(-len(signs) // PART_LANES)
        spins = zeros((len(heat.scales), system.n, PARTS))
        pack_signs(signs, spins[0])
        spins[1:] = spins[0]
        generator = new_state(rng)
        counters = zeros((2, system.n.bit_length(), PARTS))
        self.in_use = pack(np.arange(LANES) < len(signs))
        self._word = WordState(spins, self.in_use, parts, generator, new_source(rng, system.n), counters)
        self._gauge = Gauge(system.edges, new_tallies(1), zeros((LANES,), np.float64))
        log_weights = zeros(heat.scales.shape, np.float64)
        self._ladder = Ladder(spins, heat.scales, heat.uphill, generator, log_weights, new_scratch(couplings))
        self.probes = Probes(np.zeros(heat.scales.shape), np.empty((0, LANES)))
        self.moments = np.zeros((MOMENTS, *heat.scales.shape))
        degrees = np.diff(couplings.offsets).astype(np.float64)
        flips = np.where(degrees <= couplings.counted_degree, 15 + 2 * degrees, parts * (15 + 2 * degrees))
        self._flip_work = len(spins) * (100 + float(flips.sum()))
        self._singly = False

    @property
    def spins(self) -> NDArray[np.uint64]:
        """Of the top rung."""
        return self._word.spins[-1]

    def plan(self) -> tuple[float, float]:
        """The work of a sweep, and for how many sweeps that holds.

        Where a replica has few spins of one kind, the pairs that it happens to get would tie it to the other
        lanes, and few pairs would suit it. Then all run singly.
        """
        if not isinstance(self._dynamics, Exchanges):
            return self._flip_work, math.inf
        work, n = _EXCHANGE_COST * self._flip_work, self._system.n
        if self._dynamics.draws_pairs():
            k = self.plus_counts(self.spins)
            fewest = np.minimum(k, n - k).min()
            work *= n / (2 * max(fewest, 1)) * n / (n - fewest)
            singly = len(self.signs) * _single_sweep_work(self._system, self._dynamics)
            self._singly = fewest < _FEWEST_SHARING_PAIRS or singly < work
            work = singly if self._singly else work
        return work, _HYBRID_BURST if self._dynamics.floor else math.inf

    def advance(self, sweeps: int, steps: int, records: Records) -> None:
        if not self._singly:
            couplings = self._system.couplings
            advance_word(
                self._dynamics, couplings, self._heat, self._word, self._gauge, sweeps, steps, records
            )
            return
        self.write_back()
        SingleGroup(self._system, self._dynamics, self.signs, self._rng).advance(sweeps, steps, records)
        pack_signs(self.signs, self.spins)

    def write_back(self) -> None:
        unpack_signs(self.spins, self.signs)

    def plus_counts(self, words: NDArray[np.uint64]) -> NDArray[np.float64]:
        counts = np.empty(LANES)
        count_lanes(self._gauge.tallies, words, counts)
        return counts[: len(self.signs)]

    def aid(self, aid: Aid) -> Iterator[float]:
        """Offer flips, then exchanges between rungs, which add to `moments`. Yields each step's work."""
        if aid:
            before = self._word.spins.copy() if self._dynamics.floor else None
            fields = self._heat.scales[:, :1] * self._system.couplings.fields + self._system.uniform
            components = self._system.component_lists
            flip_components(components, fields, self._word.spins, self.in_use, self._word.generator)
            self._keep_floor(before)
            yield 30_000 + 30 * fields.size
        if aid == Aid.CLUSTER_FLIPS:
            yield from self._flip_clusters()
        if len(self._word.spins) > 1:
            temper(self._system.couplings, self._ladder, self.probes, self.moments)
            yield 20_000 + self._flip_work / 2

    def _flip_clusters(self) -> Iterator[float]:
        """At the top rung."""
        system, before = self._system, self._word.spins.copy() if self._dynamics.floor else None
        work = 10.0 * (system.n + len(system.edges.tails))
        self.write_back()
        for rows in np.array_split(self.signs, min(len(self.signs), 1 + int(len(self.signs) * work / 1e8))):
            flip_clusters(self._clustering, rows)
            yield 30_000 + len(rows) * work
        pack_signs(self.signs, self.spins)
        self._keep_floor(before)

    @cached_property
    def _clustering(self) -> Clustering:
        system, rng = self._system, self._rng
        uniforms, noise = new_source(rng, system.n), new_source(rng, LOGISTIC)
        kept, parents = np.empty(len(system.edges.tails), np.uint32), np.empty(system.n, np.uint32)
        return Clustering(
            system.edges,
            system.bond_chances,
            system.fields,
            uniforms,
            noise,
            kept,
            parents,
            np.empty(system.n),
        )

    def _keep_floor(self, before: NDArray[np.uint64] | None) -> None:
        """Take back a move in the lanes where it left too few plus spins."""
        for words, old in () if before is None else zip(self._word.spins, before, strict=True):
            too_few = np.zeros(LANES, bool)
            too_few[: len(self.signs)] = self.plus_counts(words) < self._dynamics.floor
            words ^= (words ^ old) & pack(too_few)
