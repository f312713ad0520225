"""Ratios of partition functions from the time averages of chains, as one row for each replica.

The logarithm of a mean is linearized about that mean, so the rows average to the estimate, and their spread
gives its error.
"""

import numpy as np

from cavitas.ising.arrays import Floats
from cavitas.ising.chains.ladder import DOWNWARD, UPWARD


def log_of_mean(averages: Floats) -> Floats:
    """For averages[..., replica, node]: replicates of the logarithm of their mean."""
    mean = np.maximum(averages.mean(axis=-2, keepdims=True), np.finfo(float).tiny)
    return np.log(mean) + (averages / mean - 1)


def along_ladder(halves: Floats, references: Floats, scales: Floats) -> Floats:
    """log Z at the top rung less that at scale 0. Each two rungs reweight to their midpoint.

    The moments are halves[half, moment, rung, replica, node], taken against references[rung, node].
    """
    moments = halves.mean(axis=0)
    taken_out = np.diff(scales)[:, None] / 2 * (references[:-1] + references[1:])
    steps = log_of_mean(moments[UPWARD, :-1]) - log_of_mean(moments[DOWNWARD, 1:])
    return taken_out.sum(axis=0) + steps.sum(axis=0)
