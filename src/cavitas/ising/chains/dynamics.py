"""The paper's chains: which move each step offers. Each is written once, for any number of lanes.

`lanes` is a `WordLanes` or a `SingleLane`, which decide the moves by the heat-bath rule. With `sequential`
a sweep visits each vertex in turn, and pairs it with the one a random, fixed number of places further on.
"""

from typing import Any, NamedTuple, TypeAlias

from cavitas.jit import inline, methods
from cavitas.lanes.vector import Word, any_lane

Lanes: TypeAlias = Any


@inline
def _offer_flip(lanes: Lanes, vertex: int, floor: int, offered: Word) -> None:
    """Only a chain with a floor keeps count of its plus spins."""
    spin = lanes.spin(vertex)
    if floor:
        offered &= ~(spin & lanes.plus.lanes_at(floor))
    flipped = lanes.offer_flip(vertex, offered)
    if floor:
        lanes.plus.move(flipped, spin)


@inline
def _offer_flips(lanes: Lanes, steps: int, floor: int, sequential: bool) -> None:
    for step in range(steps):
        _offer_flip(
            lanes, lanes.in_turn(step) if sequential else lanes.random_site(), floor, lanes.every_lane()
        )


@methods
class Glauber(NamedTuple):
    floor: int  # a flip to fewer plus spins than this is refused
    sequential: bool

    def shares_sites(self) -> bool:
        """Whether the lanes of a word have any random choice in common."""
        return not self.sequential

    def draws_pairs(self) -> bool:
        return False

    def only_draws_pairs(self) -> bool:
        return False

    def counts_plus_spins(self) -> bool:
        return self.floor > 0

    def run(self, lanes: Lanes, steps: int) -> None:
        if self.floor or not lanes.is_single():
            _offer_flips(lanes, steps, self.floor, self.sequential)
        elif self.sequential:  # a lone step is so short that it pays to compile the constants in
            _offer_flips(lanes, steps, 0, True)
        else:
            _offer_flips(lanes, steps, 0, False)


@methods
class Exchanges(NamedTuple):
    """Kawasaki dynamics; with a floor, the hybrid chain, in which half of the steps are Glauber's."""

    floor: int
    sequential: bool

    def shares_sites(self) -> bool:
        return True

    def draws_pairs(self) -> bool:
        return not self.sequential

    def only_draws_pairs(self) -> bool:
        """Whether this is Kawasaki's own chain, which a lone replica leaves to an `Exchanger`."""
        return self.draws_pairs() and not self.floor

    def counts_plus_spins(self) -> bool:
        return self.floor > 0 or self.draws_pairs()

    def run(self, lanes: Lanes, steps: int) -> None:
        """Lanes that share a pair cannot all have unlike spins there. The others wait for the next pair.

        So each lane counts its own steps, and the pairs that it uses are uniform among its unlike ones.
        """
        n, running = lanes.n, lanes.every_lane()
        shift = 1 + lanes.uniforms.below(n - 1)
        flipping = lanes.fair_coins() if self.floor else running ^ running
        lanes.steps.reset()
        turn = 0
        while any_lane(running):
            if self.floor:
                flips = running if self.sequential else running & flipping
                _offer_flip(lanes, turn if self.sequential else lanes.random_site(), self.floor, flips)
            if self.sequential:
                x, y = turn, turn + shift - n * (turn + shift >= n)
            else:
                x, y = lanes.random_pair()
            unlike = lanes.spin(x) ^ lanes.spin(y)
            exchanges = unlike & (running if self.sequential else running & ~flipping)
            if any_lane(exchanges):
                lanes.offer_exchange(x, y, exchanges)

            turn += 1
            if self.sequential:
                stepped = running
            else:
                stepped = running & (unlike | flipping | lanes.plus.lanes_at(n) | lanes.plus.lanes_at(0))
                if self.floor:
                    flipping ^= stepped & lanes.fair_coins()
            lanes.steps.move(stepped, stepped ^ stepped)
            if turn >= steps:
                running &= ~lanes.steps.lanes_at(steps)


Dynamics: TypeAlias = Glauber | Exchanges
