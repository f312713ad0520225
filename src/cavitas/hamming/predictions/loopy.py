"""Loopy belief propagation between all pairs of spheres, equations (8) to (10)."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cavitas import checks
from cavitas.display import Displayed
from cavitas.errors import InputError, NotConverged, TooLarge
from cavitas.hamming.geometry import Space
from cavitas.hamming.predictions.liquid import bethe_entropy
from cavitas.hamming.walsh import walsh_hadamard

MAX_LENGTH = 24
_MAX_SPHERES = 10**9
_MAX_ITERATIONS, _MAX_POINT_UPDATES = 100_000, 4e9
_PERTURBATION = 0.1


@dataclass(frozen=True, eq=False)
class LoopySolution(Displayed):
    """A fixed point, with one message shared by all pairs. Its entropies are predictions.

    Attributes:
        message: The cavity probability of each point; the binary digits of its index are the word.
        entropy: The Bethe entropy there, equation (7).
        liquid_entropy: That of the uniform message, equation (12).
        even_mass: The probability of the words of even weight.
        deviation: The sum over points of |message - 2^-n|.
        iterations: How many it took.
    """

    message: NDArray[np.float64]
    entropy: float
    liquid_entropy: float
    even_mass: float
    deviation: float
    iterations: int


def loopy_bp(
    length: int, distance: int, spheres: int, *, start: str | ArrayLike = "random", rng: checks.Seed = None
) -> LoopySolution:
    """Iterate the damped BP equations to a fixed point.

    Args:
        start: A non-negative weight for each of the 2^n points; or "uniform"; or the uniform message
            perturbed by 10%, at "random" or by "parity".

    Raises:
        NotConverged: No fixed point was reached. Its `partial` is the last LoopySolution.
    """
    space = Space(length, distance)
    if space.length > MAX_LENGTH:
        raise TooLarge(f"loopy BP keeps a message on every point, up to length {MAX_LENGTH}")
    space.check_two_fit()
    spheres = checks.integer("the number of spheres", spheres, 2, _MAX_SPHERES)
    weights = np.bitwise_count(np.arange(space.points))
    spectrum = np.array([value / space.points for value in space.spectrum])[weights]
    message = _first_message(start, weights % 2 == 0, rng)

    # The longest step that the fastest mode of the liquid allows; it is halved whenever it overshoots.
    step = longest = 1 / (1 + spheres * max(map(abs, space.spectrum[1:])) / space.free_volume)
    change, converged = np.zeros_like(message), False
    for iteration in range(1, int(min(_MAX_ITERATIONS, _MAX_POINT_UPDATES / space.points)) + 1):  # noqa: B007
        clash = walsh_hadamard(spectrum * walsh_hadamard(message, space.length), space.length)
        log_free = np.log1p(-np.minimum(clash, 1 - 1e-16))
        previous, change = change, _normalized_exp((spheres - 2) * log_free)[0] - message
        if converged := bool(np.abs(change).sum() < 1e-12 + 1e-15 * spheres):
            break
        step = step / 2 if change @ previous < 0 else min(1.1 * step, longest)
        message = message + step * change

    node, edge = _normalized_exp((spheres - 1) * log_free)[1], math.log1p(-(message @ clash))
    solution = LoopySolution(
        message,
        spheres * node - math.comb(spheres, 2) * edge,
        float(bethe_entropy(space, spheres)),
        float(message[weights % 2 == 0].sum()),
        float(np.abs(message - 1 / space.points).sum()),
        iteration,
    )
    if not converged:
        raise NotConverged(f"loopy BP reached no fixed point in {iteration:,} iterations", solution)
    return solution


def _normalized_exp(logs: NDArray[np.float64]) -> tuple[NDArray[np.float64], float]:
    """With the logarithm of the sum that was divided out."""
    values = np.exp(logs - logs.max())
    return values / values.sum(), float(logs.max() + np.log(values.sum()))


def _first_message(start: Any, even: NDArray[np.bool_], rng: checks.Seed) -> NDArray[np.float64]:
    if not isinstance(start, str):
        message = checks.finite_array("start", start, 1e300)
        if message.shape != even.shape or message.min() < 0 or not message.any():
            raise InputError(f"start must hold {len(even)} weights, none negative and not all 0")
    elif checks.choice("start", start, ("random", "parity", "uniform")) == "random":
        message = 1 + checks.generator(rng).uniform(-_PERTURBATION, _PERTURBATION, len(even))
    else:
        message = 1 + (start == "parity") * np.where(even, _PERTURBATION, -_PERTURBATION)
    return message / message.sum()
