"""The numbers of plus spins at which chains run, and interpolation between them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import make_interp_spline

_ALL_UP_TO = 160  # every k is sampled while n / 2 is at most this
_EVEN_STEPS = 96  # otherwise n / 2 is crossed in about this many steps
_NOISE_MULTIPLE = 4.0


@dataclass(frozen=True, eq=False)
class Grid:
    """Nodes from 0 to `last`, which is n, or n // 2 if symmetry gives the rest.

    The two nodes at k = 0 and 1 are always present, and so are those at n - 1 and n if `last` is n.
    """

    n: int
    nodes: NDArray[np.int64]

    @property
    def last(self) -> int:
        return int(self.nodes[-1])

    @property
    def complete(self) -> bool:
        return len(self.nodes) == self.last + 1

    @property
    def _inner(self) -> slice:
        """The nodes that splines pass through. At k = 0 and n there are flips in one direction only."""
        return slice(1, -1 if self.last == self.n else None)

    def interpolate(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """From values[..., node] to values[..., k], by a cubic spline."""
        if self.complete:
            return values.copy()
        spline = make_interp_spline(self.nodes[self._inner], values[..., self._inner], axis=-1)
        everywhere = np.ascontiguousarray(spline(np.arange(self.last + 1)))
        everywhere[..., self.nodes] = values
        return everywhere

    def interval_errors(self, slopes: NDArray[np.float64]) -> NDArray[np.float64]:
        """How far the sum of interpolated slopes[replica, node] may be off over each interval.

        Each node is predicted from a grid half as fine. A miss beyond the noise is structure that the
        grid may not resolve, and counts in full for every k skipped on either side.
        """
        if self.complete:
            return np.zeros(self.last)
        nodes, values = self.nodes[self._inner], slopes[:, self._inner]
        misses = np.zeros_like(slopes)
        for parity in (0, 1):
            kept = np.arange(len(nodes)) % 2 == parity
            kept[[0, -1]] = True
            misses[:, self._inner] += (
                make_interp_spline(nodes[kept], values[:, kept], axis=-1)(nodes) - values
            )
        noise = misses.std(axis=0, ddof=1) / np.sqrt(len(slopes))
        structure = np.maximum(np.abs(misses.mean(axis=0)) - _NOISE_MULTIPLE * noise, 0)
        return np.maximum(structure[:-1], structure[1:]) * (np.diff(self.nodes) - 1)

    def refined(self, errors: NDArray[np.float64]) -> "Grid":
        """With the intervals that have the larger errors cut into four."""
        rough = np.flatnonzero(errors >= errors.max() / 100)
        added = np.linspace(self.nodes[rough], self.nodes[rough + 1], 5).round().astype(np.int64)
        return Grid(self.n, np.union1d(self.nodes, added))

    def unfold(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """From k <= last to every k, by spin-flip symmetry."""
        return np.concatenate([values, values[..., : self.n - self.last][..., ::-1]], axis=-1)


def first_grid(n: int, symmetric: bool) -> Grid:
    """Steps grow by a quarter from each end, where the landscape bends most, until they are even."""
    half = n // 2
    nodes = np.arange(half + 1)
    if half > _ALL_UP_TO:
        step = half / _EVEN_STEPS
        graded = [0]
        while (growth := max(1, graded[-1] // 4)) < step:
            graded.append(graded[-1] + growth)
        even = np.linspace(graded[-1], half, round((half - graded[-1]) / step) + 1)
        nodes = np.union1d(graded, even.round().astype(np.int64))
    if not symmetric:  # two middle nodes side by side would let noise bend the spline
        nodes = np.union1d(nodes, n - nodes if half <= _ALL_UP_TO else n - nodes[:-1])
    return Grid(n, nodes)
