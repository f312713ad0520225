"""The results of `ising.total_variation` and `ising.mixing`."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cavitas import checks
from cavitas.display import Displayed


@dataclass(frozen=True, eq=False, repr=False)
class DistanceCurve(Displayed):
    """The exact total-variation distance between a chain's law and its stationary law.

    Attributes:
        start: "uniform", "plus" or "given".
        steps: 0 to 8, and then four times in each doubling. A sweep is n steps.
        distance: After so many steps, to within 1e-9.
    """

    dynamics: str
    start: str
    n: int
    steps: NDArray[np.float64]
    distance: NDArray[np.float64]

    @property
    def sweeps(self) -> NDArray[np.float64]:
        return self.steps / self.n

    def mixing_time(self, level: float = 0.25) -> tuple[float, float]:
        """The fewest and the most steps that it can take from this start until the distance is at `level`.

        The second is infinite if the curve ends above the level.
        """
        reached = np.flatnonzero(self.distance <= checks.positive("level", level))
        if not len(reached):
            return float(self.steps[-1] + 1), math.inf
        first = reached[0]
        return float(self.steps[first - 1] + 1 if first else 0), float(self.steps[first])

    def __repr__(self) -> str:
        end = f"{self.distance[-1]:.3g} after {self.steps[-1]:.6g} steps"
        return f"<DistanceCurve of {self.dynamics} from {self.start}: {end}>"


@dataclass(frozen=True)
class GapBound(Displayed):
    """A proved lower bound on the gap of `dynamics`, evaluated with exact ingredients.

    `source` ends in "extended" for a model that the paper's statement does not cover.
    """

    dynamics: str
    value: float
    source: str


@dataclass(frozen=True, eq=False, repr=False)
class Mixing(Displayed):
    """Exact spectral gaps for each step, the paper's bounds on them, and total-variation curves.

    Attributes:
        k: The number of plus spins of the Kawasaki chain.
        gaps: By the name of the dynamics.
        bounds: Proposition 4.3 and Lemma 4.5. They need the hybrid chain.
        projection_gap: That of the projection chain; None without the hybrid chain, or below 4 vertices.
        restriction_gaps: By i, that of the hybrid chain kept to i or i + 1 plus spins.
        curves: From the uniform law on each chain's states, and from all plus.
    """

    n: int
    k: int
    gaps: dict[str, float]
    bounds: tuple[GapBound, ...]
    projection_gap: float | None
    restriction_gaps: dict[int, float]
    curves: tuple[DistanceCurve, ...]

    def __repr__(self) -> str:
        gaps = ", ".join(f"{name} {gap:.6g}" for name, gap in self.gaps.items())
        return f"<Mixing on {self.n} vertices, gaps: {gaps}>"
