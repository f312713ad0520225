"""`ising.projection_chain`: the paper's birth-and-death chain on the number of plus spins."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from cavitas import checks
from cavitas.display import Displayed
from cavitas.errors import InputError, NotConverged, TooLarge
from cavitas.estimate import Estimate, standard_error
from cavitas.ising.arrays import Floats
from cavitas.ising.landscapes.result import Landscape
from cavitas.ising.relaxation.projected.birth_death import MAX_LOG_RATE, BirthDeath, edge_eta
from cavitas.ising.requests import check_model_size
from cavitas.ising.theory.tree import RegularTree

if TYPE_CHECKING:
    from cavitas.wide import Number


@dataclass(frozen=True, eq=False, repr=False)
class ProjectionChain(Displayed):
    """State i stands for i or i + 1 plus spins. It moves up with probability Z_{i+1} / (2 (Z_i + Z_{i+1})).

    It moves down with Z_i in the numerator, and exits are rejected. Times count steps of this chain.
    Estimates are exact, sampled or predicted as the source was.

    Attributes:
        first: The lowest state: ceil(n / 2) in the plus phase, and 0 with both phases. The last is n - 1.
        log_ratios: log(Z_{i+1} / Z_i) at each state.
        replicates: Independent estimates of those, one in each row; None unless sampled.
        method: That of the landscape; or "tree", the prediction from F.
    """

    _displayed = "n", "log_gap", "states", "eta", "drift"

    n: int
    first: int
    log_ratios: Floats
    replicates: Floats | None
    method: str

    @property
    def states(self) -> np.ndarray:
        return np.arange(self.first, self.n)

    @property
    def eta(self) -> Floats:
        """(2i + 1 - n) / (n + 1), a magnetization between i and i + 1 plus spins."""
        return edge_eta(self.n, self.states)

    @property
    def drift(self) -> Estimate[Floats]:
        """P(up) - P(down) at each state, before exits are rejected. From F it is (F - 1) / (2 (F + 1))."""
        return self._estimate(lambda ratios: np.tanh(ratios / 2) / 2)

    @cached_property
    def log_gap(self) -> Estimate[float]:
        return self._estimate(lambda ratios: _chain(ratios).log_gap())

    @property
    def gap(self) -> "Number":
        """A float; or an `mpmath.mpf`, if it is too small for one. `log_gap` has the error."""
        return _exp(self.log_gap.value)

    def log_hitting_time(self, start: int, target: int) -> Estimate[float]:
        """Of the mean number of steps from one state to another."""
        ends = [
            checks.integer(name, i, self.first, self.n - 1)
            for name, i in (("start", start), ("target", target))
        ]
        if start == target:
            raise InputError("start and target must differ")
        return self._estimate(lambda ratios: _chain(ratios).log_hitting_time(*(i - self.first for i in ends)))

    def hitting_time(self, start: int, target: int) -> "Number":
        """A float; or an `mpmath.mpf`, if it is too large for one. `log_hitting_time` has the error."""
        return _exp(self.log_hitting_time(start, target).value)

    def _estimate(self, quantity: Callable[[Floats], Any]) -> Estimate[Any]:
        value = quantity(self.log_ratios)
        if self.replicates is None:
            return Estimate(value, 0.0 * abs(value) if self.method == "exact" else None, self.method)
        # The jackknife: leave out each replicate in turn.
        others, mean = len(self.replicates) - 1, self.replicates.mean(axis=0)
        partial = np.array([quantity(self.log_ratios + (mean - row) / others) for row in self.replicates])
        return Estimate(value, others * standard_error(partial), self.method)

    def __repr__(self) -> str:
        return f"<ProjectionChain on {self.first:,} to {self.n - 1:,}, {self.method}>"


def projection_chain(
    source: Landscape | RegularTree, n: int | None = None, *, phases: str = "plus"
) -> ProjectionChain:
    """The projection chain of a landscape; or its prediction from F, given a tree and a size n.

    Args:
        source: A result of `ising.landscape`, or a `RegularTree`.
        n: The number of vertices, for a tree.
        phases: "plus" keeps to 2i >= n, as the paper does. "both" takes every i, and so has the bottleneck.
    """
    checks.choice("phases", phases, ("plus", "both"))
    if isinstance(source, RegularTree):
        n = checks.integer("with a tree, n", n, 1)
        check_model_size(n)
    elif not isinstance(source, Landscape):
        raise InputError(f"expected a Landscape or a RegularTree, not {type(source).__name__}")
    elif n not in (None, source.n):
        raise InputError(f"the landscape has {source.n:,} vertices, not {n}")
    else:
        n = source.n
    first = (n + 1) // 2 if phases == "plus" else 0
    if n - first < 2:
        raise InputError(f"at n = {n} the projection chain has fewer than two states")

    if isinstance(source, RegularTree):
        chain = ProjectionChain(n, first, source.log_ratio(edge_eta(n, np.arange(first, n))), None, "tree")
    elif not source.valid[first:].all():
        raise NotConverged(f"the {source.method} landscape has {source.describe_gaps()}", source)
    else:
        replicates = None if source.replicates is None else np.diff(source.replicates[:, first:])
        chain = ProjectionChain(n, first, np.diff(source.log_z[first:]), replicates, source.method)
    if (steepest := np.abs(chain.log_ratios).max()) > MAX_LOG_RATE:
        raise TooLarge(
            f"log(Z_(k+1) / Z_k) reaches {steepest:.4g} in size, past the limit of {MAX_LOG_RATE:g}"
        )
    return chain


def _chain(log_ratios: Floats) -> BirthDeath:
    log_down = -np.logaddexp(0, log_ratios) - math.log(2)
    return BirthDeath((log_down + log_ratios)[:-1], log_down[1:])


def _exp(log_value: float) -> "Number":
    from cavitas.wide import mp, narrowed  # mpmath would slow every start of the command line

    return narrowed(mp.exp(log_value))
