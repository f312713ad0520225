"""`ising.log_partition` and `ising.marginals`: they check the request and pick the method."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from cavitas import checks
from cavitas.display import Displayed
from cavitas.errors import NotConverged
from cavitas.estimate import Estimate
from cavitas.graphs.graph import Graph, GraphLike
from cavitas.ising.bethe.api import belief_propagation
from cavitas.ising.exact.goals import Goal
from cavitas.ising.landscapes.api import METHODS, default_tol
from cavitas.ising.requests import TRUE_METHODS, Effort, Field, checked_effort, checked_model, find_truth

_MARGINAL_TOL = 0.01
_NEGLIGIBLE_WEIGHT = 0.01  # the share of the Bethe Z at values of k where the loop correction may fail


@dataclass(frozen=True, repr=False)
class Marginals(Estimate[NDArray[np.float64]], Displayed):
    """`value` is the mean spin at each vertex, in the order of `labels`."""

    _displayed = "method", "labels", "value", "stderr"

    labels: Sequence[Hashable]

    @property
    def probabilities(self) -> NDArray[np.float64]:
        """Of a plus spin. Their standard errors are half of `stderr`."""
        return (1 + self.value) / 2

    def by_label(self) -> dict[Hashable, Estimate[float]]:
        errors = [None] * len(self.labels) if self.stderr is None else self.stderr.tolist()
        rows = zip(self.labels, self.value.tolist(), errors, strict=True)
        return {label: Estimate(value, stderr, self.method) for label, value, stderr in rows}


def log_partition(
    graph: GraphLike,
    beta: float,
    *,
    field: Field = 0.0,
    method: str = "auto",
    tol: float | None = None,
    rng: checks.Seed = None,
    threads: int | None = None,
    seconds: float | None = None,
) -> Estimate[float]:
    """log Z over all states: exact where that is quick, and otherwise sampled with an error bar.

    The arguments and errors are those of `landscape`, without `device`. "bethe" and "loop" are predictions.
    """
    graph, beta = checked_model(graph, beta)
    checks.choice("method", method, METHODS)
    effort = checked_effort(default_tol(graph.n) if tol is None else tol, rng, threads, seconds)
    if method == "bethe":
        return Estimate(belief_propagation(graph, beta, field=field).log_z, None, method)
    if method == "loop":
        return Estimate(_corrected_log_partition(graph, beta, field, effort.threads), None, method)
    return find_truth(partial(_true_log_partition, graph, beta, field, effort), method, effort)


def _true_log_partition(
    graph: Graph, beta: float, field: Field, effort: Effort, method: str
) -> Estimate[float]:
    # Imported here because SciPy, and Numba more so, would slow every start of the command line.
    from cavitas.ising.exact.solver import solve_exactly
    from cavitas.ising.model import build_model

    model = build_model(graph, beta, field, centred=False)
    if (log_z := solve_exactly(model, Goal.LOG_PARTITION, method, effort.threads)) is not None:
        return Estimate(float(model.ceiling + log_z[0]), 0.0, "exact")

    from cavitas.ising.sums.sampled_total import sample_log_partition

    value, stderr, failure = sample_log_partition(model, effort)
    result = Estimate(value, stderr, "sampled")
    if failure:
        raise NotConverged(f"log Z did not converge: {failure}", None if value is None else result)
    return result


def _corrected_log_partition(graph: Graph, beta: float, field: Field, threads: int) -> float:
    """The sum over the landscape, which holds every phase and stays finite at a critical point."""
    from cavitas.ising.bethe.network import network_of
    from cavitas.ising.landscapes.predicted import predict_landscapes
    from cavitas.ising.model import build_model

    model = build_model(graph, beta, field)
    if network_of(model).is_forest:
        return belief_propagation(graph, beta, field=field).log_z
    bethe, loop = predict_landscapes(model, True, threads)
    weights = np.exp(bethe.log_z - np.nanmax(bethe.log_z))
    if weights[~loop.valid].sum() < _NEGLIGIBLE_WEIGHT * weights.sum():
        loop = replace(loop, log_z=np.where(loop.valid, loop.log_z, -np.inf))
    return loop.log_partition().value


def marginals(
    graph: GraphLike,
    beta: float,
    *,
    field: Field = 0.0,
    method: str = "auto",
    tol: float | None = None,
    rng: checks.Seed = None,
    threads: int | None = None,
    seconds: float | None = None,
) -> Marginals:
    """The mean spin at each vertex: exact where that is quick, and otherwise sampled with error bars.

    The arguments and errors are those of `landscape`, without `device`. But `tol` is 0.01 by default, and
    the only prediction is "bethe": the fixed point of `belief_propagation`, which is one phase.
    """
    graph, beta = checked_model(graph, beta)
    checks.choice("method", method, (*TRUE_METHODS, "bethe"))
    effort = checked_effort(_MARGINAL_TOL if tol is None else tol, rng, threads, seconds)
    if method == "bethe":
        return Marginals(
            belief_propagation(graph, beta, field=field).magnetizations, None, method, graph.labels
        )
    return find_truth(partial(_true_marginals, graph, beta, field, effort), method, effort)


def _true_marginals(graph: Graph, beta: float, field: Field, effort: Effort, method: str) -> Marginals:
    from cavitas.ising.exact.solver import solve_exactly
    from cavitas.ising.model import build_model

    model = build_model(graph, beta, field, centred=False)
    if model.symmetric and method != "sampled":
        return Marginals(np.zeros(graph.n), np.zeros(graph.n), "exact", graph.labels)
    if (exact := solve_exactly(model, Goal.MARGINALS, method, effort.threads)) is not None:
        return Marginals(exact, np.zeros(graph.n), "exact", graph.labels)

    from cavitas.ising.sums.sampled_marginals import sample_marginals

    value, stderr, failure = sample_marginals(model, effort)
    result = Marginals(value, stderr, "sampled", graph.labels)
    if failure:
        raise NotConverged(f"the marginals did not converge: {failure}", result)
    return result
