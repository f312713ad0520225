"""Bounds on the rate log2 A(n, delta n) / n, as the length n grows."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cavitas.display import Displayed
from cavitas.hamming.exponents import ball_exponent

_GRID, _ZOOMS = 33, 8


@dataclass(frozen=True, eq=False)
class Rates(Displayed):
    """In bits for each bit, with the shape of `delta`. All but Hamming's are 0 from delta = 1/2 on.

    Attributes:
        gilbert_varshamov: A lower bound.
        hamming: An upper bound, as are the next three.
        elias: Elias and Bassalygo's.
        mrrw_first: McEliece, Rodemich, Rumsey and Welch's, from Delsarte's program.
        mrrw_second: Theirs from words of constant weight, which is better below delta = 0.273.
        bethe: The paper's estimate, equation (43). It is no bound, and has the rate of Gilbert-Varshamov.
    """

    delta: Any
    gilbert_varshamov: Any
    hamming: Any
    elias: Any
    mrrw_first: Any
    mrrw_second: Any
    bethe: Any


def asymptotic_rates(delta: ArrayLike) -> Rates:
    """The proved rates and the Bethe estimate, at the relative distances delta = d / n."""
    liquid = _packing_rate(delta)
    given = np.asarray(delta, np.float64)[()]
    half = np.minimum(given, 0.5)
    elias = _packing_rate((1 - np.sqrt(1 - 2 * half)) / 2)
    first = _root_entropy((1 - 2 * half) ** 2)
    return Rates(given, liquid, _packing_rate(given / 2), elias, first, _second_mrrw(half), liquid)


def _packing_rate(radius: ArrayLike) -> Any:
    """1 - H(radius), in bits."""
    return np.abs(ball_exponent(radius)) / math.log(2)


def _root_entropy(x: Any) -> Any:
    return 1 - _packing_rate((1 - np.sqrt(np.maximum(1 - x, 0))) / 2)


def _second_mrrw(delta: Any) -> Any:
    """Every u gives a bound. A grid closes in on the best."""
    low, high = np.zeros_like(delta), 1 - 2 * delta
    for _ in range(_ZOOMS):
        u = np.linspace(low, high, _GRID)
        rates = 1 + _root_entropy(u**2) - _root_entropy(u**2 + 2 * delta * (u + 1))
        best = rates.argmin(axis=0)[None]
        low, high = (np.take_along_axis(u, (best + side).clip(0, _GRID - 1), 0)[0] for side in (-1, 1))
    return rates.min(axis=0)
