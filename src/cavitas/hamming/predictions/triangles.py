"""The table of the naive chain: the free volume around every triangle of spheres."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from cavitas.hamming.geometry import Space, binomials, points_near_three
from cavitas.hamming.predictions.power_sums import PowerSum, power_sum
from cavitas.jit import inline, kernel
from cavitas.parallel import Task, run_tasks

inline(points_near_three)  # the kernel shares it with the exact geometry
_TASKS, _STEP = 16, 256


@kernel
def _fill_overlaps(
    radius: int,
    blocks: NDArray[np.int64],
    choose: NDArray[np.float64],
    sums: NDArray[np.float64],
    out: NDArray[np.float64],
) -> None:
    for row in range(len(blocks)):
        x, y, z, rest = blocks[row, 0], blocks[row, 1], blocks[row, 2], blocks[row, 3]
        if y + z <= 2 * radius:
            first, second, third = choose[x, : x + 1], choose[y, : y + 1], choose[z, : z + 1]
            out[row] = points_near_three(radius, first, second, third, sums[rest, : rest + 1])


def _overlaps(length: int, radius: int, blocks: NDArray[np.int64], threads: int) -> NDArray[np.float64]:
    """Sums of positive terms, so that doubles keep their relative accuracy."""
    choose = np.zeros((length + 1, length + 1))
    for size in range(length + 1):
        choose[size, : size + 1] = binomials(size)
    sums, out = choose.cumsum(axis=1), np.zeros(len(blocks))

    def fill(task: int) -> Task:
        for start in range(task * _STEP, len(blocks), _TASKS * _STEP):
            _fill_overlaps(radius, blocks[start : start + _STEP], choose, sums, out[start : start + _STEP])
            yield start / len(blocks)

    run_tasks("tabulating triangles", [fill(task) for task in range(_TASKS)], threads)
    return out


def triangle_sum(space: Space, blocks: NDArray[np.int64], threads: int) -> PowerSum:
    """T_k / T_0, equation (92), from a row of block sizes for each triangle."""
    n, v, m = space.length, float(space.ball_volume), float(space.free_volume)
    x, y, z, _ = blocks.T
    orderings = np.array([6, 3, 1])[(x == y).astype(int) + (y == z)]
    log_weights = np.log(orderings) - gammaln(blocks + 1).sum(axis=1)
    if 4 * v < m:
        pairs = np.array(space.pair_overlaps, np.float64)
        blocked = (
            2 * v - pairs[x + y] - pairs[x + z] - pairs[y + z] + _overlaps(n, space.radius, blocks, threads)
        )
        log_free = np.log1p(-blocked / m)
    else:  # Little is free, so count that directly: it is near the three opposite words.
        with np.errstate(divide="ignore"):
            log_free = np.log(_overlaps(n, n - space.distance, blocks, threads) / m)
    return power_sum(space, log_weights, log_free * (m / v))
