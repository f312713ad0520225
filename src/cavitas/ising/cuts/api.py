"""`max_cut` and `min_bisection`. Nothing here is slow to import."""

import logging
import time

import numpy as np

from cavitas import checks
from cavitas.errors import InputError, TooLarge
from cavitas.graphs.graph import Graph, GraphLike, as_graph
from cavitas.ising.cuts.result import Cut
from cavitas.ising.requests import check_model_size

MAX_EDGES = 50_000_000
MAX_SECONDS = 1e8
_MAX_WEIGHT = 1e290  # so that no sum overflows


def max_cut(
    graph: GraphLike, *, seconds: float | None = None, rng: checks.Seed = None, threads: int | None = None
) -> Cut:
    """Two sides with as much weight between them as can be found. Weights may have any sign.

    Small graphs are solved exactly, and marked `optimal`. Ctrl-C returns the best cut so far.

    Args:
        graph: A Graph, a NetworkX graph or a SciPy sparse matrix.
        seconds: A time budget. Without one the effort is fixed, and the seed fixes the result.
        rng: A seed or a NumPy generator.
        threads: How many searches share a time budget; by default one for each core.
    """
    return _best_cut(graph, False, seconds, rng, threads)


def min_bisection(
    graph: GraphLike, *, seconds: float | None = None, rng: checks.Seed = None, threads: int | None = None
) -> Cut:
    """Two sides that differ by at most one vertex, with as little weight between them as can be found.

    The arguments, exact answers and Ctrl-C are as for `max_cut`.
    """
    return _best_cut(graph, True, seconds, rng, threads)


def check_cut_size(n: int, edges: int) -> None:
    check_model_size(n)
    if edges > MAX_EDGES:
        raise TooLarge(f"a graph of {edges:,} edges is past the limit of {MAX_EDGES:,} for cuts")


def checked_graph(graph: GraphLike) -> Graph:
    graph = as_graph(graph)
    check_cut_size(graph.n, len(graph.edges))
    if np.abs(graph.weights).max(initial=0) > _MAX_WEIGHT:
        raise InputError(f"the weights must be below {_MAX_WEIGHT:g} in size")
    return graph


def checked_seconds(seconds: float | None) -> float | None:
    if seconds is None:
        return None
    return checks.finite("seconds", checks.positive("seconds", seconds), MAX_SECONDS)


def _best_cut(
    graph: GraphLike, is_bisection: bool, seconds: float | None, rng: checks.Seed, threads: int | None
) -> Cut:
    began = time.perf_counter()
    seconds = checked_seconds(seconds)
    generator, threads = checks.generator(rng), checks.thread_count(threads)
    graph = checked_graph(graph)
    from cavitas.ising.cuts.solver import solve  # this loads Numba

    result = solve(graph, is_bisection, seconds, time.perf_counter() - began, generator, threads)
    if result.interrupted:
        logging.getLogger("cavitas").warning("Ctrl-C ended the search; this is the best cut so far.")
    return result
