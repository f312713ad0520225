"""A number with its standard error and the method that produced it."""

import math
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from cavitas.text import is_wide, wide_text

Value = TypeVar("Value", float, NDArray[np.float64])

_FULL_DIGITS = 12


@dataclass(frozen=True, repr=False)
class Estimate(Generic[Value]):
    """`stderr` is 0 for an exact value and None for a prediction. Both may be arrays.

    A value beyond the range of a float is an `mpmath.mpf`.
    """

    value: Value
    stderr: Value | None
    method: str

    def __float__(self) -> float:
        return float(self.value)

    def __str__(self) -> str:
        if np.ndim(self.value):
            return f"{np.size(self.value)} values ({self.method})"
        shown = (
            with_error(self.value, float(self.stderr)) if self.stderr else earned_digits(self.value, None)[0]
        )
        return f"{shown} ({self.method})"

    def __repr__(self) -> str:
        return f"<Estimate {self}>"


def earned_digits(value: Any, stderr: float | None) -> tuple[str, str]:
    """The error to two significant digits, and the value to the same decimal place."""
    if not stderr:
        shown = wide_text(value, _FULL_DIGITS) if is_wide(value) else f"{value:.{_FULL_DIGITS}g}"
        return shown, "" if stderr is None else "0"
    if not math.isfinite(stderr):
        return f"{value:.4g}", "?"
    places = 1 - int(f"{stderr:.1e}".partition("e")[2])  # after rounding, so that 0.0996 is 0.10
    if places > _FULL_DIGITS:
        return f"{value:.{_FULL_DIGITS}g}", f"{stderr:.2g}"
    decimals = max(places, 0)
    return f"{round(value, places):z.{decimals}f}", f"{round(stderr, places):.{decimals}f}"


def with_error(value: Any, stderr: float) -> str:
    return " ± ".join(earned_digits(value, stderr))


def standard_error(replicates: NDArray[np.float64]) -> Any:
    """Of the mean over axis 0, widened by Student's factor so that two of them cover 95.4%."""
    from scipy.special import ndtr, stdtrit  # SciPy would slow every start of the command line

    count = len(replicates)
    # Deviations from one replicate keep the error of equal replicates at exactly 0.
    spread = (replicates - replicates[0]).std(axis=0, ddof=1)
    return spread * (stdtrit(count - 1, ndtr(2.0)) / 2 / math.sqrt(count))
