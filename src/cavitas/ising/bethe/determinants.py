"""The determinants of the loop correction, by factorization or, for a large graph, by a series over cycles.

With M and A as in `stability`, and u the unit vector along which the magnetization grows, both give

    log det(I - M) + log(u . A^-1 u)   and   log det(I - M2),

where M2 has the squares of M's weights. The first is finite at a spinodal, where its two terms are not.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse.linalg import minres

from cavitas.ising.arrays import Floats
from cavitas.ising.bethe.cycles import closed_walks
from cavitas.ising.bethe.factors import Factors
from cavitas.ising.bethe.network import Network
from cavitas.ising.bethe.stability import Modes, contracts, hessian, leading_modes, spectral_radius

_MAX_FACTORIZED = 1500  # vertices
_MODES = 3  # so many eigenvalues of M may stand clear of the rest, and have their series summed whole
_LONGEST_WALK, _NEGLIGIBLE_TERM = 40, 1e-4
_MAX_TAIL, _MAX_RELATIVE_TAIL = 0.1, 0.02  # one of these must bound the terms left out
_SPINODAL_GAP = 1e-4  # this near to an eigenvalue of 1, the value is interpolated from both sides
_CRITICAL_WINDOW, _WIDEST_MARGIN = 0.7, 0.25
_MIN_SLACK = 1e-9  # of 1 - c^2; below it the determinants drown in rounding

NOT_A_MAXIMUM = "the fixed point is unstable, or nearly so, even at fixed magnetization"
SPIN_GLASS = "the fixed point is near or past the Kesten-Stigum bound"


class Invalid(Exception):
    """A condition of the loop correction fails; the message says which."""


class LogDeterminants(NamedTuple):
    constrained: float
    squared: float
    stiffness: float  # 1 / (u . A^-1 u)


class Determinants:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._walks = None
        if network.n <= _MAX_FACTORIZED:
            self._factors = Factors(network)
        else:
            decay = math.sqrt(spectral_radius(network, np.tanh(network.strengths / 2) ** 2))
            wanted = math.log(_NEGLIGIBLE_TERM) / math.log(min(max(decay, 1e-3), 0.99))
            self._walks = closed_walks(network, min(max(math.ceil(wanted), 6), _LONGEST_WALK))

    def __call__(self, coefficients: Floats, variances: Floats) -> LogDeterminants:
        """Raises Invalid unless A is positive definite across u and M2 has a radius below 1, with margins."""
        if 1 - np.abs(coefficients).max(initial=0) < _MIN_SLACK:
            raise Invalid("an edge is so strong that its ends move as one")
        direction = np.sqrt(variances / variances.sum())
        # A mode is not Gaussian within about 1 / sqrt(variance of k) of its instability.
        margin = min(_WIDEST_MARGIN, _CRITICAL_WINDOW / math.sqrt(variances.sum()))
        compute = self._by_factorization if self._walks is None else self._by_series
        return compute(coefficients, direction, margin)

    def _by_factorization(self, coefficients: Floats, direction: Floats, margin: float) -> LogDeterminants:
        network, factors, squares = self._network, self._factors, coefficients**2
        # Where M contracts, A is positive definite: det(I - t M) has no zero from t = 0 to 1.
        stronger = _strengthened(squares, margin)
        is_safe = contracts(network, stronger) or factors.log_det(stronger) is not None
        if not is_safe or (second := factors.log_det(squares)) is None:
            raise Invalid(SPIN_GLASS)
        stronger = _strengthened(coefficients, margin)
        is_safe = contracts(network, np.abs(stronger)) or factors.across(stronger, direction) is not None
        if not is_safe or (found := factors.across(coefficients, direction)) is None:
            raise Invalid(NOT_A_MAXIMUM)
        first, stiffness = found
        return LogDeterminants(
            first + np.log1p(-squares).sum() / 2, second + np.log1p(-(squares**2)).sum() / 2, stiffness
        )

    def _by_series(self, coefficients: Floats, direction: Floats, margin: float) -> LogDeterminants:
        assert self._walks is not None
        network, squares = self._network, coefficients**2
        small = (_NEGLIGIBLE_TERM * self._walks.longest) ** (1 / self._walks.longest)
        second = leading_modes(network, squares, 2, small, wanted=1)
        if second.radius * (1 + margin) >= 1:
            raise Invalid(SPIN_GLASS)
        # On a random graph, all but a few eigenvalues of M lie within the root of M2's radius.
        first = leading_modes(network, coefficients, _MODES, max(small, min(1.1 * second.radius**0.5, 0.98)))
        unstable = np.count_nonzero(first.isolated > 1)
        if first.rest >= 1 or np.count_nonzero(first.isolated * (1 + margin) > 1 - _SPINODAL_GAP) > 1:
            raise Invalid(NOT_A_MAXIMUM)

        traces = self._walks.traces(coefficients)
        powers = np.arange(1, len(traces) + 1)
        at_spinodal = (np.abs(first.isolated - 1) <= _SPINODAL_GAP).any()
        values, stiffness = [], 0.0
        for scale in (1 - 3 * _SPINODAL_GAP, 1 + 3 * _SPINODAL_GAP) if at_spinodal else (1.0,):
            response = _response(network, scale * coefficients, direction)
            if not at_spinodal and (response < 0) != bool(unstable):
                raise Invalid(NOT_A_MAXIMUM)
            modes = Modes(scale * first.isolated, first.rest)
            values.append(_log_det(traces * scale**powers, modes) + math.log(abs(response)))
            stiffness = 1 / response
        squared = _log_det(
            self._walks.traces(squares), Modes(second.isolated, min(second.rest, first.rest**2))
        )
        return LogDeterminants(float(np.mean(values)), squared, stiffness)


def _strengthened(coefficients: Floats, margin: float) -> Floats:
    """Larger by the margin, but still below 1."""
    return np.copysign(
        np.minimum(np.abs(coefficients) * (1 + margin), (1 + np.abs(coefficients)) / 2), coefficients
    )


def _response(network: Network, coefficients: Floats, direction: Floats) -> float:
    """u . A^-1 u, in the form whose error is the square of the solver's."""
    matrix = hessian(network, coefficients)
    solution, failed = minres(matrix, direction, rtol=1e-11, maxiter=5000)
    if failed:
        raise Invalid("the susceptibility could not be computed")
    return float(solution @ (2 * direction - matrix @ solution))


def _log_det(traces: Floats, modes: Modes) -> float:
    """log |det(I - M)| = -sum_l tr(M^l) / l, where the isolated eigenvalues' share is summed to infinity."""
    longest, decay = len(traces), modes.rest
    powers = np.arange(1, longest + 1)
    terms = traces - (modes.isolated[:, None] ** powers).sum(axis=0) / powers
    value = float(np.log(np.abs(1 - modes.isolated)).sum() - terms.sum())
    # The last term is taken to be no smaller than the scatter of a random graph's.
    last = max(abs(terms[-1]), decay * abs(terms[-2]), decay**longest * math.sqrt(2 / longest))
    if last * decay / (1 - decay) > max(_MAX_TAIL, _MAX_RELATIVE_TAIL * abs(value)):
        raise Invalid(f"cycles of more than {longest} edges matter, and are too many to list")
    return value
