"""The number k of plus spins: its magnetization eta = 2k/n - 1, and how many states have it."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cavitas import checks
from cavitas.errors import InputError


def eta_of(n: int, k: Any) -> Any:
    return (2 * k - n) / n


def log_binomial(n: int, k: Any) -> Any:
    from scipy.special import gammaln  # SciPy would slow every start of the command line

    return gammaln(n + 1) - (gammaln(k + 1) + gammaln(n - k + 1))


def nearest_k(n: int, eta: ArrayLike) -> Any:
    """Ties go up, also where the decimal that the user typed is a tie but its double is not."""
    exact = n * (1 + checks.finite_array("eta", eta, 1)) / 2
    return np.floor(exact + 0.5 + min(0.25, 4 * n * np.finfo(float).eps)).astype(np.int64)


def chosen_k(n: int, eta: float | None, k: int | None) -> int | None:
    """The constraint that the user gave in one form or the other, if any."""
    if eta is not None and k is not None:
        raise InputError("give eta or k, not both")
    if eta is not None:
        return int(nearest_k(n, checks.finite("eta", eta)))
    return None if k is None else checks.integer("k", k, 0, n)
