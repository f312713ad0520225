"""`ising.belief_propagation`: checks the request, and runs the search."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cavitas import checks
from cavitas.errors import InputError, NotConverged
from cavitas.graphs.graph import GraphLike
from cavitas.ising.bethe.result import BeliefPropagation
from cavitas.ising.magnetization import chosen_k
from cavitas.ising.requests import Field, checked_model
from cavitas.parallel import finish

if TYPE_CHECKING:
    from cavitas.ising.bethe.beliefs import Beliefs

STARTS = ("plus", "minus", "uniform", "random")


def belief_propagation(
    graph: GraphLike,
    beta: float,
    *,
    field: Field = 0.0,
    eta: float | None = None,
    k: int | None = None,
    damping: float | None = None,
    start: str | ArrayLike | BeliefPropagation | None = None,
    tol: float = 1e-10,
    max_iterations: int | None = None,
) -> BeliefPropagation:
    """A fixed point of belief propagation, with its marginals, Bethe log Z and stability.

    A state has weight exp(beta * sum_e w_e [ends equal] + sum_v h_v s_v), so the physicist's
    coupling is J = beta / 2.

    Args:
        graph: A Graph, a NetworkX graph or a SciPy sparse matrix.
        beta: The inverse temperature; negative for an antiferromagnet.
        field: h: one number, one for each vertex, or a mapping from labels.
        eta: Fixes the mean magnetization, at the nearest k.
        k: Fixes the mean number of plus spins.
        damping: The share of its old value that a message keeps, from 0 to below 1. By default 0, and
            raised if the messages circle.
        start: "plus", "minus", "uniform", "random", magnetizations or an earlier result. By default, the
            best fixed point from several starts; at fixed magnetization, the one from equal magnetizations.
        tol: The largest relative change of a message at which the iteration stops.
        max_iterations: In place of the default limit on work.

    Raises:
        InputError: An argument is invalid.
        TooLarge: The graph is past the limit of size.
        NotConverged: The messages did not settle. Its `partial` is made from the last ones.
    """
    graph, beta = checked_model(graph, beta)
    k = chosen_k(graph.n, eta, k)
    if damping is not None and not 0 <= (damping := checks.finite("damping", damping)) < 1:
        raise InputError(f"damping must be at least 0 and below 1, not {damping:g}")
    if (tol := checks.positive("tol", tol)) >= 1:
        raise InputError(f"tol must be below 1, not {tol:g}")
    if max_iterations is not None:
        max_iterations = checks.integer("max_iterations", max_iterations, 1)
    checked_start = _checked_start(graph.n, start)

    # Imported here because SciPy, and Numba more so, would slow every start of the command line.
    from cavitas.ising.bethe import iteration, starts
    from cavitas.ising.bethe.network import network_of
    from cavitas.ising.model import build_model

    model = build_model(graph, beta, field, centred=k is not None)
    offset = model.ceiling + (0 if k is None else model.uniform * (2 * k - graph.n))
    if k in (0, graph.n):
        spin = 1.0 if k else -1.0
        log_z = offset + model.aligned_log_weight(spin)
        return BeliefPropagation(np.full(graph.n, spin), log_z, 0, k, spin * np.inf, graph, None)

    def result(beliefs: "Beliefs") -> BeliefPropagation:
        held = beliefs.field - model.uniform
        log_z = offset + beliefs.log_z
        return BeliefPropagation(beliefs.magnetizations, log_z, beliefs.iterations, k, held, graph, beliefs)

    network, settings = network_of(model), iteration.Settings(damping, tol, max_iterations)
    if checked_start is None:
        search = (
            starts.best_fixed_point(network, settings)
            if k is None
            else starts.fixed_point_at(network, k, settings)
        )
    else:
        log_odds = starts.log_odds_of(checked_start, graph.n)
        search = (
            iteration.settle_freely(network, log_odds, settings)
            if k is None
            else iteration.settle_at(network, k, log_odds, settings)
        )
    try:
        return result(finish("passing messages", search))
    except NotConverged as error:
        raise NotConverged(str(error), result(error.partial)) from None


def _checked_start(n: int, start: Any) -> str | NDArray[np.float64] | None:
    if start is None or isinstance(start, str):
        return start if start is None else checks.choice("start", start, STARTS)
    given = start.magnetizations if isinstance(start, BeliefPropagation) else start
    magnetizations = checks.finite_array("start", given, 1)
    if magnetizations.shape != (n,):
        raise InputError(f"start must hold a magnetization for each of {n} vertices")
    return magnetizations
