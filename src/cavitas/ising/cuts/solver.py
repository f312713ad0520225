"""From a graph to its sides: what is certain comes first, and then the searches share what is left."""

import copy
import math
import threading
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.graphs.graph import Graph
from cavitas.ising.cuts.bisection.search import search_bisection
from cavitas.ising.cuts.bisection.starts import first_bisection
from cavitas.ising.cuts.clock import Clock
from cavitas.ising.cuts.exact import TINY, optimal_sides, tiny_optimum
from cavitas.ising.cuts.greedy import breadth_first
from cavitas.ising.cuts.maximum.reduction import reduced, reduction_work
from cavitas.ising.cuts.maximum.search import search_maximum
from cavitas.ising.cuts.problem import Problem, Sides, problem_of
from cavitas.ising.cuts.result import Cut
from cavitas.ising.cuts.running import stopwatch, supervise
from cavitas.parallel import independent_generators

# The default effort, in nominal seconds: so much for each vertex and edge end, within bounds.
_SECONDS_PER_ENTRY, _FEWEST_SECONDS, _MOST_SECONDS, _LEAST_PER_ENTRY = 3e-5, 0.1, 5.0, 1e-6
_EXACT_WORK, _EXACT_SHARE, _MOST_EXACT_WORK = 3e9, 0.4, 2e10  # by default; of a time budget, up to this
_BUILDING_WORK, _WALKING_WORK, _RESTORING_WORK, _RECOUNT_WORK = 15.0, 8.0, 6.0, 4.0  # for each entry
_REDUCTION_SHARE = 0.5  # of the time, at most
_LOADING_SHARE = 0.75  # of a time budget; any more time for loading code is not counted
_MOST_THREADS, _SHARED_ENTRIES = 8, 1e7  # each search has its own copies of the graph
_ROUNDING, _UNDERFLOW = 2.0**-50, 2.0**-1022
_UNSEEN_SHARE, _CANCELLED = 1e-12, 1e-4  # of a cut; of the sizes of its weights


class Preparation(NamedTuple):
    """A problem with the same optimum as the graph's."""

    problem: Problem
    restore: Callable[[Sides], Sides]  # from its sides to the graph's
    optimum: Sides | None
    search: Callable[[np.random.Generator, Clock], Sides]


def solve(
    graph: Graph,
    is_bisection: bool,
    seconds: float | None,
    spent: float,
    rng: np.random.Generator,
    threads: int,
) -> Cut:
    """`spent` seconds have gone on loading code."""
    stop, activity = threading.Event(), "bisecting" if is_bisection else "cutting"
    with stopwatch() as watch:
        if seconds is None:
            clock, threads = default_clock(graph, stop), 1
        else:
            clock = Clock(seconds, stop, watch, lambda: min(spent + watch.loading, _LOADING_SHARE * seconds))
        job = partial(prepare, graph, is_bisection, rng, clock)
        (prepared,) = supervise(activity, [job], 1, stop, clock.fraction)
        if (sides := prepared.optimum) is None:
            threads = max(1, min(threads, _MOST_THREADS, int(_SHARED_ENTRIES / prepared.problem.entries)))
            clocks = [copy.copy(clock) for _ in range(threads)]
            tools = zip(independent_generators(rng, threads), clocks, strict=True)
            jobs = [partial(prepared.search, *own) for own in tools]
            found = supervise(activity, jobs, threads, stop, clocks[0].fraction)
            sides = min(found, key=prepared.problem.cost) if threads > 1 else found[0]
    return recounted(graph, prepared, sides, stop.is_set())


def solve_here(graph: Graph, is_bisection: bool, rng: np.random.Generator, clock: Clock) -> Cut:
    """On the caller's thread."""
    prepared = prepare(graph, is_bisection, rng, clock)
    sides = prepared.search(rng, clock) if prepared.optimum is None else prepared.optimum
    return recounted(graph, prepared, sides, clock.stop.is_set())


