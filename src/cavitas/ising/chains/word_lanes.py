"""Up to 512 replicas that are offered the same moves, and toss their own coins."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.chains.couplings import (
    PREFETCH_FROM,
    Couplings,
    degree_of,
    prefetch_after,
    raising_gain,
    rough_raising_gain,
)
from cavitas.ising.chains.dynamics import Dynamics
from cavitas.ising.chains.heat_bath import accept_real, raise_counted
from cavitas.ising.chains.kawasaki import exchange
from cavitas.ising.chains.traces import Gauge, record_word
from cavitas.jit import kernel, methods
from cavitas.lanes.counting import LaneCounter
from cavitas.lanes.memory import Vectors, items, prefetch, registers, variable, vectors, with_part
from cavitas.lanes.random import STATE_WORDS, copy_state, random_word
from cavitas.lanes.rough import ROUNDING, Rough
from cavitas.lanes.scalar import unvectorized
from cavitas.lanes.streams import BLOCK, Source, Stream
from cavitas.lanes.vector import Reals, Word, word_of


class Heat(NamedTuple):
    """What decides the moves at each rung of a ladder of temperatures."""

    scales: NDArray[np.float64]  # [rung, lane]
    field: float  # uniform, and the same at every rung
    raising: NDArray[np.uint8]  # `raising_coins`
    uphill: NDArray[np.uint64]  # `uphill_coins`, if there are exchanges


class WordState(NamedTuple):
    spins: NDArray[np.uint64]  # [rung, vertex, part]
    in_use: NDArray[np.uint64]  # the lanes that hold a replica, which are the first ones
    parts: int  # how many parts they reach into
    generator: NDArray[np.uint64]
    sites: Source
    counters: NDArray[np.uint64]  # two, each with the digits to hold n


@methods
class _RealRaise(NamedTuple):
    couplings: Couplings
    spins: NDArray[np.uint64]
    vertex: int
    scale: float
    field: float

    def gain(self, part: int) -> Reals:
        return self.scale * raising_gain(self.couplings, self.spins, self.vertex, part) + 2 * self.field

    def rough_gain(self, part: int, factor: np.float32) -> tuple[Rough, np.float32]:
        gain, error = rough_raising_gain(self.couplings, self.spins, self.vertex, part)
        shift = np.float32(2 * self.field)
        error += np.float32(4 * ROUNDING * abs(shift))
        return factor * np.float32(self.scale) * gain + factor * shift, error


@methods
class WordLanes(NamedTuple):
    """A word of replicas at one rung, as the chains of `dynamics` see it."""

    couplings: Couplings
    heat: Heat
    rung: int
    scale: float
    word: WordState
    spins: NDArray[np.uint64]
    n: int
    state: Vectors
    uniforms: Stream
    plus: Any
    steps: Any

    def is_single(self) -> bool:
        return False

    def every_lane(self) -> Word:
        return vectors(self.word.in_use)[0]

    def spin(self, vertex: int) -> Word:
        return vectors(self.spins)[vertex]

    def fair_coins(self) -> Word:
        return random_word(self.state)

    def in_turn(self, vertex: int) -> int:
        prefetch_after(self.couplings, self.spins, vertex)
        return vertex

    def random_site(self) -> int:
        if self.n > PREFETCH_FROM // 2:  # in three stages, each of which finds the address for the next
            offsets, neighbours = items(self.couplings.offsets), items(self.couplings.neighbours)
            prefetch(offsets, self.uniforms.foresee(18))
            entry = offsets[self.uniforms.foresee(12)]
            prefetch(neighbours, entry)
            prefetch(neighbours, entry + 8)
            prefetch(items(self.couplings.negative), entry)
            vertex = self.uniforms.foresee(6)
            prefetch(vectors(self.spins), vertex)
            for entry in range(offsets[vertex], offsets[vertex + 1]):
                prefetch(vectors(self.spins), unvectorized(neighbours[entry]))
        return self.uniforms.integer()

    def random_pair(self) -> tuple[int, int]:
        return self.random_site(), self.random_site()

    def offer_flip(self, vertex: int, offered: Word) -> Word:
        couplings, words, coins = self.couplings, vectors(self.spins), self.heat.raising[self.rung]
        if degree_of(couplings, vertex) > couplings.counted_degree:
            move = _RealRaise(couplings, self.spins, vertex, self.scale, self.heat.field)
            fresh = word_of(0)
            for part in range(self.word.parts):
                fresh = with_part(fresh, part, accept_real(self.state, move, part))
        else:
            fresh = raise_counted(couplings, words, vertex, self.state, coins)
        flipped = offered & (fresh ^ words[vertex])
        words[vertex] ^= flipped
        return flipped

    def offer_exchange(self, x: int, y: int, offered: Word) -> None:
        scales, coins = self.heat.scales[self.rung], self.heat.uphill[self.rung]
        exchange(self.couplings, self.spins, x, y, offered, self.state, scales, coins)


@kernel
def advance_word(
    dynamics: Dynamics,
    couplings: Couplings,
    heat: Heat,
    word: WordState,
    gauge: Gauge,
    sweeps: int,
    steps: int,
    records: NDArray[np.float64],
) -> None:
    """For each of the records, or once if there are none: some sweeps of `steps` <= n steps at each rung."""
    (rungs, n, _), digits = word.spins.shape, word.counters.shape[1]
    state = registers(STATE_WORDS)
    copy_state(vectors(word.generator), state)
    uniforms = Stream(word.sites, variable(np.int64(BLOCK)))
    plus = LaneCounter(vectors(word.counters[0]), digits)
    taken = LaneCounter(vectors(word.counters[1]), digits)
    for rung in range(rungs):
        lanes = WordLanes(
            couplings,
            heat,
            rung,
            heat.scales[rung, 0],
            word,
            word.spins[rung],
            n,
            state,
            uniforms,
            plus,
            taken,
        )
        plus.reset()
        if dynamics.counts_plus_spins():
            for vertex in range(n):
                plus.move(lanes.spin(vertex), word_of(0))
        for draw in range(max(len(records), 1)):
            for _ in range(sweeps):
                dynamics.run(lanes, steps)
            if len(records) and rung == rungs - 1:
                record_word(gauge, lanes.spins, word.parts, records[draw])
    copy_state(state, vectors(word.generator))
