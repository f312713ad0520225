"""The answer of `max_cut` and `min_bisection`."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cavitas.display import Displayed


@dataclass(frozen=True, eq=False, repr=False)
class Cut(Displayed):
    """A partition of the vertices into two sides.

    Attributes:
        cut: The weight of the edges between the sides, recounted from `spins`.
        spins: +1 or -1 for each vertex; the first has +1.
        labels: What the user calls each vertex.
        optimal: Whether it is proved that no partition is better. If not, `cut` only bounds the optimum.
        interrupted: Whether Ctrl-C ended the search early.
    """

    _displayed = "cut", "standing", "sizes", "interrupted"

    cut: float
    spins: NDArray[np.int8]
    labels: Sequence[Hashable]
    optimal: bool
    interrupted: bool

    @property
    def sides(self) -> tuple[list[Hashable], list[Hashable]]:
        """The labels of the vertices with spin +1, and of those with -1."""
        plus, minus = ([self.labels[v] for v in np.flatnonzero(self.spins == s).tolist()] for s in (1, -1))
        return plus, minus

    @property
    def sizes(self) -> tuple[int, int]:
        plus = int(np.count_nonzero(self.spins > 0))
        return plus, len(self.spins) - plus

    @property
    def standing(self) -> str:
        if self.optimal:
            return "optimal"
        return f"the best found{' before Ctrl-C' * self.interrupted}, not proved optimal"

    def __repr__(self) -> str:
        plus, minus = self.sizes
        return f"<Cut of {self.cut:.15g} between {plus:,} and {minus:,} vertices: {self.standing}>"
