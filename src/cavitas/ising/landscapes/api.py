"""`ising.landscape`: checks the request and picks the method."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from cavitas import checks
from cavitas.errors import NotConverged
from cavitas.graphs.graph import GraphLike
from cavitas.ising.exact.goals import Goal
from cavitas.ising.landscapes.result import Landscape
from cavitas.ising.requests import TRUE_METHODS, Effort, Field, checked_effort, checked_model, find_truth

if TYPE_CHECKING:
    from cavitas.ising.model import Model

METHODS = (*TRUE_METHODS, "bethe", "loop")


def default_tol(n: int) -> float:
    return max(0.01, 1e-6 * n)


def landscape(
    graph: GraphLike,
    beta: float,
    *,
    field: Field = 0.0,
    method: str = "auto",
    tol: float | None = None,
    rng: checks.Seed = None,
    threads: int | None = None,
    seconds: float | None = None,
    device: str = "cpu",
) -> Landscape:
    """log Z_k for every number k of plus spins on this very graph: exact, sampled or, by name, predicted.

    A state has weight exp(beta * sum_e w_e [ends equal] + sum_v h_v s_v), so the physicist's
    coupling is J = beta / 2.

    Args:
        graph: A Graph, a NetworkX graph or a SciPy sparse matrix.
        beta: The inverse temperature; negative for an antiferromagnet.
        field: h: one number, one for each vertex, or a mapping from labels.
        method: "exact", "sampled", or "auto", which is exact where that is quick. Or a prediction, whose
            `stderr` is None: "bethe", or "loop", which is NaN where its conditions fail.
        tol: The largest standard error allowed; by default max(0.01, 1e-6 n).
        rng: A seed or a NumPy generator. Without `seconds`, a seed fixes the result.
        threads: By default, as many as this process has cores. The result does not depend on it.
        seconds: A limit on sampling time, in place of the default limit on work.
        device: Where chains run, if the landscape is sampled: "cpu" or "cuda".

    Raises:
        InputError: An argument is invalid.
        TooLarge: The graph is too large for the method.
        NotConverged: The chains did not equilibrate, or could not reach `tol`, within the limit; or, for
            "bethe", the messages did not settle at some k. Its `partial` is the last Landscape.
    """
    graph, beta = checked_model(graph, beta)
    checks.choice("method", method, METHODS)
    effort = checked_effort(default_tol(graph.n) if tol is None else tol, rng, threads, seconds, device)

    # Imported here and below because SciPy, and Numba more so, would slow every start of the command line.
    from cavitas.ising.model import build_model

    model = build_model(graph, beta, field)
    if method not in ("bethe", "loop"):
        return true_landscape(model, method, effort)

    from cavitas.ising.landscapes.predicted import predict_landscapes

    result = predict_landscapes(model, method == "loop", effort.threads)[-1]
    if method == "bethe" and not result.valid.all():
        raise NotConverged(f"the Bethe landscape has {result.describe_gaps()}", result)
    return result


def true_landscape(model: "Model", method: str, effort: Effort) -> Landscape:
    return find_truth(partial(_exact_or_sampled, model, effort), method, effort)


def _exact_or_sampled(model: "Model", effort: Effort, method: str) -> Landscape:
    from cavitas.ising.exact.solver import solve_exactly

    if (log_z := solve_exactly(model, Goal.LANDSCAPE, method, effort.threads)) is not None:
        return Landscape(log_z + model.ceiling_at_each_k(), np.zeros_like(log_z), "exact")

    from cavitas.ising.landscapes.sampled.by_component import sample_landscape

    return sample_landscape(model, effort)
