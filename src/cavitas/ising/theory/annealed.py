"""The exact first moment E[Z_k] in the configuration model, as a sum over the size B of the cut.

Factorials of the d n edge ends are large and nearly cancel. Written as Poisson probabilities, every term
stays small and keeps its accuracy.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, logsumexp, xlog1py, xlogy

_REACH = np.arange(-64, 65)
_CHUNK = 512


def _log_factorial_excess(x: NDArray[np.float64] | float) -> NDArray[np.float64]:
    """log x! - (x log x - x)."""
    large = np.maximum(x, 40)
    series = np.polyval([-1 / 1680, 1 / 1260, -1 / 360, 1 / 12], large**-2.0) / large
    small = np.minimum(x, 40)
    return np.where(
        x < large, gammaln(small + 1) - xlogy(small, small) + small, np.log(2 * np.pi * large) / 2 + series
    )


def _log_poisson(x: NDArray[np.float64], mean: NDArray[np.float64]) -> NDArray[np.float64]:
    return (x - mean) - xlog1py(x, (x - mean) / np.where(mean > 0, mean, 1)) - _log_factorial_excess(x)


def log_cut_probability(
    n: int, degree: int, k: NDArray[np.float64], cut: NDArray[np.float64]
) -> NDArray[np.float64]:
    """log P(B = cut) for k given plus vertices. The cut must be possible, which fixes its parity."""
    plus, minus, ends = degree * k, degree * (n - k), float(degree * n)
    return (
        _log_poisson((plus - cut) / 2, plus**2 / (2 * ends))
        + _log_poisson((minus - cut) / 2, minus**2 / (2 * ends))
        + _log_poisson(cut, plus * minus / ends)
        + (_log_factorial_excess(plus) + _log_factorial_excess(minus))
        + (_log_factorial_excess(ends / 2) - _log_factorial_excess(ends))
    )


def log_first_moment(
    n: int,
    degree: int,
    beta: float,
    k: NDArray[np.float64],
    mean: NDArray[np.float64],
    variance: NDArray[np.float64],
) -> NDArray[np.float64]:
    """For a flat array of k, given the mean and variance of B under the weights of the sum."""
    fewer = np.minimum(k, n - k)
    result = (
        _log_factorial_excess(float(n))
        - (_log_factorial_excess(fewer) + _log_factorial_excess(n - fewer))
        - (xlogy(fewer, fewer / n) + xlog1py(n - fewer, -fewer / n))
    )
    # The terms form a smooth bell. Samples 0.4 standard deviations apart sum it to far below rounding.
    stride = np.maximum(np.sqrt(variance) // 5, 1)
    largest = degree * fewer
    centre = largest - 2 * np.rint((largest - mean) / 2)
    for start in range(0, len(k), _CHUNK):
        rows = slice(start, start + _CHUNK)
        cuts = centre[rows, None] + 2 * stride[rows, None] * _REACH
        possible = (cuts >= 0) & (cuts <= largest[rows, None])
        cuts = np.where(possible, cuts, largest[rows, None])
        terms = log_cut_probability(n, degree, fewer[rows, None], cuts) + beta * (degree * n / 2 - cuts)
        result[rows] += logsumexp(np.where(possible, terms, -np.inf), axis=1) + np.log(stride[rows])
    return result
