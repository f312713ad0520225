"""Exponential rates of the geometry, as the length n grows at a fixed delta = d / n."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cavitas import checks
from cavitas.errors import InputError


def _fractions(name: str, values: ArrayLike) -> NDArray[np.float64]:
    array = checks.finite_array(name, values)
    if ((array < 0) | (array > 1)).any():
        raise InputError(f"{name} must be between 0 and 1")
    return array


def _log_choose(whole: Any, part: Any) -> Any:
    """The rate of C(whole n, part n); -inf if the part does not fit."""
    sizes = np.array(np.broadcast_arrays(whole, part, whole - part))
    terms = sizes * np.log(np.where(sizes > 0, sizes, 1))
    return np.where(sizes.min(axis=0) >= -1e-15, terms[0] - terms[1] - terms[2], -np.inf)[()]


def ball_exponent(delta: ArrayLike) -> Any:
    """The limit of ln(V / 2^n) / n: H(delta) - ln 2, and 0 from delta = 1/2 on."""
    return _log_choose(1.0, np.minimum(_fractions("delta", delta), 0.5)) - math.log(2)


def omega_exponent(r1: ArrayLike, r2: ArrayLike, r: ArrayLike) -> Any:
    """The limit of ln Omega(r1 n, r2 n : r n) / n: H1 + H2 of equations (142) and (143)."""
    a, b, between = _fractions("r1", r1), _fractions("r2", r2), _fractions("r", r)
    checks.same_shape("r1, r2 and r", a, b, between)
    return _log_choose(between, (a - b + between) / 2) + _log_choose(1 - between, (a + b - between) / 2)


def overlap_exponent(delta: ArrayLike, r: ArrayLike | None = None) -> Any:
    """Figure 4: the rate of the points at distance r n from two touching spheres, relative to V.

    It is defined for delta / 2 <= r <= delta <= 1/2. The default r = delta gives the rate of O(d) / V.
    """
    deltas = _fractions("delta", delta)
    radii = deltas if r is None else _fractions("r", r)
    checks.same_shape("delta and r", deltas, radii)
    if ((radii < deltas / 2) | (radii > deltas) | (deltas > 0.5)).any():
        raise InputError("the overlap exponent needs delta / 2 <= r <= delta <= 1/2")
    return omega_exponent(radii, radii, deltas) - _log_choose(1.0, deltas)
