"""The uniform field in which the mean number of plus spins is k, by secants inside a growing bracket."""

import math
from collections.abc import Callable
from typing import TypeAlias

from cavitas.ising.arrays import Floats
from cavitas.jit import inline, kernel

# The field to try, the bracket's ends, the longest step, and the last field with its surplus (NaN at first).
_Search: TypeAlias = tuple[float, float, float, float, float, float]

_ROOT_STEPS = 2000  # enough to bisect the whole range of doubles
_BLOCK = 128


@kernel
def holding_field(values: Floats, are_odds: bool, k: int, field: float) -> float:
    """For spins with these log odds, or odds, before the field. The search starts from `field`."""
    search = _first(field)
    for _ in range(_ROOT_STEPS):
        surplus, slope = _surplus(values, are_odds, k, search[0])
        search, is_over = _next(search, surplus, slope)
        if is_over:
            break
    return search[0]


def responsive_holding_field(received_in: Callable[[float], Floats], k: int) -> float:
    """The same, where the log odds before the field depend on it too."""
    search = _first(0.0)
    for _ in range(_ROOT_STEPS):
        search, is_over = _next(search, *_surplus(received_in(search[0]), False, k, search[0]))
        if is_over:
            break
    return search[0]


@kernel
def _surplus(values: Floats, are_odds: bool, k: int, field: float) -> tuple[float, float]:
    """The mean number of plus spins less k, and its slope in the field."""
    # Whole spins and small corrections are added apart, so that a plateau does not drown in rounding.
    whole, total, lost, variance, factor = -k, 0.0, 0.0, 0.0, math.exp(2 * field)
    for start in range(0, len(values), _BLOCK):
        part = lost
        for value in values[start : start + _BLOCK]:
            if are_odds:
                is_plus, unlikely = value * factor >= 1, min(value * factor, 1.0) / (1 + value * factor)
            else:
                decay = math.exp(-abs(value + 2 * field))
                is_plus, unlikely = value + 2 * field >= 0, decay / (1 + decay)
            whole += is_plus
            part += (1 - 2 * is_plus) * unlikely
            variance += unlikely * (1 - unlikely)
        total, lost = total + part, part - (total + part - total)  # Kahan's sum
    return whole + total, 2 * variance


@inline
def _first(field: float) -> _Search:
    return field, -math.inf, math.inf, 1.0, math.nan, math.nan


@inline
def _next(search: _Search, surplus: float, slope: float) -> tuple[_Search, bool]:
    """After a trial of the search's field, and whether the search is over."""
    tried, low, high, reach, earlier, earlier_surplus = search
    if abs(surplus) <= 1e-13 * slope:
        return search, True
    low, high = (low, tried) if surplus > 0 else (tried, high)
    secant = (surplus - earlier_surplus) / (tried - earlier) if tried != earlier else 0.0
    rise = secant if secant > 2 * slope else slope  # on a forest the messages respond too
    step = -surplus / rise if abs(surplus) < reach * rise else -math.copysign(reach, surplus)
    stalled = abs(surplus) > abs(earlier_surplus) / 2
    if math.isfinite(high - low):
        field = tried + step if low < tried + step < high and not stalled else (low + high) / 2
    else:
        field = tried + (math.copysign(2 * reach, step) if stalled else step)
    return (field, low, high, 2 * reach, tried, surplus), field in (low, high) or (
        field == tried and not stalled
    )
