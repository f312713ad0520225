"""The fixed points of belief propagation on the regular tree, in terms of x = log R.

They solve x = 2 h + (d - 1) message(x), equation (6) of the Ising paper.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

from cavitas.display import Displayed


@dataclass(frozen=True)
class FixedPoint(Displayed):
    """A translation-invariant Ising measure on the tree.

    Attributes:
        eta: Its magnetization.
        log_odds: log R, the log odds of a plus spin at a vertex with one edge removed.
        slope: The factor (d - 1) lambda by which one iteration multiplies a small change of log R.
        stable: Whether the iteration returns to it, |slope| < 1.
        free_energy: Its Bethe free energy in the field, f(eta) + h eta.
    """

    eta: float
    log_odds: float
    slope: float
    stable: bool
    free_energy: float


def message(beta: float, x: float) -> float:
    """The log odds that a vertex with log odds x adds to its parent's."""
    size = math.log1p(-math.expm1(abs(beta)) * math.expm1(-abs(x)) / (1 + math.exp(abs(beta) - abs(x))))
    return math.copysign(size, x) * math.copysign(1, beta)


def message_slope(beta: float, x: float) -> float:
    decay = math.exp(-abs(x))
    return 2 * decay * math.sinh(beta) / (2 * decay * math.cosh(beta) + 1 + decay**2)


def solve(degree: int, beta: float, field: float) -> list[float]:
    """Every solution x, in ascending order."""
    from scipy.optimize import brentq  # SciPy would slow every start of the command line

    def residual(x: float) -> float:
        return x - 2 * field - (degree - 1) * message(beta, x)

    # The residual is monotone between the turning points, where the iteration has slope 1.
    turning = (degree - 1) * math.sinh(beta) - math.cosh(beta)
    inner = [-math.acosh(turning), 0.0, math.acosh(turning)] if turning > 1 else [0.0]
    far = 2 * (2 * abs(field) + (degree - 1) * abs(beta) + 1)
    roots = [x for x in inner if residual(x) == 0]
    for low, high in pairwise([-far, *inner, far]):
        if min(ends := (residual(low), residual(high))) < 0 < max(ends):
            roots.append(brentq(residual, low, high, xtol=1e-300, maxiter=2000))
    return sorted(roots)
