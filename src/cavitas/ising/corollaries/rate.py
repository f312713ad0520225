"""`ising.rate_function`: Corollary 1.3."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cavitas import checks
from cavitas.display import Displayed
from cavitas.errors import NotConverged
from cavitas.estimate import Estimate
from cavitas.graphs.graph import GraphLike
from cavitas.ising.landscapes.api import landscape
from cavitas.ising.landscapes.result import Landscape
from cavitas.ising.requests import TRUE_METHODS, checked_model
from cavitas.ising.theory.tree import RegularTree, tree_for


@dataclass(frozen=True, eq=False, repr=False)
class RateFunction(Displayed):
    """-log P(k plus spins) / n at zero field, for k = 0 .. n, beside its prediction.

    Attributes:
        rate: Exact or sampled.
        predicted: Its least value is 0, so it lacks the term of order log(n) / n that `rate` has. It is
            f(eta*) - f(eta) for a regular graph. For any other it comes from the Bethe landscape, and is
            NaN where that did not settle.
        tree: The source of the prediction for a regular graph; otherwise None.
        landscape: The source of `rate`.
    """

    _displayed = "eta", "rate", "predicted"

    rate: Estimate[NDArray[np.float64]]
    predicted: NDArray[np.float64]
    tree: RegularTree | None
    landscape: Landscape

    @property
    def eta(self) -> NDArray[np.float64]:
        return self.landscape.eta

    def __repr__(self) -> str:
        return f"<RateFunction of {self.landscape.n:,} vertices, {self.rate.method}>"


def rate_function(
    graph: GraphLike,
    beta: float,
    *,
    method: str = "auto",
    tol: float | None = None,
    rng: checks.Seed = None,
    threads: int | None = None,
    seconds: float | None = None,
) -> RateFunction:
    """The large-deviation rate of the magnetization on this graph, beside its prediction.

    The arguments and errors are those of `landscape`, without `field` or `device`. `method` is auto,
    exact or sampled.
    """
    graph, beta = checked_model(graph, beta)
    checks.choice("method", method, TRUE_METHODS)
    truth = landscape(graph, beta, method=method, tol=tol, rng=rng, threads=threads, seconds=seconds)
    if tree := tree_for(graph, beta):
        return RateFunction(truth.rate(), tree.rate(truth.eta), tree, truth)
    try:
        bethe = landscape(graph, beta, method="bethe", threads=threads).log_z
    except NotConverged as error:
        bethe = error.partial.log_z
    return RateFunction(truth.rate(), (np.nanmax(bethe) - bethe) / graph.n, None, truth)
