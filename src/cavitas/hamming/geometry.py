"""Balls and their overlaps in Hamming space, in exact integers."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

from cavitas import checks
from cavitas.errors import InputError, TooLarge

MAX_LENGTH = 20_000
_MAX_OVERLAP_TERMS = 1e8


def binomials(n: int, most: int = MAX_LENGTH) -> list[int]:
    """C(n, k) for k from 0 to n, or to `most`."""
    return list(accumulate(range(min(n, most)), lambda value, k: value * (n - k) // (k + 1), initial=1))


def _choose_half(n: int, twice: int) -> int:
    """C(n, twice / 2), which is 0 for a half-integer or out of range."""
    return math.comb(n, twice // 2) if twice >= 0 and twice % 2 == 0 else 0


def points_near_three(radius: int, first: Any, second: Any, third: Any, rest: Any) -> Any:
    """The points within `radius` of three words, each of which differs from the others on its own block.

    `first`, `second` and `third` are the binomials of those blocks' sizes, and `rest` the cumulative
    binomials of the block where all agree. It runs on integers, and through cavitas.jit on floats.
    """
    x, y, z = len(first) - 1, len(second) - 1, len(third) - 1
    total = 0 * rest[0]
    for i in range(x + 1):
        for j in range(y + 1):
            room = radius - max(x - i + j, y - j + i)  # left by the first two words
            room_of_third = radius - z - i - j
            inner = 0 * rest[0]
            for k in range(max(0, -room_of_third), min(z, room) + 1):
                inner += third[k] * rest[min(room - k, room_of_third + k, len(rest) - 1)]
            total += first[i] * second[j] * inner
    return total


@dataclass(frozen=True)
class Space:
    """The binary words of a length n, in which two spheres clash if they are closer than `distance`, d.

    A sphere's ball is the set of points at which another would clash with it.
    """

    length: int
    distance: int

    def __post_init__(self) -> None:
        length = checks.integer("the length", self.length, 0)
        if length > MAX_LENGTH:
            raise TooLarge(f"the length {length:,} is past the limit of {MAX_LENGTH:,}")
        vars(self).update(length=length, distance=checks.integer("the distance", self.distance, 1))

    @property
    def radius(self) -> int:
        """Of a ball."""
        return min(self.distance - 1, self.length)

    @property
    def allowed(self) -> range:
        """The distances at which two spheres do not clash."""
        return range(self.radius + 1, self.length + 1)

    @property
    def points(self) -> int:
        """q = 2^n."""
        return 1 << self.length

    @cached_property
    def shells(self) -> tuple[int, ...]:
        """w(l), the number of points at distance l = 0 .. n from a point."""
        return tuple(binomials(self.length))

    @cached_property
    def ball_volume(self) -> int:
        """V, equation (3)."""
        return sum(self.shells[: self.radius + 1])

    @property
    def free_volume(self) -> int:
        """M = q - V, the points outside one ball."""
        return self.points - self.ball_volume

    def check_two_fit(self) -> None:
        if not self.free_volume:
            raise InputError("no two spheres fit, as the distance exceeds the length")

    @cached_property
    def pair_overlaps(self) -> tuple[int, ...]:
        """O(l), the points shared by two balls at distance l = 0 .. n, equation (132)."""
        n, radius = self.length, self.radius
        overlaps = [self.ball_volume]
        lost = math.comb(n - 1, radius) if n else 0  # C(2m, m) C(n - 2m - 1, radius - m), from m = 0
        for m in range((n + 1) // 2):
            overlaps += [overlaps[-1] - lost] * 2
            if lost and (rest := n - 2 * m - 1) > 1:
                lost *= 2 * (2 * m + 1) * (radius - m) * (rest - radius + m)
                lost //= (m + 1) * rest * (rest - 1)
        return tuple(overlaps[: n + 1])

    @cached_property
    def spectrum(self) -> tuple[int, ...]:
        """The eigenvalue of the clash matrix on the Walsh functions of weight k = 0 .. n."""
        n = self.length
        values = [self.ball_volume, math.comb(n - 1, self.radius)] if n else [1]
        for k in range(1, n):
            values.append(((n - 2 * self.radius - 1) * values[k] - (k - 1) * values[k - 1]) // (n - k))
        return tuple(values)

    def omega(self, a: int, b: int, between: int) -> int:
        """The points at distances a and b from two points that are `between` apart, equation (131)."""
        a, b, between = self._distances(a, b, between)
        return _choose_half(between, a - b + between) * _choose_half(self.length - between, a + b - between)

    def y_count(self, li: int, lj: int, lk: int, lij: int, lik: int, ljk: int) -> int:
        """The points at distances li, lj, lk from three points with the given mutual distances (133)."""
        li, lj, lk = self._distances(li, lj, lk)
        x, y, z, rest = self._blocks(lij, lik, ljk)
        return sum(
            math.comb(rest, m)
            * _choose_half(x, lj + lk - y - z - 2 * m)
            * _choose_half(y, li + lk - x - z - 2 * m)
            * _choose_half(z, li + lj - x - y - 2 * m)
            for m in range(min(rest, li) + 1)
        )

    def triple_overlap(self, lij: int, lik: int, ljk: int) -> int:
        """The points shared by three balls with the given mutual distances, equation (139)."""
        *blocks, rest = self._blocks(lij, lik, ljk)
        if max(lij, lik, ljk) > 2 * self.radius:
            return 0
        if math.prod(blocks) * (1 + self.length / 300) ** 2 > _MAX_OVERLAP_TERMS:
            raise TooLarge("these three balls are too large for their exact overlap")
        first, second, third = map(binomials, blocks)
        return points_near_three(
            self.radius, first, second, third, list(accumulate(binomials(rest, self.radius)))
        )

    def _distances(self, *distances: int) -> list[int]:
        return [checks.integer("a distance between points", value, 0, self.length) for value in distances]

    def _blocks(self, *distances: int) -> tuple[int, int, int, int]:
        """The numbers of places where i, j or k is the odd one out, and where all three agree."""
        lij, lik, ljk = self._distances(*distances)
        half, odd = divmod(lij + lik + ljk, 2)
        if odd or not max(lij, lik, ljk) <= half <= self.length:
            raise InputError(f"no three words of length {self.length} have the distances {lij}, {lik}, {ljk}")
        return half - ljk, half - lik, half - lij, self.length - half
