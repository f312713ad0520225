"""The sums E_k and T_k of the naive chain: over pairs or triangles, of (free volume / M)^k."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cavitas.errors import TooLarge
from cavitas.hamming.geometry import Space
from cavitas.wide import Wide, log_ratio, mp

_NODES = 12
_MAX_SCALED_POWER = 1e280


@dataclass(frozen=True, eq=False)
class PowerSum:
    """The mean of exp(k * unit * decay) under some weights, for any integer k, however large.

    `unit` is V / M. It carries the range, so that each `decay`, ln(free volume / M) / unit, is a float.
    """

    unit: Wide
    log_weights: NDArray[np.float64]  # of probabilities; terms with no free volume are left out
    decays: NDArray[np.float64]
    log_kept: float  # the probability of the terms that are kept

    def log_mean(self, k: int) -> Wide:
        if k * self.unit < 1e-200:
            return k * self.unit * float(np.exp(self.log_weights) @ self.decays) + (self.log_kept if k else 0)
        return mp.mpf(self._at(np.array([self._scaled(k)]))[0])

    def sum_of_logs(self, start: int, stop: int) -> Wide:
        """Of `log_mean` over 1 <= start <= k < stop, at a cost that grows only like log(stop)."""
        total = mp.zero
        for first, count in self._panels(start, stop):
            offsets, weights = _gauss_rule(count)
            total += count * mp.mpf(weights @ self._at(self._scaled(first) + self._scaled(count) * offsets))
        return total

    def _panels(self, start: int, stop: int) -> Iterator[tuple[int, int]]:
        """Ranges over which the logarithm is smooth: it bends on the scale 1 / unit, and then ever less."""
        self._scaled(stop)
        while start < stop:
            count = min(stop - start, max(_NODES, start // 2, int(1 / self.unit / 2)))
            yield start, count
            start += count

    def _scaled(self, k: int) -> float:
        if k * self.unit > _MAX_SCALED_POWER:
            raise TooLarge("this number of spheres is too far beyond the size of the space")
        return float(k * self.unit)

    def _at(self, powers: NDArray[np.float64]) -> NDArray[np.float64]:
        if not self.decays.size:
            return np.full(len(powers), -np.inf)
        exponents = np.multiply.outer(powers, self.decays)
        if exponents.min() > -1:  # keeps the relative accuracy of a small result
            return self.log_kept + np.log1p(np.expm1(exponents) @ np.exp(self.log_weights - self.log_kept))
        exponents += self.log_weights
        largest = exponents.max(axis=1)
        return largest + np.log(np.exp(exponents - largest[:, None]).sum(axis=1))


def _gauss_rule(count: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Nodes, as fractions of the count, and weights for the mean over the integers 0 .. count - 1."""
    if count <= _NODES:
        return np.arange(count) / count, np.full(count, 1 / count)
    j = np.arange(1, _NODES)
    off_diagonal = j * np.sqrt((1 - (j * (1 / count)) ** 2) / (4 * (4 * j**2 - 1)))
    nodes, vectors = np.linalg.eigh(np.diag(off_diagonal, -1))
    return nodes + (1 - 1 / count) / 2, vectors[0] ** 2


def power_sum(space: Space, log_weights: NDArray[np.float64], decays: NDArray[np.float64]) -> PowerSum:
    """From weights in any normalization, and decays that are -inf where there is no free volume."""
    log_weights = log_weights - np.logaddexp.reduce(log_weights, initial=-np.inf)
    kept = decays > -np.inf
    log_kept = 0.0 if kept.all() else np.logaddexp.reduce(log_weights[kept], initial=-np.inf)
    return PowerSum(mp.mpf(space.ball_volume) / space.free_volume, log_weights[kept], decays[kept], log_kept)


def pair_sum(space: Space) -> PowerSum:
    """E_k / M, equation (39)."""
    v, m = space.ball_volume, space.free_volume
    unit = mp.mpf(v) / m

    def decay(overlap: int) -> float:
        if 2**60 * v < m:  # the logarithm is linear to rounding
            return (overlap - v) / v
        return float(log_ratio(m - v + overlap, m) / unit)

    log_weights = np.array([_log_quotient(space.shells[apart], m) for apart in space.allowed])
    return power_sum(
        space, log_weights, np.array([decay(space.pair_overlaps[apart]) for apart in space.allowed])
    )


def _log_quotient(numerator: int, denominator: int) -> float:
    shift = denominator.bit_length() - numerator.bit_length()
    return float(np.log((numerator << shift) / denominator) - shift * np.log(2))