def default_clock(graph: Graph, stop: threading.Event, effort: float = 1.0) -> Clock:
    entries = graph.n + 2 * len(graph.edges)
    most = max(_MOST_SECONDS, _LEAST_PER_ENTRY * entries)
    return Clock(effort * min(max(_SECONDS_PER_ENTRY * entries, _FEWEST_SECONDS), most), stop)


def prepare(graph: Graph, is_bisection: bool, rng: np.random.Generator, clock: Clock) -> Preparation:
    problem = problem_of(graph, 1, np.ones(graph.n)) if is_bisection else problem_of(graph, -1)
    restore: Callable[[Sides], Sides] = np.asarray
    if not is_bisection and problem.n > TINY:
        work = reduction_work(problem)
        clock.charge(_BUILDING_WORK * problem.entries)
        if clock.affords(work, clock.share(_REDUCTION_SHARE, clock.budget)):
            reduction = reduced(problem)
            clock.charge(work)
            clock.reserve(_RESTORING_WORK * problem.scattered_entries * len(reduction.removed) / problem.n)
            problem, restore = reduction.core, partial(reduction.restore, rng=rng)
    if problem.n <= TINY:
        best = tiny_optimum(problem)
        return Preparation(problem, restore, best, lambda _rng, _clock: best)

    search: Callable[[np.random.Generator, Clock], Sides]
    walk = breadth_first(problem, until_frustrated=not is_bisection)
    if is_bisection:
        start = first_bisection(problem, walk)
        search = partial(search_bisection, problem, start, walk.components)
        clock.charge(_BUILDING_WORK * problem.entries + _WALKING_WORK * problem.scattered_entries)
    else:
        start = walk.sides
        search = partial(search_maximum, problem, start)
    clock.reserve(_RECOUNT_WORK * (graph.n + 2 * len(graph.edges)))
    if problem.is_perfect(start):
        return Preparation(problem, restore, start, search)
    if clock.is_real:
        work = min(_EXACT_SHARE * 1e9 * (clock.budget - clock.now()), _MOST_EXACT_WORK)
        deadline = clock.share(2 * _EXACT_SHARE, clock.budget)
    else:
        work, deadline = _EXACT_WORK, np.inf
    return Preparation(problem, restore, optimal_sides(problem, work, clock, deadline), search)


def recounted(graph: Graph, prepared: Preparation, sides: Sides, is_interrupted: bool) -> Cut:
    is_optimal = prepared.optimum is not None or prepared.problem.is_perfect(sides)
    sides = prepared.restore(sides)
    spins = 1 - 2 * (sides != sides[0]).astype(np.int8)
    spins.flags.writeable = False
    is_cut = spins.take(graph.edges[:, 0]) != spins.take(graph.edges[:, 1])
    cut = _total(graph.weights[is_cut])
    is_optimal = is_optimal and not _is_blurred(graph, is_cut, cut, prepared.problem.sizes is not None)
    return Cut(cut, spins, graph.labels, is_optimal, is_interrupted)


def _total(weights: NDArray[np.float64]) -> float:
    """The slow exact sum is taken only where the weights nearly cancel."""
    total = float(weights.sum())
    return total if abs(total) >= _CANCELLED * np.abs(weights).sum() else math.fsum(weights)


def _is_blurred(graph: Graph, is_cut: NDArray[np.bool_], cut: float, is_bisection: bool) -> bool:
    """Whether rounding may have hidden an edge from the exact methods, and enough to show in the cut.

    They add up the weights of unsatisfied edges, in units of at most the largest weight.
    """
    sizes = np.abs(graph.weights) * (graph.edges[:, 0] != graph.edges[:, 1])
    is_unsatisfied = is_cut == ((graph.weights > 0) == is_bisection)
    blur = _ROUNDING * sizes[is_unsatisfied].sum() + _UNDERFLOW * sizes.max(initial=0)
    return bool(blur > max(sizes[sizes > 0].min(initial=np.inf), _UNSEEN_SHARE * abs(cut)))
