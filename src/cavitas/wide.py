"""Numbers beyond the range of a float."""

import sys
from typing import Any, TypeAlias

import mpmath

# A private context, so that the user's mpmath settings neither matter nor change.
mp = mpmath.MPContext()
mp.prec = 128

# A number of that context.
Wide: TypeAlias = Any
# What users get: a float, or an `mpmath.mpf` if it would not fit in one.
Number: TypeAlias = Any


def narrowed(value: Wide) -> Number:
    value = mp.mpf(value)
    if not value or mp.isinf(value) or sys.float_info.min < abs(value) < sys.float_info.max:
        return float(value)
    return mpmath.mpf(value)


def log_ratio(numerator: int, denominator: int) -> Wide:
    """Accurate also when the two integers are nearly equal."""
    if 2 * abs(numerator - denominator) < denominator:
        return mp.log1p(mp.mpf(numerator - denominator) / denominator)
    return mp.log(mp.mpf(numerator) / denominator)


def log_factorial(count: Any) -> Wide:
    return mp.loggamma(mp.mpf(count) + 1)
