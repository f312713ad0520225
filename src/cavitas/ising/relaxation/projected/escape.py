"""The escape time of Glauber dynamics that the tree measures predict."""

import math

import numpy as np

from cavitas.ising.magnetization import log_binomial
from cavitas.ising.relaxation.projected.birth_death import BirthDeath, edge_eta
from cavitas.ising.theory.tree import RegularTree

_GRID = 1001


def log_escape_sweeps(tree: RegularTree, n: int, threshold: float) -> float:
    """Of the median time from all plus to eta <= -threshold, if the chain forgot all but k at each step.

    It then moves up at the tree's mean rate of flips to plus, and down as detailed balance with F demands.
    """
    from scipy.special import log_expit, logsumexp, xlogy  # SciPy would slow every start

    eta, degree = edge_eta(n, np.arange(n)), tree.degree
    grid = np.linspace(eta[0], eta[-1], min(n, _GRID))
    plus, minus = np.arange(degree + 1), np.arange(degree, -1, -1)  # neighbours of a minus spin
    child = tree.broadcast_matrix(grid)[:, :, 1, None]
    log_law = log_binomial(degree, plus) + xlogy(plus, child[:, 0]) + xlogy(minus, child[:, 1])
    log_flip = logsumexp(log_law + log_expit(tree.beta * (plus - minus)), axis=1)
    log_up = np.log1p(-np.arange(n) / n) + np.interp(eta, grid, log_flip)
    chain = BirthDeath(log_up, log_up - tree.log_ratio(eta))
    return chain.log_hitting_time(n, int(n * (1 - threshold) / 2 + 1e-9)) + math.log(math.log(2) / n)
