"""`ising.compare`: the truth, the Bethe prediction and its loop correction, for one graph."""

from dataclasses import dataclass

from cavitas import checks
from cavitas.display import Displayed
from cavitas.errors import NotConverged
from cavitas.graphs.graph import GraphLike
from cavitas.ising.landscapes.api import default_tol, true_landscape
from cavitas.ising.landscapes.result import Landscape
from cavitas.ising.requests import TRUE_METHODS, Field, checked_effort, checked_model


@dataclass(frozen=True, eq=False)
class Comparison(Displayed):
    """Three landscapes of one model. Either prediction may lack values at some k; see its `valid`.

    Attributes:
        truth: Exact or sampled; None if sampling did not converge.
        failure: Why there is no truth; otherwise None.
    """

    truth: Landscape | None
    bethe: Landscape
    loop: Landscape
    failure: str | None


def compare(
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
) -> Comparison:
    """The arguments are those of `landscape`. `method` is that of the truth: auto, exact or sampled."""
    graph, beta = checked_model(graph, beta)
    checks.choice("the method of the truth", method, TRUE_METHODS)
    effort = checked_effort(default_tol(graph.n) if tol is None else tol, rng, threads, seconds, device)

    from cavitas.ising.landscapes.predicted import predict_landscapes
    from cavitas.ising.model import build_model

    model = build_model(graph, beta, field)
    try:
        truth, failure = true_landscape(model, method, effort), None
    except NotConverged as error:
        truth, failure = None, str(error)
    bethe, loop = predict_landscapes(model, True, effort.threads)
    return Comparison(truth, bethe, loop, failure)
