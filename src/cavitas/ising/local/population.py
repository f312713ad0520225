"""Population dynamics for the evidence about the root that the spins at one depth of the tree hold.

A member is t = (P+ - P-) / (P+ + P-), with P+ and P- the likelihoods of those spins given each root. Row 0
of a population is drawn under a plus root, and row 1 under a minus root.
"""

from collections.abc import Iterator

import numpy as np

from cavitas.ising.arrays import Floats
from cavitas.ising.local.kernels import add_children, likelihood_ratios, resample, shift_evidence


def distances(
    degree: int, matrix: Floats, size: int, rng: np.random.Generator, stride: int = 1
) -> Iterator[float]:
    """The total-variation distance between the two laws at each multiple of `stride` in depth.

    `size` is a power of 2.
    """
    evidence, picks = np.repeat([[1.0], [-1.0]], size, axis=1), np.empty(size, np.uint32)
    messages, pool, totals = np.empty(2 * size), np.empty(2 * size), np.empty((2, size))

    def with_children(count: int) -> Floats:
        for parent in range(2):
            add_children(totals[parent], messages, picks, matrix[0, parent], count, rng)
        return _centred(np.tanh(totals.ravel(), out=pool))

    while True:
        for _ in range(stride):
            likelihood_ratios(evidence.ravel(), matrix, messages)
            np.multiply(np.log(messages, out=messages), 0.5, out=messages)
            totals.fill(0)
            _redraw(with_children(degree - 1), evidence, rng)
        # The root has one child more than the other vertices.
        yield float(np.abs(with_children(1), out=pool).mean())


def _centred(pool: Floats) -> Floats:
    """Shift all log likelihood ratios alike, so that the mean of t is 0, as Bayes' rule demands.

    Above beta_c the recursion amplifies any such shift, and would turn noise into evidence.
    """
    for _ in range(2):  # Newton's steps
        # Not BLAS, whose rounding depends on its number of threads.
        slope = 1 - np.einsum("i,i", pool, pool) / len(pool) + len(pool) ** -0.5
        shift_evidence(pool, min(0.5, max(-0.5, pool.mean() / slope)))
    return pool


def _redraw(pool: Floats, rows: Floats, rng: np.random.Generator) -> None:
    """Draw both rows from all members, with the weights 1 + t and 1 - t that Bayes' rule gives them.

    Rows that evolve freely can stray from that rule, and settle on evidence that the tree does not hold.
    """
    total = pool.sum()
    for row, sign in zip(rows, (1.0, -1.0), strict=True):
        resample(pool, sign, sign * total + len(pool), rng.random(), row)
