"""Replicas that run one at a time, a byte to a spin: quicker than a word if there are only a few.

A cold replica, in which few spins flip, keeps every pull up to date. A hot one sums it afresh, which needs no
branch. Random exchanges alone always keep the pulls, and have a loop of their own in `pulls`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.chains.dynamics import Dynamics
from cavitas.ising.chains.pulls import Exchanger, WeightedLists, shift_pulls, sum_pull, weigh_exchange
from cavitas.ising.chains.traces import APART, CUT, PLUS
from cavitas.jit import inline, kernel, methods
from cavitas.lanes.counting import SingleCounter
from cavitas.lanes.memory import items, prefetch, variable
from cavitas.lanes.scalar import unvectorized
from cavitas.lanes.streams import BLOCK, Source, Stream
from cavitas.lanes.vector import lane_if

_PREFETCH_FROM = 5000  # entries; beyond, the adjacency lists outgrow the first-level cache
# A replica is cold if this share of its spins would lose so much by a flip.
_COLD_SHARE, _FIRM_GAIN = 0.8, 2.0


class SingleState(NamedTuple):
    spins: NDArray[np.int8]  # [replica, vertex]
    pulls: NDArray[Any]  # [replica of a pair, vertex]
    cold: NDArray[np.bool_]  # [replica of a pair]
    sites: Source
    noise: Source
    # For random exchanges, as [replica of a pair, ...]: the vertices, plus ones first, and the place of each.
    listed: NDArray[np.uint32]
    places: NDArray[np.uint32]
    # For an `Exchanger`, which takes the places of plus spins from `sites`. All replicas must have one k.
    minus_places: Source
    filters: NDArray[np.int64]


@methods
class SingleLane(NamedTuple):
    """One replica, as the chains of `dynamics` see it. Its word is an integer: 0, or all bits set."""

    cold: bool
    lists: WeightedLists
    spins: Any
    pulls: Any
    listed: Any
    places: Any
    n: int
    cut: Any
    uniforms: Stream
    noise: Stream
    plus: Any
    steps: Any
    listed_plus: Any  # how many plus vertices the list holds; -1 if there is no list

    def is_single(self) -> bool:
        return True

    def every_lane(self) -> int:
        return -1

    def spin(self, vertex: int) -> int:
        return lane_if(self.spins[vertex] > 0)

    def fair_coins(self) -> int:
        return lane_if(self.uniforms.real() < 0.5)

    def in_turn(self, vertex: int) -> int:
        return vertex

    def random_site(self) -> int:
        if self.cold:
            prefetch(self.pulls, self.uniforms.foresee(32))
        elif len(self.lists.neighbours) > _PREFETCH_FROM:
            offsets = items(self.lists.offsets)
            prefetch(offsets, self.uniforms.foresee(32))
            entry = offsets[self.uniforms.foresee(16)]
            prefetch(items(self.lists.neighbours), entry)
            prefetch(items(self.lists.neighbours), entry + 8)
            prefetch(items(self.lists.weights), entry)
        return self.uniforms.integer()

    def random_pair(self) -> tuple[int, int]:
        k, listed = self.listed_plus[0], self.listed
        return listed[self.uniforms.below(k)], listed[min(k + self.uniforms.below(self.n - k), self.n - 1)]

    def pull(self, vertex: int) -> float:
        return self.pulls[vertex] if self.cold else sum_pull(self.lists, self.spins, vertex)

    def flip(self, vertex: int, pull: float, flipped: int) -> None:
        change = flipped & self.spins[vertex]
        self.spins[vertex] -= 2 * change
        self.cut[0] += change * pull
        if self.cold and unvectorized(flipped):
            shift_pulls(self.lists, self.pulls, vertex, -2 * change)
        if self.listed_plus[0] >= 0 and flipped:
            listed, places = self.listed, self.places
            border = self.listed_plus[0] - (change > 0)
            other = listed[border]
            listed[places[vertex]], places[other] = other, places[vertex]
            listed[border], places[vertex] = vertex, border
            self.listed_plus[0] -= change

    def offer_flip(self, vertex: int, offered: int) -> int:
        pull = self.pull(vertex)
        fresh = lane_if(self.noise.real() < _raising_gain(self.lists, vertex, pull))
        flipped = offered & (fresh ^ self.spin(vertex))
        self.flip(vertex, pull, flipped)
        return flipped

    def offer_exchange(self, x: int, y: int, offered: int) -> None:
        lists, spin, at_x = self.lists, self.spins[x], self.pull(x)
        self.spins[x] = -spin  # y feels x as it would be
        at_y = sum_pull(lists, self.spins, y)
        self.spins[x] = spin
        accepted = offered & lane_if(self.noise.real() < spin * weigh_exchange(lists, x, y, at_y - at_x))
        self.flip(x, at_x, accepted)
        self.flip(y, at_y, accepted)


@inline
def _raising_gain(lists: WeightedLists, vertex: int, pull: float) -> float:
    return lists.beta * pull + 2 * items(lists.fields)[vertex if len(lists.fields) > 1 else 0]


@inline
def _count_unlike(first: NDArray[np.int8], second: NDArray[np.int8]) -> int:
    count = np.int32(0)
    for vertex in range(len(first)):
        count = np.int32(count + (first[vertex] != second[vertex]))
    return int(count)


@inline
def _count_plus(spins: NDArray[np.int8]) -> int:
    count = np.int32(0)
    for vertex in range(len(spins)):
        count = np.int32(count + (spins[vertex] > 0))
    return int(count)


@inline
def _list_plus_first(spins: NDArray[np.int8], listed: Any, places: Any, k: int) -> None:
    next_plus, next_minus = 0, k
    for vertex in range(len(spins)):
        is_plus = spins[vertex] > 0
        place = next_plus if is_plus else next_minus
        listed[place], places[vertex] = vertex, place
        next_plus, next_minus = next_plus + is_plus, next_minus + (not is_plus)


@inline
def _measure(lists: WeightedLists, spins: NDArray[np.int8], pulls: NDArray[Any]) -> tuple[float, bool]:
    """Fill the pulls. Returns the cut, and whether the replica is cold."""
    alignment, firm = 0.0, 0
    for vertex in range(len(spins)):
        pulls[vertex] = pull = sum_pull(lists, items(spins), vertex)
        alignment += spins[vertex] * pull
        firm += spins[vertex] * _raising_gain(lists, vertex, pull) > _FIRM_GAIN
    return (lists.total - alignment) / 4, firm >= _COLD_SHARE * len(spins)


@inline
def _sweep(dynamics: Dynamics, lane: SingleLane, sweeps: int, steps: int) -> None:
    for _ in range(sweeps):
        dynamics.run(lane, steps)


@kernel
def advance_singly(
    dynamics: Dynamics,
    lists: WeightedLists,
    chains: SingleState,
    sweeps: int,
    steps: int,
    records: NDArray[np.float64],
) -> None:
    """As `advance_word`, but every replica has its own sites."""
    replicas, n = chains.spins.shape
    uniforms = Stream(chains.sites, variable(np.int64(BLOCK)))
    noise = Stream(chains.noise, variable(np.int64(BLOCK)))
    plus, taken = SingleCounter(variable(np.int64(0))), SingleCounter(variable(np.int64(0)))
    cut, listed_plus = variable(0.0), variable(np.int64(-1))
    tools = uniforms, noise, plus, taken, listed_plus
    minus_places = Stream(chains.minus_places, variable(np.int64(BLOCK)))
    exchanger = Exchanger(lists, items(chains.filters), uniforms, minus_places, noise)
    for first in range(0, replicas, 2):
        for draw, partner in np.ndindex(max(len(records), 1), min(2, replicas - first)):
            replica = first + partner
            spins, pulls = chains.spins[replica], chains.pulls[partner]
            listed, places = items(chains.listed[partner]), items(chains.places[partner])
            if draw:
                cut[0] = records[draw - 1, CUT, replica]
            else:
                cut[0], chains.cold[partner] = _measure(lists, spins, pulls)
            if dynamics.counts_plus_spins():
                plus.cell[0] = _count_plus(spins)
            if dynamics.draws_pairs():
                listed_plus[0] = plus.cell[0]
                if not draw:
                    _list_plus_first(spins, listed, places, listed_plus[0])
            own = lists, items(spins), items(pulls), listed, places, n, cut
            if dynamics.only_draws_pairs():
                cut[0] -= exchanger.exchange_listed(items(spins), items(pulls), listed, sweeps * steps)
            elif chains.cold[partner]:  # a constant in each branch, which the compiler makes use of
                _sweep(dynamics, SingleLane(True, *(own + tools)), sweeps, steps)
            else:
                _sweep(dynamics, SingleLane(False, *(own + tools)), sweeps, steps)
            if len(records):
                records[draw, PLUS, replica], records[draw, CUT, replica] = _count_plus(spins), cut[0]
                if partner:
                    records[draw, APART, first] = _count_unlike(chains.spins[first], spins)
