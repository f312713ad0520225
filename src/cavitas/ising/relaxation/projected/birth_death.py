"""Gaps and mean hitting times of birth-and-death chains, in logarithms and without any cancellation."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.arrays import Floats

MAX_LOG_RATE = 350.0  # every move's probability must be above exp(-this)


class BirthDeath(NamedTuple):
    """A chain on 0 .. m, by the log probabilities of the moves from j to j + 1 and back, for each j."""

    log_up: Floats
    log_down: Floats

    def log_weights(self) -> Floats:
        """The stationary law, up to a factor."""
        return np.concatenate([[0.0], np.cumsum(self.log_up - self.log_down)])

    def log_hitting_time(self, start: int, target: int) -> float:
        """Of the mean number of steps. Each edge takes the weight behind it over its conductance."""
        if start > target:
            last = len(self.log_up)
            return BirthDeath(self.log_down[::-1], self.log_up[::-1]).log_hitting_time(
                last - start, last - target
            )
        weights = self.log_weights()[:target]
        crossings = np.logaddexp.accumulate(weights) - weights - self.log_up[:target]
        return _log_sum(crossings[start:])

    def log_gap(self) -> float:
        from cavitas.ising.relaxation.projected import sturm  # loads Numba

        return sturm.log_gap(np.exp(self.log_up), np.exp(self.log_down))


def edge_eta(n: int, k: NDArray[np.int64]) -> Floats:
    """A magnetization between k and k + 1 plus spins: the one at which F is exact for beta = 0."""
    return (2 * k + 1 - n) / (n + 1)


def _log_sum(terms: Floats) -> float:
    top = terms.max(initial=-np.inf)
    return float(top + np.log(np.exp(terms - top).sum())) if len(terms) else -math.inf
