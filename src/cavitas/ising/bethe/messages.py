"""The update of belief propagation.

The message of entry e, from v to a neighbour, is the factor that v's side contributes to the odds of a plus
spin there. As odds, an update takes one division. If some edge is too strong for that, all are logarithms.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.arrays import Floats
from cavitas.ising.bethe.network import Network
from cavitas.jit import inline, kernel
from cavitas.lanes.memory import prefetch, vectors, zeros

_STRONGEST = 100.0  # the largest strength for odds
_MAX_LOAD = 150.0  # at a vertex whose strengths add up to more, a product of odds might overflow
# Beyond these log odds, from a field or in all, no message can change within the precision of doubles.
_MAX_FIELD, _MAX_TOTAL = 350.0, 300.0
_PREFETCH_FROM, _PREFETCH_AHEAD = 100_000, 48  # entries


class Wiring(NamedTuple):
    offsets: NDArray[np.uint32]
    reverse: NDArray[np.uint32]
    couplings: Floats  # exp(strength), or the strength itself for logarithms
    is_heavy: NDArray[np.bool_]


class Messages:
    """The messages of a network, in a uniform field beside the model's own."""

    def __init__(self, network: Network) -> None:
        self.network = network
        sizes = np.abs(network.strengths)
        self._logarithmic = sizes.max(initial=0) > _STRONGEST
        is_heavy = network.vertex_sums(sizes) > _MAX_LOAD
        couplings = network.strengths if self._logarithmic else np.exp(network.strengths, out=sizes)
        self._wiring = Wiring(network.offsets, network.reverse, couplings, is_heavy)
        self._values = zeros(sizes.shape, np.float64)  # aligned, as prefetching assumes
        self._spare: Floats | None = None
        self._everyone = np.arange(network.n, dtype=np.uint32)
        self._core = self._everyone[network.in_core]
        self.set_field(0.0)

    def set_field(self, uniform: float) -> None:
        self.field = uniform
        self._own = self._encode(2 * (self.network.model.fields + uniform))

    def start_from(self, log_odds: Floats) -> None:
        """As if each vertex, without its edges, had these log odds."""
        own, self._own = self._own, self._encode(log_odds)
        self._values[:] = 0 if self._logarithmic else 1
        self.update_in_parallel(0.0)
        self._own, self._spare = own, None

    def update_in_turn(self, damping: float) -> float:
        """One sweep: inwards through the hanging trees, the core, and out. Returns the largest change."""
        peeled, values = self.network.peeled, self._values
        self._update(peeled, values, values, 0.0)
        change = self._update(self._core, values, values, damping)
        self._update(peeled[::-1].copy(), values, values, 0.0)
        return change

    def update_in_parallel(self, damping: float) -> float:
        target = zeros(self._values.shape, np.float64) if self._spare is None else self._spare
        change = self._update(self._everyone, self._values, target, damping)
        self._values, self._spare = target, self._values
        return change

    def received(self) -> Floats:
        """For each vertex, the log odds that its edges give it."""
        if self._logarithmic:
            return self.network.vertex_sums(self._values[self.network.reverse])
        totals = np.empty(self.network.n)
        _receive(self._wiring, self._values, totals)
        return np.log(totals, out=totals, where=~self._wiring.is_heavy)

    def logarithms(self) -> Floats:
        return self._values.copy() if self._logarithmic else np.log(self._values)

    def take_logarithms(self) -> Floats:
        """Hand over the messages, and release all else that is large. This ends their updates."""
        values = self._values
        del self._values, self._spare, self._wiring
        return values if self._logarithmic else np.log(values, out=values)

    def _encode(self, log_odds: Floats) -> Floats:
        if self._logarithmic:
            return log_odds
        return np.where(self._wiring.is_heavy, log_odds, np.exp(np.clip(log_odds, -_MAX_FIELD, _MAX_FIELD)))

    def _update(self, order: NDArray[np.uint32], source: Floats, target: Floats, damping: float) -> float:
        if not self._logarithmic:
            return _update_odds(
                self._wiring, order, self._own, source, source.view(np.uint64), target, damping
            )
        scratch = np.empty(int(self.network.degrees.max()))
        return _update_logarithms(self._wiring, order, self._own, source, scratch, target, damping)


