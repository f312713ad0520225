"""The route along k from measurements to log Z_k, and its best combination with the route along a ladder.

Each gives one row for each replica: the excess of log Z_k over its value at scale 0, which is smooth in k.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve_banded

from cavitas.ising.chains.observables import LOWER, RAISE
from cavitas.ising.chains.reweighting import log_of_mean
from cavitas.ising.landscapes.sampled.grid import Grid
from cavitas.ising.magnetization import log_binomial


def flip_shifts(grid: Grid, excess: NDArray[np.float64]) -> NDArray[np.float64]:
    """Bennett's choice, from an estimate at every k: it makes flips k -> k+1 as frequent as k+1 -> k."""
    k, n = grid.nodes, grid.n
    shifts = np.zeros((2, len(k)))
    for direction, neighbour in (RAISE, np.minimum(k + 1, n)), (LOWER, np.maximum(k - 1, 0)):
        shifts[direction] = excess[k] - excess[neighbour] + log_binomial(n, k) - log_binomial(n, neighbour)
    return shifts


def flip_terms(grid: Grid, rates: NDArray[np.float64], shifts: NDArray[np.float64]) -> NDArray[np.float64]:
    """terms[direction, ..., node], such that the excess grows by terms[RAISE] at k - terms[LOWER] at k+1.

    By detailed balance, Z_k rates[RAISE]_k exp(-shift) = Z_{k+1} rates[LOWER]_{k+1} for the shift of that
    step. Each side takes half of the shift, and is divided by its value at scale 0.
    """
    k, n = grid.nodes, grid.n
    movable = np.maximum([n - k, k], 1)
    at_scale_zero = 1.5 * np.log(movable) + 0.5 * np.log(n + 1 - movable)
    return log_of_mean(rates) - (shifts / 2 + at_scale_zero - np.log(n + 1))[:, None]


def along_k(grid: Grid, terms: NDArray[np.float64]) -> NDArray[np.float64]:
    """The excess at every k up to grid.last, step by step from k = 0."""
    excess = grid.interpolate(terms[RAISE] - terms[LOWER])
    excess[:, 0] = terms[RAISE, :, 0]
    np.cumsum(excess, axis=1, out=excess)
    excess -= grid.interpolate(terms[RAISE])
    return excess


def reconcile(
    nodes: NDArray[np.int64],
    excess: NDArray[np.float64],
    anchors: NDArray[np.float64],
    node_weights: NDArray[np.float64],
    step_weights: NDArray[np.float64],
) -> NDArray[np.float64]:
    """Correct the route along k, in place, by the anchors[replica, node] from another. Returns the residuals.

    The correction c minimizes sum node_weights (excess + c - anchors)^2 + sum step_weights (c[j+1] - c[j])^2.
    Any weights give an unbiased result; inverse variances give the most precise one.
    """
    misfits = anchors - excess[:, nodes]
    before, after = np.append(0, step_weights), np.append(step_weights, 0)
    bands = np.array([-before, node_weights + before + after, -after])
    correction = solve_banded((1, 1), bands, (misfits * node_weights).T).T
    k = np.arange(excess.shape[1])
    for row, at_nodes in zip(excess, correction, strict=True):
        row += np.interp(k, nodes, at_nodes)
    return np.hstack([(misfits - correction)[:, node_weights > 0], np.diff(correction)[:, step_weights > 0]])
