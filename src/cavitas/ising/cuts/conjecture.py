"""The Zdeborová-Boettcher conjecture, measured. Nothing here is slow to import.

It says that the maximum cut and the minimum bisection of a large random regular graph add up to its edges.
"""

import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cavitas import checks
from cavitas.display import Displayed
from cavitas.errors import InputError, TooLarge
from cavitas.estimate import Estimate, standard_error
from cavitas.graphs import random_regular
from cavitas.ising.cuts.api import check_cut_size
from cavitas.ising.theory.ground_states import MAX_DEGREE, one_step_cuts
from cavitas.parallel import independent_generators

DEGREES, NODES, GRAPHS = tuple(range(3, 11)), (32, 128, 512, 2048), 8
_MOST_GRAPHS = 1_000_000
_SHARED_EDGES = 20_000_000  # of the graphs that threads hold at once


@dataclass(frozen=True, eq=False)
class CutConjecture(Displayed):
    """A row for each degree and size. The estimates are means over graphs, as fractions of the edges.

    Their errors are those of sampling graphs. Where a search missed the optimum, `max_cut` is too low and
    `min_bisection` too high, and in `total` those two biases partly cancel.

    Attributes:
        total: `max_cut` + `min_bisection`, which the conjecture takes to 1.
        predicted_max_cut: The 1RSB limit. That of the bisection is its complement.
        optimal: The share of the row's cuts that are proved optimal.
        cuts: [row, graph]: the edges in the maximum cut and in the minimum bisection that were found.
    """

    degree: NDArray[np.int64]
    n: NDArray[np.int64]
    max_cut: Estimate[NDArray[np.float64]]
    min_bisection: Estimate[NDArray[np.float64]]
    total: Estimate[NDArray[np.float64]]
    predicted_max_cut: NDArray[np.float64]
    optimal: NDArray[np.float64]
    cuts: NDArray[np.int64]


def cut_conjecture(
    degrees: Iterable[int] | int = DEGREES,
    nodes: Iterable[int] | int = NODES,
    *,
    graphs: int = GRAPHS,
    effort: float = 1.0,
    rng: checks.Seed = None,
    threads: int | None = None,
) -> CutConjecture:
    """Both cuts of some random regular graphs of each degree and size, beside the 1RSB prediction.

    Each search gets `effort` times its default work, so the seed fixes the result.
    """
    sizes = _whole_numbers("nodes", nodes, 4, np.inf)
    rows = [(degree, n) for degree in _whole_numbers("degrees", degrees, 3, MAX_DEGREE) for n in sizes]
    graphs, effort = checks.integer("graphs", graphs, 2), checks.positive("effort", effort)
    generator, threads = checks.generator(rng), checks.thread_count(threads)
    if len(rows) * graphs > _MOST_GRAPHS:
        raise TooLarge(f"{len(rows) * graphs:,} graphs in all are past the limit of {_MOST_GRAPHS:,}")
    for degree, n in rows:
        if degree >= n or degree * n % 2:
            raise InputError(f"no regular graph of degree {degree} has {n} vertices")
        check_cut_size(n, degree * n // 2)
    from cavitas.ising.cuts.running import supervise  # this loads Numba

    degrees_of_rows, sizes_of_rows = np.array(rows).T
    edges, stop = degrees_of_rows * sizes_of_rows // 2, threading.Event()
    generators = iter(independent_generators(generator, len(rows) * graphs))
    jobs = [partial(_both_cuts, *row, effort, next(generators), stop) for row in rows for _ in range(graphs)]
    threads = max(1, min(threads, _SHARED_EDGES // int(edges.max())))
    found = np.array(supervise("cutting graphs", jobs, threads, stop)).reshape(len(rows), graphs, 2, 2)
    cuts = found[..., 0].astype(np.int64)
    largest, least = cuts.T
    predicted = {degree: one_step_cuts(degree).max_cut for degree in set(degrees_of_rows.tolist())}
    return CutConjecture(
        degrees_of_rows,
        sizes_of_rows,
        _mean(largest, edges),
        _mean(least, edges),
        _mean(largest + least, edges),
        np.array([predicted[degree] for degree, _ in rows]),
        found[..., 1].mean(axis=(1, 2)),
        cuts,
    )


def _whole_numbers(name: str, values: Any, least: int, most: float) -> list[int]:
    listed = list(values) if np.iterable(values) and not isinstance(values, str) else [values]
    if not listed:
        raise InputError(f"{name} must not be empty")
    return sorted({checks.integer(f"each of the {name}", value, least, most) for value in listed})


def _both_cuts(
    degree: int, n: int, effort: float, rng: np.random.Generator, stop: threading.Event
) -> list[tuple[float, bool]]:
    from cavitas.ising.cuts.solver import default_clock, solve_here

    graph = random_regular(n, degree, rng=rng)
    found = (solve_here(graph, kind, rng, default_clock(graph, stop, effort)) for kind in (False, True))
    return [(cut.cut, cut.optimal) for cut in found]


def _mean(cuts: NDArray[np.int64], edges: NDArray[np.int64]) -> Estimate[NDArray[np.float64]]:
    """Few graphs can have equal cuts by chance. The error is at least that of one cut two edges away."""
    stderr = np.maximum(standard_error(cuts.astype(np.float64)), 2 / len(cuts))
    return Estimate(cuts.mean(axis=0) / edges, stderr / edges, "sampled")
