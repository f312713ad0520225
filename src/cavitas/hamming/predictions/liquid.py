"""The uniform solutions of the Bethe equations, and the sizes at which they end."""

import math
from dataclasses import dataclass

from cavitas.display import Displayed
from cavitas.hamming.geometry import Space
from cavitas.wide import Number, Wide, log_factorial, log_ratio, mp, narrowed


def _pairs_entropy(space: Space, spheres: Wide, pairs: Wide) -> Wide:
    """If so many pairs avoided a clash independently."""
    ideal = spheres * space.length * mp.ln2
    return ideal + pairs * log_ratio(space.free_volume, space.points) if pairs > 0 else ideal


def tree_entropy(space: Space, spheres: int) -> Wide:
    """Equation (11)."""
    return _pairs_entropy(space, spheres, spheres - 1)


def bethe_entropy(space: Space, spheres: Wide) -> Wide:
    """Equation (12)."""
    return _pairs_entropy(space, spheres, mp.mpf(spheres) * (spheres - 1) / 2)


@dataclass(frozen=True)
class MaxSizeEstimates(Displayed):
    """Landmarks on the way to the largest packing. Only the first is a bound; the others are heuristic.

    Attributes:
        gilbert_varshamov: 2^n / V, a proved lower bound on the largest packing, equation (14).
        labelled: Where the Bethe entropy of labelled spheres vanishes, equation (13).
        asymptotic: Its form for small balls, 2 n ln 2 / v, equation (43).
        unlabelled: Where the Bethe entropy falls to ln N!, so that it predicts a single code.
        kirkwood: Past this size the uniform solution is unstable; infinite if it never is.
    """

    gilbert_varshamov: Number
    labelled: Number
    asymptotic: Number
    unlabelled: Number
    kirkwood: Number


def kirkwood_threshold(length: int, distance: int) -> Number:
    """The number of spheres past which loopy BP leaves the liquid: 2 + M / |least clash eigenvalue|."""
    space = Space(length, distance)
    least = min(space.spectrum)
    return narrowed(2 - mp.mpf(space.free_volume) / least) if least < 0 else math.inf


def _single_code_size(space: Space, labelled: Wide) -> Wide:
    """Where (12) equals ln N!. Per sphere their difference is smooth and convex, which suits secants."""
    log_points = space.length * mp.ln2

    def excess(spheres: Wide) -> Wide:
        return log_points * (labelled - spheres) / (labelled - 1) - log_factorial(spheres) / spheres

    if labelled == 1:
        return labelled
    # The root is near the lesser of these: the end of the labelled entropy, and that of an ideal gas.
    size = min(labelled, mp.e * space.points)
    before = (1 + size) / 2
    excess_before = excess(before)
    while abs(size - before) > 1e-18 * size:
        now = excess(size)
        size, before, excess_before = max(size - now * (size - before) / (now - excess_before), 1), size, now
    return size


def max_size_estimates(length: int, distance: int) -> MaxSizeEstimates:
    """The paper's estimates of the largest number of spheres, beside the Gilbert-Varshamov bound."""
    space = Space(length, distance)
    gilbert_varshamov = mp.mpf(space.points) / space.ball_volume
    twice_log_points = 2 * space.length * mp.ln2
    labelled = 1 - twice_log_points / log_ratio(space.free_volume, space.points)
    sizes = (
        gilbert_varshamov,
        labelled,
        twice_log_points * gilbert_varshamov,
        _single_code_size(space, labelled),
    )
    return MaxSizeEstimates(*map(narrowed, (*sizes, kirkwood_threshold(length, distance))))
