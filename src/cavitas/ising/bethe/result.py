"""The result of `ising.belief_propagation`."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from dataclasses import field as attribute
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from cavitas.display import Displayed
from cavitas.graphs.graph import Graph
from cavitas.ising.magnetization import eta_of
from cavitas.parallel import run_interruptibly

if TYPE_CHECKING:
    from cavitas.ising.bethe.beliefs import Beliefs


@dataclass(frozen=True)
class Stability(Displayed):
    """How a fixed point answers small changes.

    Attributes:
        radius: The factor by which an undamped update in a constant field multiplies the fastest-growing
            change: (d - 1) |lambda| on a regular graph, and above 1 between the spinodals.
        spin_glass_radius: The same for the variance of random changes: (d - 1) lambda^2. Above 1, the
            Kesten-Stigum bound, a single fixed point is not expected to describe the graph.
        local_maximum: Whether the Bethe log Z has a local maximum here: at this magnetization, if it was
            fixed.
    """

    radius: float
    spin_glass_radius: float
    local_maximum: bool


@dataclass(frozen=True, eq=False, repr=False)
class BeliefPropagation(Displayed):
    """A fixed point of belief propagation: a prediction, which on a forest at free magnetization is exact.

    Attributes:
        magnetizations: The mean spin at each vertex, in the order of `labels`.
        log_z: The Bethe log Z, which is minus the Bethe free energy; of log Z_k if k was fixed.
        iterations: The sweeps that reached this fixed point.
        k: The mean number of plus spins, if it was fixed.
        holding_field: The uniform field, beside the given one, in which this is a fixed point; 0 unless k
            was fixed.
    """

    _displayed = "log_z", "eta", "k", "holding_field", "iterations", "labels", "magnetizations"

    magnetizations: NDArray[np.float64]
    log_z: float
    iterations: int
    k: int | None
    holding_field: float
    _graph: Graph = attribute(repr=False)
    _beliefs: "Beliefs | None" = attribute(repr=False)  # None if all spins are alike

    @property
    def labels(self) -> Sequence[Hashable]:
        return self._graph.labels

    @property
    def eta(self) -> float:
        """The mean magnetization."""
        return float(self.magnetizations.mean()) if self.k is None else eta_of(self._graph.n, self.k)

    @property
    def probabilities(self) -> NDArray[np.float64]:
        """Of a plus spin at each vertex."""
        return (1 + self.magnetizations) / 2

    def by_label(self) -> dict[Hashable, float]:
        """The magnetizations."""
        return dict(zip(self.labels, self.magnetizations.tolist(), strict=True))

    @cached_property
    def correlations(self) -> NDArray[np.float64]:
        """The mean of s_u s_v for each row of the graph's edges. Uncoupled ends count as independent."""
        u, v = self._graph.edges.T
        means = np.where(u == v, 1.0, self.magnetizations[u] * self.magnetizations[v])
        if self._beliefs is not None and len(self._beliefs.messages):
            network = self._beliefs.network
            entries = network.matrix(np.arange(1, len(network.reverse) + 1, dtype=np.int32))[u, v]
            means = np.where(entries > 0, self._beliefs.pair_means()[entries - 1], means)
        return means

    @cached_property
    def stability(self) -> Stability:
        """Computed when it is first asked for."""
        if self._beliefs is None:
            return Stability(0.0, 0.0, True)
        return run_interruptibly("testing stability", partial(_stability, self._beliefs, self.k is not None))

    def __repr__(self) -> str:
        values = f"eta = {self.eta:z.6g}, Bethe log Z = {self.log_z:.12g}"
        return f"<BeliefPropagation on {self._graph.n:,} vertices: {values}>"


def _stability(beliefs: "Beliefs", constrained: bool) -> Stability:
    from cavitas.ising.bethe.stability import is_local_maximum, spectral_radius

    radius = spectral_radius(beliefs.network, beliefs.coefficients)
    spin_glass_radius = spectral_radius(beliefs.network, beliefs.coefficients**2)
    return Stability(radius, spin_glass_radius, radius < 0.95 or is_local_maximum(beliefs, constrained))
