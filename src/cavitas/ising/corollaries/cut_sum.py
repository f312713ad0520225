"""`ising.zdeborova_boettcher`: Corollary 1.2."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from cavitas import checks
from cavitas.display import Displayed
from cavitas.errors import InputError
from cavitas.estimate import Estimate
from cavitas.graphs.graph import Graph, GraphLike
from cavitas.ising.exact.goals import Goal
from cavitas.ising.requests import TRUE_METHODS, Effort, checked_effort, checked_model, find_truth
from cavitas.ising.sampling.api import sample
from cavitas.ising.theory.tree import RegularTree, tree_for

_STEP = 2e-5  # in beta times the largest weight, of the central difference
_DECIMALS = 8  # that the difference earns
_MAX_STRENGTH = 300.0


@dataclass(frozen=True, eq=False, repr=False)
class CutSum(Displayed):
    """Mean shares of monochromatic edges, by weight. On large random regular graphs they add up to 1.

    Attributes:
        k: The plus spins of the ferromagnet: half of n, rounded up.
        ferromagnet: The share at beta, with k plus spins.
        antiferromagnet: The share at -beta, at any magnetization.
        tree: For a regular graph, the source of the predictions `tree.monochromatic(0)` and
            `tree.antiferromagnet_monochromatic`; otherwise None.
    """

    _displayed = "beta", "k", "ferromagnet", "antiferromagnet", "total"

    beta: float
    k: int
    ferromagnet: Estimate[float]
    antiferromagnet: Estimate[float]
    tree: RegularTree | None

    @property
    def total(self) -> Estimate[float]:
        parts = self.ferromagnet, self.antiferromagnet
        stderr = math.hypot(*(part.stderr or 0.0 for part in parts))
        return Estimate(sum(map(float, parts)), stderr, "sampled" if stderr else "exact")

    def __repr__(self) -> str:
        return f"<CutSum at beta = {self.beta:g}: {self.total}>"


def zdeborova_boettcher(
    graph: GraphLike,
    beta: float,
    *,
    method: str = "auto",
    rng: checks.Seed = None,
    threads: int | None = None,
    seconds: float | None = None,
) -> CutSum:
    """The positive-temperature Zdeborová-Boettcher sum on this graph, at a beta >= 0.

    `method` is "exact" (to 8 decimals), "sampled", or "auto", which is exact where that is quick. `seconds`
    limits each of the two sampling runs. The errors are those of `landscape`.
    """
    graph, beta = checked_model(graph, beta)
    checks.choice("method", method, TRUE_METHODS)
    if (graph.weights < 0).any() or not graph.weights.any():
        raise InputError("a share of the edges needs weights that are not negative, and not all 0")
    if not 0 <= beta * graph.weights.max() <= _MAX_STRENGTH:
        raise InputError(f"beta times the largest weight must be between 0 and {_MAX_STRENGTH:g}")
    effort, k = checked_effort(1.0, rng, threads, seconds), (graph.n + 1) // 2
    ferromagnet = find_truth(partial(_share, graph, beta, k, effort), method, effort)
    antiferromagnet = find_truth(partial(_share, graph, -beta, None, effort), method, effort)
    return CutSum(beta, k, ferromagnet, antiferromagnet, tree_for(graph, beta))


def _share(graph: Graph, beta: float, k: int | None, effort: Effort, method: str) -> Estimate[float]:
    total = float(graph.weights.sum())
    if (slope := _exact_slope(graph, beta, k, method, effort.threads)) is not None:
        return Estimate(round(slope / total, _DECIMALS) + 0.0, 0.0, "exact")
    energy = sample(
        graph,
        beta,
        dynamics="glauber" if k is None else "kawasaki",
        k=k,
        order="sequential",
        rng=effort.rng,
        threads=effort.threads,
        seconds=effort.seconds,
    ).energy
    return Estimate(-energy.value * graph.n / total, (energy.stderr or 0.0) * graph.n / total, "sampled")


def _exact_slope(graph: Graph, beta: float, k: int | None, method: str, threads: int) -> float | None:
    """The derivative of log Z in beta, which is the mean monochromatic weight; None means to sample."""
    # Imported here because SciPy, and Numba more so, would slow every start of the command line.
    from cavitas.ising.exact.solver import solve_exactly
    from cavitas.ising.model import build_model

    step, log_z = _STEP / graph.weights.max(), []
    for shifted in beta + step, beta - step:
        model = build_model(graph, shifted, 0.0)
        found = solve_exactly(model, Goal.LOG_PARTITION if k is None else Goal.LANDSCAPE, method, threads)
        if found is None:
            return None
        log_z.append([model.ceiling, found[k or 0]])
    return float(np.subtract(log_z[0], log_z[1]).sum() / (2 * step))
