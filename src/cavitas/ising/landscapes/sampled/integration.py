"""Thermodynamic integration at one k: an independent check on chains that run at a single temperature."""

import numpy as np

from cavitas.ising.chains.couplings import Couplings
from cavitas.ising.chains.ladder import EXCESS
from cavitas.ising.landscapes.sampled.ensemble import Ensemble
from cavitas.lanes.vector import LANES


class Integration(Ensemble):
    """The excess of log Z_k is the integral over scales from 0 to 1 of the mean log weight.

    Each of 512 strata of scales has two chains at random points in it. So the estimate has no
    quadrature bias, and the two chains' difference measures all of its error.
    """

    def __init__(self, couplings: Couplings, k: int, rng: np.random.Generator) -> None:
        scales = (np.arange(LANES) + rng.random((2, 1, LANES))) / LANES
        super().__init__(couplings, np.array([k]), 2, scales, rng)

    def excess(self) -> tuple[float, float]:
        """The estimate and its standard error."""
        random, ordered = self.measurements().moments[:, EXCESS].mean(axis=0).reshape(2, LANES)
        stderr = np.sqrt(((random - ordered) ** 2).sum()) / (2 * LANES)
        return float((random + ordered).mean() / 2), float(stderr)
