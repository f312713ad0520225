"""The naive ansatz for the chain: earlier spheres lie independently and uniformly outside the last ball."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from cavitas import checks
from cavitas.errors import InputError, TooLarge
from cavitas.hamming.mayer import clusters
from cavitas.hamming.predictions.power_sums import PowerSum, pair_sum
from cavitas.wide import Number, Wide, log_ratio, mp, narrowed

MAX_TABLE_LENGTH = 400
_MAX_TABLE_WORK = 2e11  # about a quarter of a minute
_ROUNDING = 1e-15  # bounds that are this close, relative to the entropy's terms, give its value


class NaiveChain:
    """Equations (35) to (57) of the Hamming paper. Every entropy here is a prediction, for labelled spheres.

    Sizes may be astronomically large: no method loops over them.
    """

    def __init__(self, length: int, distance: int, *, threads: int | None = None) -> None:
        self._clusters = clusters(length, distance)
        self.space = self._clusters.space
        self._threads = checks.thread_count(threads)
        self._log_points = self.space.length * mp.ln2

    def entropy(self, spheres: int) -> Number:
        """Equation (32). It is exact for up to four spheres.

        Raises:
            TooLarge: The table of triangles is unaffordable, and `entropy_bounds` do not meet.
        """
        return narrowed(next(self.entropies([_size(spheres, 0)])))

    def entropies(self, sizes: Sequence[int]) -> Iterator[Wide]:
        """The same for ascending sizes, in one pass."""
        summed, total = 1, mp.zero
        for spheres in sizes:
            if spheres <= 3 or not self._clusters.packings(3):
                yield mp.log(self._clusters.packings(min(spheres, 3)))
                continue
            if self._has_bounds:
                low, high = self._bounds(spheres)
                if high - low <= _ROUNDING * max(abs(low), spheres * self._log_points):
                    yield (low + high) / 2
                    continue
            total += self._triangles.sum_of_logs(summed, spheres - 2) - self._pairs.sum_of_logs(
                summed, spheres - 2
            )
            summed = spheres - 2
            yield self._base(spheres) + total

    def entropy_bounds(self, spheres: int) -> tuple[Number, Number]:
        """Bounds on `entropy`, not on the truth, that need no table. Three balls must not fill the space."""
        if not self._has_bounds:
            raise InputError("the bounds on the chain entropy need 3 V < 2^n")
        low, high = self._bounds(_size(spheres, 3))
        return narrowed(low), narrowed(high)

    def pair_entropy(self, spheres: int) -> Number:
        """An approximation to `entropy` that neglects triple overlaps, and so needs no table."""
        spheres = _size(spheres, 3)
        if not self._clusters.packings(3):
            return -math.inf
        independent = math.comb(spheres - 2, 2) * log_ratio(self.space.free_volume, self.space.points)
        return narrowed(self._base(spheres) + 2 * self._pairs.sum_of_logs(1, spheres - 2) - independent)

    def limit_entropy(self, spheres: int) -> Number:
        """Equation (42), the form for large n at d / n < 1/2: N (n ln 2 - N v / 2)."""
        spheres = _size(spheres, 0)
        return narrowed(
            spheres * (self._log_points - mp.mpf(spheres) * self.space.ball_volume / self.space.points / 2)
        )

    def last_positive_size(self) -> int:
        """The largest number of spheres whose chain entropy is not negative. It is no bound."""
        low, high = 1, 2
        while self.entropy(high) >= 0:
            low, high = high, 2 * high
        while high - low > max(1, high >> 50):
            middle = (low + high) // 2
            low, high = (middle, high) if self.entropy(middle) >= 0 else (low, middle)
        return low

    def node_term(self, i: int) -> Number:
        """Delta S_i for a sphere 2 <= i <= N - 1, equation (38)."""
        i = _size(i, 2)
        if not self._clusters.packings(3):
            return -math.inf
        return narrowed(
            mp.log(self._clusters.packings(3)) + self._triangles.log_mean(i - 2) - (i + 2) * self._log_points
        )

    def edge_term(self, i: int) -> Number:
        """Delta S_{i,i+1} for i >= 1, equation (39)."""
        i = _size(i, 1)
        return narrowed(self._log_normalization(i + 1) - (i + 1) * self._log_points)

    def normalization(self, i: int) -> Number:
        """z_i for i >= 2, equation (56)."""
        return narrowed(mp.exp(self._log_normalization(_size(i, 2))))

    def limit_normalization(self, i: int) -> Number:
        """z_i without overlaps, 2^n (1 - v)^(i-1), equation (57)."""
        exponent = (_size(i, 2) - 1) * log_ratio(self.space.free_volume, self.space.points)
        return narrowed(self.space.points * mp.exp(exponent))

    def residual(self, i: int) -> Number:
        """The total variation between the ansatz for sphere i >= 2 and its BP update: 1 - z_i / M."""
        return narrowed(-mp.expm1(self._pairs.log_mean(_size(i, 2) - 2)))

    def _log_normalization(self, i: int) -> Wide:
        return mp.log(self.space.free_volume) + self._pairs.log_mean(i - 2)

    def _base(self, spheres: int) -> Wide:
        """The entropy if every further sphere had the free volume of the third."""
        three = self._clusters.packings(3)
        return mp.log(three) + (spheres - 3) * log_ratio(three, self._clusters.packings(2))

    @property
    def _has_bounds(self) -> bool:
        return 3 * self.space.ball_volume < self.space.points

    def _bounds(self, spheres: int) -> tuple[Wide, Wide]:
        beside_two = self.space.free_volume - self.space.ball_volume
        beside_three, contact = (
            beside_two - self.space.ball_volume,
            self.space.pair_overlaps[self.space.distance],
        )
        base, powers = self._base(spheres), math.comb(spheres - 2, 2)
        return (
            base + powers * log_ratio(beside_three, beside_two + contact),
            base + powers * log_ratio(beside_three + 3 * contact, beside_two),
        )

    @cached_property
    def _pairs(self) -> PowerSum:
        self.space.check_two_fit()
        return pair_sum(self.space)

    @cached_property
    def _triangles(self) -> PowerSum:
        n, d = self.space.length, self.space.distance
        if n <= MAX_TABLE_LENGTH:
            blocks = _triangle_blocks(n, d)
            radius = min(d - 1, n - d)
            near = blocks[blocks[:, 1] + blocks[:, 2] <= 2 * radius, :3]
            if np.minimum(near + 1, radius + 1).prod(axis=1).sum() <= _MAX_TABLE_WORK:
                from cavitas.hamming.predictions.triangles import triangle_sum  # loads Numba

                return triangle_sum(self.space, blocks, self._threads)
        raise TooLarge(
            f"the chain entropy at length {n} and distance {d} needs too large a table; "
            "use NaiveChain's entropy_bounds or pair_entropy"
        )


def _size(spheres: int, least: int) -> int:
    return checks.integer("the number of spheres", spheres, least)


def _triangle_blocks(length: int, distance: int) -> NDArray[np.int64]:
    """Rows (x <= y <= z, rest): in how many places each of three spheres is the odd one out."""
    x, y, z = np.ogrid[: length // 3 + 1, : length // 2 + 1, : length + 1]
    sizes = np.argwhere((x <= y) & (y <= z) & (x + y >= distance) & (x + y + z <= length))
    return np.column_stack([sizes, length - sizes.sum(axis=1)])
