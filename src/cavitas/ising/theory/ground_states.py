"""Ground states of random regular graphs, in the one-step replica-symmetry-breaking (1RSB) cavity method.

An edge carries a warning with probability q, equally often of either sign. States are reweighted by
exp(-y energy), and the ground-state energy is the largest value over y of the potential in `_potential`.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cavitas import checks
from cavitas.display import Displayed

MAX_DEGREE = 1000
_ALMOST_ONE = 1 - 1e-9
_Y_RANGE = 0.2, 3.0  # times 1 / sqrt(degree)


@dataclass(frozen=True)
class OneStepCuts(Displayed):
    """Predicted limits over random regular graphs of one degree. They are neither exact nor proved.

    Attributes:
        energy: Of the ground state of sum_e s_u s_v, for each vertex.
        y: The reweighting at which the complexity of the states vanishes.
        max_cut: As a fraction of the edges.
        min_bisection: The same; that it is the complement is the Zdeborová-Boettcher conjecture.
    """

    degree: int
    energy: float
    y: float
    max_cut: float
    min_bisection: float


def one_step_cuts(degree: int) -> OneStepCuts:
    """The 1RSB prediction for the maximum cut and the minimum bisection of large random regular graphs."""
    from scipy.optimize import minimize_scalar  # SciPy would slow every start of the command line

    degree = checks.integer("the degree", degree, 3, MAX_DEGREE)
    bounds = np.divide(_Y_RANGE, math.sqrt(degree))
    best = minimize_scalar(lambda y: -_potential(degree, y), bounds=bounds, options={"xatol": 1e-9})
    energy = -float(best.fun)
    return OneStepCuts(degree, energy, float(best.x), 0.5 - energy / degree, 0.5 + energy / degree)


def _potential(degree: int, y: float) -> float:
    """The cost of adding a vertex, less that of the d/2 edges that this adds too many."""
    from scipy.optimize import brentq

    def excess(q: float) -> float:
        weights = _field_weights(degree - 1, q, y)
        return 1 - q - float(weights[degree - 1] / weights.sum())

    # At even degrees q = 1 is a fixed point too, by parity. It counts only where there is no other.
    q = brentq(excess, 1e-3, _ALMOST_ONE, xtol=1e-15) if excess(_ALMOST_ONE) < 0 else 1.0
    vertex = math.log(_field_weights(degree, q, y).sum())
    edge = y + math.log1p(q * q / 2 * math.expm1(-2 * y))
    return -(vertex - degree / 2 * edge) / y


def _field_weights(neighbours: int, q: float, y: float) -> NDArray[np.float64]:
    """The reweighted law of the sum of the warnings, from -neighbours up. A silent edge gains 1 for sure."""
    one = [q / 2, (1 - q) * math.exp(y), q / 2]
    law = np.ones(1)
    for digit in f"{neighbours:b}":
        law = np.convolve(law, law)
        law = np.convolve(law, one) if digit == "1" else law
    return law * np.exp(y * np.abs(np.arange(-neighbours, neighbours + 1)))
