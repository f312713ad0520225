"""One BP update of a message that depends only on the multiset of distances to the earlier spheres.

Such a message is kept as the mass of each multiset. The paper's c_i is that mass over the number of the
multiset's orderings. In a polynomial with a variable for each distance, the update is a substitution.
"""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from cavitas.errors import InputError, TooLarge
from cavitas.hamming.geometry import Space
from cavitas.hamming.messages.setting import checked_chain, omega_table

Multiset: TypeAlias = tuple[int, ...]  # ascending distances

MAX_LENGTH, MAX_SPHERES = 64, 64


def checked_multisets(length: int, distance: int, spheres: int, most: int) -> tuple[Space, int]:
    space, spheres = checked_chain(length, distance, spheres, MAX_LENGTH, MAX_SPHERES)
    if (count := math.comb(len(space.allowed) + spheres - 2, spheres - 1)) > most:
        raise TooLarge(
            f"{count:,} multisets of distances are more than the limit of {most:,}; use fewer spheres"
        )
    return space, spheres


def orderings(multiset: Multiset) -> int:
    return math.factorial(len(multiset)) // math.prod(map(math.factorial, Counter(multiset).values()))


def placements(space: Space, multiset: Multiset) -> int:
    """The ways to put labelled spheres at these distances from a point, clashes among them aside."""
    return orderings(multiset) * math.prod(space.shells[apart] for apart in multiset)


@dataclass(frozen=True)
class Update:
    """Equations (86) and (101), exactly.

    Attributes:
        normalization: z_i.
        joint: joint[l][multiset] is the probability that the new sphere lands at distance l from the last,
            and has that multiset of distances to all before it.
        squared_norm: Of the update, for one position of the last sphere that carries all of p.
    """

    normalization: Fraction
    joint: dict[int, dict[Multiset, Fraction]]
    squared_norm: Fraction

    @property
    def mass(self) -> dict[Multiset, Fraction]:
        total: Counter[Multiset] = Counter()
        for masses in self.joint.values():
            total.update(masses)
        return {multiset: Fraction(mass) for multiset, mass in sorted(total.items())}


def update(space: Space, mass: Mapping[Multiset, Fraction]) -> Update:
    from flint import fmpq, fmpq_mpoly_ctx  # it would slow every start of the command line

    allowed, shells = space.allowed, space.shells
    ring = fmpq_mpoly_ctx.get(("x", len(allowed)), "lex")
    powers = {multiset: tuple(map(multiset.count, allowed)) for multiset in mass}
    exact = {multiset: fmpq(*value.as_integer_ratio()) for multiset, value in mass.items()}
    message = ring.from_dict({powers[multiset]: value for multiset, value in exact.items()})
    squares = ring.from_dict(
        {powers[multiset]: value**2 / placements(space, multiset) for multiset, value in exact.items()}
    )

    results, squared_norm, ones = {}, fmpq(0), [fmpq(1)] * len(allowed)
    for apart, variable, omega in zip(allowed, ring.gens(), omega_table(space, allowed), strict=True):
        # Where a sphere at distance b from the last one lies as seen from the new one, if they do not clash.
        seen: list[Any] = [
            sum(x * fmpq(count, shells[b]) for x, count in zip(ring.gens(), row, strict=True))
            for b, row in zip(allowed, omega, strict=True)
        ]
        results[apart] = shells[apart] * variable * message.compose(*seen)
        squared_norm += shells[apart] * squares(*(form(*ones) for form in seen))
    z = sum(result(*ones) for result in results.values())
    if z <= 0:
        raise InputError("the previous message leaves no room for another sphere")

    def multiset_of(exponents: tuple[int, ...]) -> Multiset:
        return tuple(apart for apart, count in zip(allowed, exponents, strict=True) for _ in range(count))

    def fraction(value: fmpq) -> Fraction:
        return Fraction(int(value.p), int(value.q))

    joint = {
        apart: {multiset_of(exponents): fraction(value) for exponents, value in (result / z).terms()}
        for apart, result in results.items()
    }
    return Update(fraction(z), joint, fraction(squared_norm / z**2))
