"""Clusters of up to four spheres, counted exactly: Mayer integrals, virial coefficients and Z_0 .. Z_4."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from cavitas import checks
from cavitas.display import Displayed
from cavitas.errors import TooLarge
from cavitas.hamming.geometry import Space

# The complete graph on four spheres costs distance^6.
MAX_FOURTH_ORDER_DISTANCE = 40


@dataclass(frozen=True)
class Clusters(Displayed):
    """Each Mayer integral counts the ways to place spheres, the first at 0, so that given pairs clash."""

    _displayed = "space", "triangle", "ring", "diamond"

    space: Space

    @cached_property
    def triangle(self) -> int:
        return self._over_distances(self.space.radius, 1)

    @cached_property
    def ring(self) -> int:
        """A cycle of four."""
        return self._over_distances(self.space.length, 2)

    @cached_property
    def diamond(self) -> int:
        """A cycle of four with one diagonal."""
        return self._over_distances(self.space.radius, 2)

    @cached_property
    def complete(self) -> int:
        """All six pairs among four."""
        if self.max_order < 4:
            raise TooLarge(f"clusters of four spheres are counted up to distance {MAX_FOURTH_ORDER_DISTANCE}")
        space = self.space
        return sum(
            space.shells[c] * space.omega(a, b, c) * orderings * space.triple_overlap(a, b, c)
            for a, b, c, orderings in _triangles(space.length, space.radius)
        )

    @property
    def max_order(self) -> int:
        """The largest cluster that is affordable."""
        return 4 if self.space.radius < MAX_FOURTH_ORDER_DISTANCE else 3

    def virial(self, order: int) -> Fraction:
        """B_2, B_3 or B_4, the coefficients of the pressure in the density N / 2^n."""
        if checks.integer("the order", order, 2, 4) == 2:
            return Fraction(self.space.ball_volume, 2)
        if order == 3:
            return Fraction(self.triangle, 3)
        return Fraction(6 * self.diamond - 3 * self.ring - self.complete, 8)

    def packings(self, spheres: int) -> int:
        """Z, the number of packings of up to four labelled spheres."""
        q, v = self.space.points, self.space.ball_volume
        if checks.integer("the number of spheres", spheres, 0, 4) < 3:
            return math.prod([q, q - v][:spheres])
        if spheres == 3:
            return q * (q**2 - 3 * v * q + 3 * v**2 - self.triangle)
        if not self.packings(3):
            return 0
        forests = q**3 - 6 * v * q**2 + 15 * v**2 * q - 16 * v**3
        return q * (
            forests + self.triangle * (12 * v - 4 * q) + 3 * self.ring - 6 * self.diamond + self.complete
        )

    def _over_distances(self, last: int, power: int) -> int:
        pairs = zip(self.space.shells[: last + 1], self.space.pair_overlaps, strict=False)
        return sum(count * overlap**power for count, overlap in pairs)


def _triangles(length: int, longest: int) -> Iterator[tuple[int, int, int, int]]:
    """The distances a <= b <= c <= longest that three words can have, with their number of orderings."""
    for c in range(longest + 1):
        for b in range(c + 1):
            for a in range(c - b, min(b, 2 * length - b - c) + 1, 2):
                yield a, b, c, (1, 3, 6)[len({a, b, c}) - 1]


@lru_cache(maxsize=8)
def clusters(length: int, distance: int) -> Clusters:
    """The exact Mayer integrals, virial coefficients and small partition functions of a space."""
    return Clusters(Space(length, distance))
