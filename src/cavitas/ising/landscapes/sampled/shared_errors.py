"""Errors that all replicas have in common, and that their spread therefore does not show."""

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.landscapes.sampled.grid import Grid


def widen(
    grid: Grid,
    excess: NDArray[np.float64],
    floor: float,
    interval_errors: NDArray[np.float64],
    unseen: NDArray[np.float64],
) -> None:
    """Spread excess[replica, k] by those errors, keeping its mean, so that derived quantities have them too.

    `floor` and the `interval_errors` of interpolation carry on along k. `unseen` is what a rare event could
    do to a single step in each interval, and must not cancel between neighbouring k.
    """
    k, replicas = np.arange(grid.last + 1), len(excess)
    carried = floor + np.interp(k, grid.nodes, np.append(0, interval_errors.cumsum()))
    if grid.last == grid.n:  # closing the route at both ends takes an error everywhere
        carried[:] = carried[-1]
    local = np.interp(k, grid.nodes, np.append(0, unseen))
    signs = np.random.default_rng(0)  # any fixed pattern will do
    for pair in range(0, replicas, 2):
        spread = np.sqrt(replicas - 1) * (
            carried + local * (1 - 2 * signs.integers(2, size=len(k), dtype=np.int8))
        )
        excess[pair] += spread
        excess[pair + 1] -= spread
