"""Guards against dense ordered codes, whose subsets can dominate Z though no population finds one."""

import math

import numpy as np
from scipy.special import gammaln

from cavitas.hamming.geometry import Space
from cavitas.hamming.proved.api import size_limit
from cavitas.hamming.sampled.reliability import Curve

# Spheres displaced into a crystal's vacancies add entropy: this much for each sphere is allowed for.
_DEFECTS = 0.15
_NEGLIGIBLE = 5.0  # a phase this far below the result cannot move it


def before_any_crystal(space: Space, curve: Curve) -> Curve:
    """Cut the curve where the subsets of the largest possible code, in 2^n n! copies, could matter."""
    log_points, log_size = space.length * math.log(2), math.log(size_limit(space))
    sizes = np.arange(curve.end + 1)
    vacancies = np.log1p(-sizes[:-1] * math.exp(-log_size)).cumsum()
    crystal = (
        sizes * (log_size - log_points + _DEFECTS)
        + np.append(0, vacancies)
        + log_points
        + gammaln(space.length + 1)
    )
    lead = curve.excess - crystal
    # While the lead grows, the subsets are just typical packings, counted many times over.
    safe = max(lead.argmax(), np.flatnonzero(lead >= _NEGLIGIBLE).max(initial=0))
    return curve.cut(int(safe), "an ordered phase that the populations miss could take over")
