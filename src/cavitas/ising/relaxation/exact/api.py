"""`ising.spectral_gap`, `ising.total_variation` and `ising.mixing`: they check the request."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from cavitas import checks
from cavitas.errors import InputError
from cavitas.graphs.graph import GraphLike
from cavitas.ising.magnetization import chosen_k
from cavitas.ising.relaxation.exact.results import DistanceCurve, Mixing
from cavitas.ising.relaxation.exact.rules import DYNAMICS, check_enumerable
from cavitas.ising.requests import Field, checked_model
from cavitas.parallel import finish

if TYPE_CHECKING:
    from cavitas.ising.relaxation.exact.chains import ExactChains

_MAX_SWEEPS = 1e290


def spectral_gap(
    graph: GraphLike,
    beta: float,
    *,
    dynamics: str = "glauber",
    field: Field = 0.0,
    eta: float | None = None,
    k: int | None = None,
) -> float:
    """The exact spectral gap of one step of a chain, to 7 digits or more, however small it is.

    Args:
        graph: A Graph, a NetworkX graph or a SciPy sparse matrix, of up to 22 vertices.
        beta: The inverse temperature; negative for an antiferromagnet.
        dynamics: "glauber"; "even", which is Glauber on the functions that a global flip leaves alone;
            "plus", which is Glauber kept to 2k >= n; "kawasaki"; or "hybrid", half plus and half Kawasaki.
        field: h: one number, one for each vertex, or a mapping from labels.
        eta: The magnetization of "kawasaki", which means the nearest k; by default 0.
        k: Its number of plus spins.

    Raises:
        InputError: An argument is invalid, or the chain has only one state.
        TooLarge: There are too many vertices or metastable wells, or the weights span more than e^650.
    """
    checks.choice("dynamics", dynamics, DYNAMICS)
    chains = _checked_chains(graph, beta, field, [dynamics], eta, k)
    return finish("finding the gap", chains.gap(dynamics))


def total_variation(
    graph: GraphLike,
    beta: float,
    *,
    dynamics: str = "glauber",
    field: Field = 0.0,
    eta: float | None = None,
    k: int | None = None,
    start: str | ArrayLike = "uniform",
    sweeps: float | None = None,
) -> DistanceCurve:
    """The exact distance from equilibrium as time goes by. Most arguments are those of `spectral_gap`.

    Args:
        start: "uniform" on the chain's states, "plus", or n spins. For "kawasaki", spins also give k.
        sweeps: How far the curve must reach. By default it ends at a distance of 0.001, or, for a chain of
            more than 1,024 states, at a limit on work.
    """
    graph, beta = checked_model(graph, beta)
    checks.choice("dynamics", dynamics, DYNAMICS)
    if isinstance(start, str):
        checks.choice("start", start, ("uniform", "plus"))
    else:
        spins = checks.finite_array("start", start)
        if spins.shape != (graph.n,) or (np.abs(spins) != 1).any():
            raise InputError(f"start must be uniform, plus, or {graph.n} spins that are each +1 or -1")
        start = spins > 0
        if dynamics == "kawasaki" and eta is None and k is None:
            k = int(start.sum())
    chains = _checked_chains(graph, beta, field, [dynamics], eta, k)
    return finish("following the law", chains.curve(dynamics, start, _checked_sweeps(sweeps)))


def mixing(
    graph: GraphLike,
    beta: float,
    *,
    dynamics: str | Sequence[str] | None = None,
    field: Field = 0.0,
    eta: float | None = None,
    k: int | None = None,
    curves: bool = True,
    sweeps: float | None = None,
    threads: int | None = None,
) -> Mixing:
    """The gaps and curves of several chains, beside the bounds of Proposition 4.3 and Lemma 4.5.

    The arguments are those of `spectral_gap` and `total_variation`. By default every chain is included,
    except "even" under a field. Without `curves`, only gaps and bounds are computed.
    """
    names = _checked_names(dynamics)
    sweeps, threads = _checked_sweeps(sweeps), checks.thread_count(threads)
    chains = _checked_chains(graph, beta, field, names, eta, k)
    names = names or [name for name in DYNAMICS if name != "even" or chains.symmetric]
    return chains.survey(names, bool(curves), sweeps, threads)


def _checked_names(dynamics: Any) -> list[str]:
    """Each once. None gives none."""
    if dynamics is None:
        return []
    given = dynamics if np.iterable(dynamics) and not isinstance(dynamics, str) else [dynamics]
    return list(dict.fromkeys(str(checks.choice("dynamics", name, DYNAMICS)) for name in given))


def _checked_sweeps(sweeps: float | None) -> float | None:
    return None if sweeps is None else checks.positive("sweeps", checks.finite("sweeps", sweeps, _MAX_SWEEPS))


def _checked_chains(
    graph: GraphLike, beta: float, field: Field, names: list[str], eta: float | None, k: int | None
) -> "ExactChains":
    graph, beta = checked_model(graph, beta)
    check_enumerable(graph.n)
    k = chosen_k(graph.n, eta, k)
    if k is not None and names and "kawasaki" not in names:
        raise InputError("only kawasaki fixes the magnetization; leave out eta and k")

    from cavitas.ising.relaxation.exact.chains import ExactChains  # loads Numba

    chains = ExactChains(graph, beta, field, (graph.n + 1) // 2 if k is None else k)
    if "even" in names and not chains.symmetric:
        raise InputError("a field breaks the symmetry, so that there is no even sector")
    return chains
