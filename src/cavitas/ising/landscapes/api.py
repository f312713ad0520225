"""`ising.landscape`: checks the request and picks the method."""

from numpy.typing import ArrayLike

from cavitas import checks
from cavitas.errors import TooLarge
from cavitas.graphs.graph import GraphLike, as_graph
from cavitas.ising.landscapes.result import Landscape

METHODS = ("auto", "exact", "sampled")
MAX_VERTICES = 10_000_000

# The most states that each method enumerates: a fraction of a second's worth, or up to a minute's.
_ENUMERATION_WORK = {"auto": 1e8, "exact": 1e10, "sampled": 0}


def check_landscape_size(n: int) -> None:
    if n > MAX_VERTICES:
        raise TooLarge(f"a landscape of {n:,} vertices is past the limit of {MAX_VERTICES:,}")


def landscape(
    graph: GraphLike,
    beta: float,
    *,
    field: ArrayLike = 0.0,
    method: str = "auto",
    tol: float | None = None,
    rng: checks.Seed = None,
    threads: int | None = None,
    seconds: float | None = None,
) -> Landscape:
    """log Z_k for every number k of plus spins on this very graph: exact, or sampled with error bars.

    A state has weight exp(beta * sum_e w_e [ends equal] + sum_v h_v s_v), so the physicist's
    coupling is J = beta / 2.

    Args:
        graph: A Graph, a NetworkX graph or a SciPy sparse matrix.
        beta: The inverse temperature; negative for an antiferromagnet.
        field: h: one number, or one for each vertex.
        method: "exact", "sampled", or "auto", which is exact where that is quick.
        tol: The largest standard error allowed; by default max(0.01, 1e-6 n).
        rng: A seed or a NumPy generator. Without `seconds`, a seed fixes the result.
        threads: By default, as many as this process has cores. The result does not depend on it.
        seconds: A limit on sampling time, in place of the default limit on work.

    Raises:
        InputError: An argument is invalid.
        TooLarge: The graph is too large for the method.
        NotConverged: The chains did not equilibrate, or could not reach `tol`, within the limit.
            Its `partial` is the last Landscape, whose error bars may be too small.
    """
    graph = as_graph(graph)
    check_landscape_size(graph.n)
    beta = checks.finite("beta", beta)
    checks.choice("method", method, METHODS)
    tol = max(0.01, 1e-6 * graph.n) if tol is None else checks.positive("tol", tol)
    seconds = None if seconds is None else checks.positive("seconds", seconds)
    generator, threads = checks.generator(rng), checks.thread_count(threads)

    # Imported here because SciPy, and Numba more so, would slow every start of the command line.
    from cavitas.ising.landscapes.components import Components
    from cavitas.ising.landscapes.enumeration import MAX_COMPONENT, enumeration_work, exact_landscape
    from cavitas.ising.model import build_model

    model = build_model(graph, beta, field)
    components = Components(model)
    if enumeration_work(components.sizes) <= _ENUMERATION_WORK[method]:
        return exact_landscape(components, threads, model.baseline)
    if method == "exact":
        raise TooLarge(
            f"too large to enumerate: {graph.n:,} vertices, {components.sizes[0]:,} of them in one component "
            f"(a connected graph may have {MAX_COMPONENT}); use the method 'sampled'"
        )

    from cavitas.ising.landscapes.sampled.by_component import sample_landscape

    return sample_landscape(model, components, tol, generator, threads, seconds)
