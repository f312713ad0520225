"""Population dynamics for the evidence about the root that the spins at one depth of the tree hold.

A member is t = (P+ - P-) / (P+ + P-), with P+ and P- the likelihoods of those spins given each root. Row 0
of a population is drawn under a plus root, and row 1 under a minus root.
"""

from collections.abc import Iterator

import numpy as np

from cavitas.ising.arrays import Floats
from cavitas.ising.local.kernels import add_children, resample


def distances(degree: int, matrix: Floats, size: int, rng: np.random.Generator) -> Iterator[float]:
    """The total-variation distance between the two laws at depth 1, 2, and so on; `size` is a power of 2."""
    evidence, picks = np.repeat([[1.0], [-1.0]], size, axis=1), np.empty(size, np.uint32)
    while True:
        for_plus, for_minus = 1 + evidence, 1 - evidence
        if_plus = matrix[0, 0] * for_plus + matrix[1, 0] * for_minus
        if_plus /= matrix[0, 1] * for_plus + matrix[1, 1] * for_minus
        messages = np.log(if_plus, out=if_plus).ravel()
        messages /= 2

        totals = np.zeros_like(evidence)
        for children in degree - 1, 1:  # the root has one child more than the other vertices
            for parent in range(2):
                add_children(totals[parent], messages, picks, matrix[0, parent], children, rng)
            if children > 1:
                evidence = _redrawn(_centred(np.tanh(totals)), rng)
        yield float(np.abs(_centred(np.tanh(totals, out=totals))).mean())


def _centred(evidence: Floats) -> Floats:
    """Shift all log likelihood ratios alike, so that the mean of t is 0, as Bayes' rule demands.

    Above beta_c the recursion amplifies any such shift, and would turn noise into evidence.
    """
    flat = evidence.ravel()
    for _ in range(2):  # Newton's steps
        # Not BLAS, whose rounding depends on its number of threads.
        slope = 1 - np.einsum("i,i", flat, flat) / len(flat) + len(flat) ** -0.5
        shift = min(0.5, max(-0.5, flat.mean() / slope))
        denominator = 1 - shift * flat
        flat -= shift
        flat /= denominator
    return np.clip(evidence, -1, 1, out=evidence)


def _redrawn(evidence: Floats, rng: np.random.Generator) -> Floats:
    """Draw both rows from all members, with the weights 1 + t and 1 - t that Bayes' rule gives them.

    Rows that evolve freely can stray from that rule, and settle on evidence that the tree does not hold.
    """
    rows = np.empty_like(evidence)
    for row, sign in zip(rows, (1.0, -1.0), strict=True):
        resample(evidence.ravel(), sign, sign * evidence.sum() + evidence.size, rng.random(), row)
    return rows
