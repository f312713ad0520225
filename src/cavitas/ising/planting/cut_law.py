"""The law of the number B of bichromatic edges in the planted model."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cavitas.display import Displayed
from cavitas.ising.magnetization import eta_of
from cavitas.ising.theory.tree import RegularTree


@dataclass(frozen=True, eq=False, repr=False)
class CutLaw(Displayed):
    """The exact law of B at k plus spins, beside the Gaussian of Lemma 5.1.

    Attributes:
        cut: Every possible B, ascending. They are 2 apart.
        log_probability: Of each; accurate also far out in the tails.
        predicted_mean: The lemma's mu, which is right up to O(1).
        predicted_variance: Its variance, likewise.
    """

    _displayed = "k", "mean", "predicted_mean", "variance", "predicted_variance"

    k: int
    cut: NDArray[np.int64]
    log_probability: NDArray[np.float64]
    predicted_mean: float
    predicted_variance: float

    @property
    def probability(self) -> NDArray[np.float64]:
        return np.exp(self.log_probability)

    @property
    def mean(self) -> float:
        return float(self.probability @ self.cut)

    @property
    def variance(self) -> float:
        return float(self.probability @ (self.cut - self.mean) ** 2)

    @property
    def gaussian(self) -> NDArray[np.float64]:
        """The lemma's prediction of `probability`: twice the normal density, as B has a fixed parity."""
        if not self.predicted_variance:
            return (self.cut == self.predicted_mean).astype(np.float64)
        with np.errstate(over="ignore"):
            exponent = (self.cut - self.predicted_mean) ** 2 / (2 * self.predicted_variance)
        return 2 * np.exp(-exponent) / np.sqrt(2 * np.pi * self.predicted_variance)

    def __repr__(self) -> str:
        return f"<CutLaw at k = {self.k:,}, mean {self.mean:.6g}, variance {self.variance:.6g}>"


def cut_law(n: int, degree: int, beta: float, k: int, reach: float = math.inf) -> CutLaw:
    """Within a `reach` of the predicted mean."""
    # The law depends only on the numbers of edge ends, so any one tree serves every degree.
    tree, eta = RegularTree(3, beta), eta_of(n, k)
    mean, variance = (float(degree / 3 * moment(n, eta)) for moment in (tree.cut_mean, tree.cut_variance))
    plus, minus = degree * k, degree * (n - k)
    cuts = np.arange(2 * int(max(0, mean - reach) / 2) + plus % 2, int(min(plus, minus, mean + reach)) + 1, 2)
    b = cuts[:-1].astype(np.float64)
    steps = np.log((plus - b) * (minus - b) / ((b + 1) * (b + 2))) - 2 * beta
    # The steps decrease. Summing them outwards from the mode keeps rounding away from the bulk.
    mode = np.count_nonzero(steps > 0)
    log_weights = np.concatenate([-steps[:mode][::-1].cumsum()[::-1], [0.0], steps[mode:].cumsum()])
    return CutLaw(k, cuts, log_weights - np.log(np.exp(log_weights[log_weights > -50]).sum()), mean, variance)
