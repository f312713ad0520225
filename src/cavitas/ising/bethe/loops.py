"""The loop correction to the Bethe log Z_k: Gaussian fluctuations about a fixed point.

    log Z_k = Bethe + log P(k) - (log det(I - M) + log(u . A^-1 u)) / 2 + log det(I - M2) / 2

P(k) is the chance of k among independent spins with the fixed point's marginals; see `determinants` for
the rest. The last term makes the factor of a lone cycle exact: 1 + prod(c) in place of 1 / (1 - prod(c)).
"""

import math
from collections.abc import Generator

import numpy as np

from cavitas.errors import NotConverged
from cavitas.ising.arrays import Floats
from cavitas.ising.bethe.beliefs import Beliefs
from cavitas.ising.bethe.determinants import Determinants, Invalid
from cavitas.ising.bethe.iteration import Settings, settle_at

_SERIES_FROM = 20.0  # a variance at which Edgeworth's series for P(k) is good to about 1e-5
_POINTS = 65  # below it, so many points of the characteristic function leave no aliasing
_ANGLES = 2 * np.pi * np.arange(1, _POINTS // 2 + 1) / _POINTS
_TURNS = np.exp([1j * _ANGLES, -1j * _ANGLES]) - 1  # for a spin that is likelier minus, and likelier plus
_BLOCK = 1024  # spins
_CERTAINTY = 0.05  # by how much the predicted log probability of k may exceed 0
_RIVAL_SETTINGS = Settings(tol=1e-6, max_iterations=300)
_DISTINCT, _NEGLIGIBLE_RIVAL = 0.01, 5.0  # in a magnetization; in log Z


def loop_correction(beliefs: Beliefs, k: int, determinants: Determinants) -> Generator[float, None, float]:
    """A task. Raises Invalid where a condition fails."""
    variances = beliefs.variances
    if variances.sum() < 1e-200:  # the fields leave a single state
        return 0.0
    if _has_leader(beliefs):
        raise Invalid("one spin moves so many that k has two peaks")
    found = determinants(beliefs.coefficients, variances)
    log_chance = log_chance_of_mean(beliefs.log_odds, variances)
    if found.stiffness > 0 and log_chance + math.log(found.stiffness) / 2 > _CERTAINTY:
        raise Invalid("k fluctuates too little for a Gaussian")
    if (yield from _has_rival(beliefs, k)):
        raise Invalid("another fixed point has a comparable weight")
    return log_chance + (found.squared - found.constrained) / 2


def log_chance_of_mean(log_odds: Floats, variances: Floats) -> float:
    """The log probability that independent spins have exactly their mean number of plus spins."""
    variance, magnetizations = variances.sum(), np.tanh(log_odds / 2)
    if variance >= _SERIES_FROM:
        third, fourth = -(variances @ magnetizations), variance - 6 * (variances @ variances)
        excess = fourth / (8 * variance**2) - 5 * third**2 / (24 * variance**3)
        return float(excess - np.log(2 * np.pi * variance) / 2)
    # Relative to each spin's likelier value, the mean of the count is a whole number too.
    unlikely, is_plus = 2 * variances / (1 + np.abs(magnetizations)), (log_odds >= 0).astype(np.intp)
    mean, total = round(unlikely @ (1 - 2 * is_plus)), np.ones(len(_ANGLES), complex)
    for start in range(0, len(unlikely), _BLOCK):
        block = slice(start, start + _BLOCK)
        total *= (1 + unlikely[block, None] * _TURNS[is_plus[block]]).prod(axis=0)
    return math.log((1 + 2 * (total @ np.exp(-1j * mean * _ANGLES)).real) / _POINTS)


def _has_leader(beliefs: Beliefs) -> bool:
    """Whether a spin, with the neighbours that follow it, shifts k by more than two standard deviations."""
    network, spreads = beliefs.network, np.sqrt(beliefs.variances)
    shifts = spreads + network.vertex_sums(beliefs.coefficients * spreads[network.neighbours])
    return bool((shifts**2).max() > beliefs.variances.sum())


def _has_rival(beliefs: Beliefs, k: int) -> Generator[float, None, bool]:
    """Whether the opposite pattern of spins leads to another fixed point, as on a bipartite graph."""
    try:
        rival = yield from settle_at(beliefs.network, k, -beliefs.log_odds, _RIVAL_SETTINGS)
    except NotConverged:
        return False
    distinct = np.abs(rival.magnetizations - beliefs.magnetizations).max() > _DISTINCT
    return bool(distinct and rival.log_z > beliefs.log_z - _NEGLIGIBLE_RIVAL)