@inline
def _gather(wiring: Wiring, messages: Floats, vertex: int) -> float:
    """The product of the messages to a vertex, or its logarithm if the vertex is heavy."""
    entries = range(wiring.offsets[vertex], wiring.offsets[vertex + np.uint32(1)])
    total = 1.0
    if not wiring.is_heavy[vertex]:
        for entry in entries:
            total *= messages[wiring.reverse[entry]]
        return total
    log_total = 0.0
    for entry in entries:
        total *= messages[wiring.reverse[entry]]
        if not 1e-200 < total < 1e200:
            log_total, total = log_total + math.log(total), 1.0
    return log_total + math.log(total)


@kernel
def _receive(wiring: Wiring, messages: Floats, totals: Floats) -> None:
    for vertex in range(len(totals)):
        totals[vertex] = _gather(wiring, messages, np.uint32(vertex))  # type: ignore[arg-type]


@kernel
def _update_odds(
    wiring: Wiring,
    order: NDArray[np.uint32],
    own: Floats,
    source: Floats,
    words: NDArray[np.uint64],
    target: Floats,
    damping: float,
) -> float:
    """Renew what these vertices send. `words` is the memory of `source`, which `target` may be too."""
    reverse, change = wiring.reverse, 0.0
    prefetched = len(reverse) - _PREFETCH_AHEAD if len(reverse) > _PREFETCH_FROM else 0
    for position in range(len(order)):
        vertex = order[position]
        odds = _gather(wiring, source, vertex)
        if wiring.is_heavy[vertex]:
            odds = math.exp(max(-_MAX_TOTAL, min(odds + own[vertex], _MAX_TOTAL)))
        else:
            odds *= own[vertex]
        for entry in range(wiring.offsets[vertex], wiring.offsets[vertex + np.uint32(1)]):
            if entry < prefetched:
                prefetch(vectors(words), reverse[entry + np.uint32(_PREFETCH_AHEAD)] >> 3)
            incoming, coupling, old = source[reverse[entry]], wiring.couplings[entry], source[entry]
            new = (coupling * odds + incoming) / (odds + coupling * incoming)
            if abs(new - old) > change * min(new, old):
                change = abs(new - old) / min(new, old)
            if damping:  # a mean that treats odds and their inverse alike, as the geometric one does
                step = 0.5 * damping * (new - old)
                new = old * (new - step) / (old + step)
            target[entry] = new
    return math.log1p(change)


@kernel
def _update_logarithms(
    wiring: Wiring,
    order: NDArray[np.uint32],
    own: Floats,
    source: Floats,
    before: Floats,
    target: Floats,
    damping: float,
) -> float:
    """The same in logarithms. Sums from both ends leave a message out without subtracting it."""
    change = 0.0
    for position in range(len(order)):
        vertex = order[position]
        start, total, after = np.int64(wiring.offsets[vertex]), own[vertex], 0.0
        degree = np.int64(wiring.offsets[vertex + 1]) - start
        for index in range(degree):
            before[index] = total
            total += source[wiring.reverse[start + index]]
        for index in range(degree - 1, -1, -1):
            cavity = before[index] + after
            strength, old = wiring.couplings[start + index], source[start + index]
            after += source[wiring.reverse[start + index]]
            x, s = abs(cavity), abs(strength)
            size = min(x, s) + math.log((1 + math.exp(-x - s)) / (1 + math.exp(-abs(x - s))))
            new = size if (cavity > 0) == (strength > 0) else -size
            change = max(change, abs(new - old) / max(1.0, size))
            target[start + index] = new + damping * (old - new)
    return change
