"""The update of belief propagation.

The message of entry e, from v to a neighbour, is the factor that v's side contributes to the odds of a plus
spin there. As odds, an update takes one division. If some edge is too strong for that, all are logarithms.
"""

import math

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.arrays import Floats
from cavitas.ising.bethe.holding import holding_field
from cavitas.ising.bethe.network import Network, Wiring
from cavitas.jit import inline, kernel
from cavitas.lanes.memory import items, prefetch

# Beyond these log odds, from a field or in all, no message can change within the precision of doubles.
_MAX_FIELD, _MAX_TOTAL = 350.0, 300.0
_PREFETCH_FROM, _PREFETCH_AHEAD = 100_000, 48  # entries


class Messages:
    """The messages of a network, in a uniform field beside the model's own."""

    def __init__(self, network: Network, start: Floats, field: float = 0.0) -> None:
        """At first they are as if each vertex, without its edges, had the log odds `start`."""
        self.network, self.field = network, field
        self._logarithmic, self._wiring = network.needs_logarithms, network.wiring
        self._own: tuple[float, Floats] | None = None
        self._everyone = np.arange(network.n, dtype=np.uint32)
        self._values = np.empty(len(network.reverse))
        self._spare: Floats | None = None
        silence = np.full_like(self._values, 0 if self._logarithmic else 1)
        self._update(self._everyone, self._encode(start), silence, self._values, 0.0)

    def update_in_turn(self, damping: float) -> float:
        """One sweep: inwards through the hanging trees, the core, and out. Returns the largest change."""
        peeled, own, values = self.network.peeled, self._own_in_field(), self._values
        self._update(peeled, own, values, values, 0.0)
        change = self._update(self.network.core, own, values, values, damping)
        self._update(peeled[::-1].copy(), own, values, values, 0.0)
        return change

    def hold_and_update(self, k: int, damping: float, tol: float, most: int) -> list[float]:
        """Set the field that gives k plus spins, and update all at once; up to `most` times, or until `tol`.

        Returns the largest change of each update.
        """
        source, target = self._values, np.empty_like(self._values) if self._spare is None else self._spare
        if (bare := self.network.field_odds) is None:
            self.field = holding_field(self.log_odds_before_field(), False, k, self.field)
            changes = [self._update(self._everyone, self._own_in_field(), source, target, damping)]
        else:
            odds, found = np.empty_like(bare), np.empty(most)
            count, self.field = _hold_and_update_odds(
                self._wiring, self._everyone, bare, odds, source, target, k, self.field, damping, tol, found
            )
            changes = found[:count].tolist()
        self._values, self._spare = (target, source) if len(changes) % 2 else (source, target)
        return changes

    def log_odds_before_field(self) -> Floats:
        return 2 * self.network.model.fields + self.received()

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
        del self._values, self._spare
        return values if self._logarithmic else np.log(values, out=values)

    def _own_in_field(self) -> Floats:
        if self._own is None or self._own[0] != self.field:
            self._own = self.field, self._encode(2 * (self.network.model.fields + self.field))
        return self._own[1]

    def _encode(self, log_odds: Floats) -> Floats:
        if self._logarithmic:
            return log_odds
        return np.where(self._wiring.is_heavy, log_odds, np.exp(log_odds.clip(-_MAX_FIELD, _MAX_FIELD)))

    def _update(
        self, order: NDArray[np.uint32], own: Floats, source: Floats, target: Floats, damping: float
    ) -> float:
        if not self._logarithmic:
            return _update_odds(self._wiring, order, own, source, target, damping)
        scratch = np.empty(int(self.network.degrees.max()))
        return _update_logarithms(self._wiring, order, own, source, scratch, target, damping)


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
    target: Floats,
    damping: float,
) -> float:
    """Renew what these vertices send. `target` may be `source`."""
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
                prefetch(items(source), reverse[entry + np.uint32(_PREFETCH_AHEAD)])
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
def _hold_and_update_odds(
    wiring: Wiring,
    everyone: NDArray[np.uint32],
    bare: Floats,
    odds: Floats,
    source: Floats,
    target: Floats,
    k: int,
    field: float,
    damping: float,
    tol: float,
    changes: Floats,
) -> tuple[int, float]:
    """`source` and `target` take turns. Returns the number of updates, and the last field."""
    for done in range(len(changes)):
        for vertex in everyone:
            odds[vertex] = bare[vertex] * _gather(wiring, source, vertex)
        field = holding_field(odds, True, k, field)
        factor = math.exp(2 * field)
        for vertex in everyone:
            odds[vertex] = bare[vertex] * factor
        changes[done] = _update_odds(wiring, everyone, odds, source, target, damping)
        if changes[done] <= tol:
            return done + 1, field
        source, target = target, source
    return len(changes), field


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
