"""Many independent low states of one model, as a sampler returns them."""

import threading
from functools import partial

import numpy as np
from numpy.typing import NDArray

from cavitas.graphs.graph import Graph
from cavitas.ising.cuts.annealing.population import Population
from cavitas.ising.cuts.clock import Clock
from cavitas.ising.cuts.greedy import descended
from cavitas.ising.cuts.maximum.reduction import reduced
from cavitas.ising.cuts.maximum.search import free_schedule
from cavitas.ising.cuts.problem import problem_of
from cavitas.ising.cuts.running import stopwatch, supervise
from cavitas.lanes.singles import SINGLE_LANES
from cavitas.parallel import independent_generators


def large_cuts(
    graph: Graph, reads: int, sweeps: int, seconds: float | None, rng: np.random.Generator, threads: int
) -> NDArray[np.bool_]:
    """[read, vertex]: sides. The anneals run 16 at a time, and of the last 16 only the best may be needed."""
    stop, found = threading.Event(), np.empty((reads, graph.n), np.bool_)
    batches = np.split(found, range(SINGLE_LANES, reads, SINGLE_LANES))
    threads = min(threads, len(batches))
    with stopwatch() as watch:
        reduction = reduced(problem_of(graph, -1))
        core = reduction.core
        schedule = free_schedule(core) if core.n else None
        shared = Population(core, rng, Clock(1.0, stop))

        def fill(index: int, rng: np.random.Generator) -> None:
            batch, later = batches[index], len(batches) - 1 - index
            clock = Clock(seconds, stop, watch) if seconds else Clock(np.inf, stop)
            population, lanes, ranking = shared.twin(rng, clock), np.empty(0, np.uint16), range(SINGLE_LANES)
            if schedule:
                share = 1 / (later // threads + 1)
                deadline = clock.share(share, seconds) if seconds else population.after_sweeps(sweeps)
                clock.budget = deadline
                population.anneal(schedule, deadline, selects=False)
                lanes, ranking = population.lanes, population.costs.argsort(kind="stable").tolist()
            for row, lane in enumerate(sorted(ranking[: len(batch)])):
                batch[row] = reduction.restore(descended(core, (lanes >> lane & 1).astype(np.bool_)), rng)

        generators = independent_generators(rng, len(batches))
        supervise("annealing", [partial(fill, *job) for job in enumerate(generators)], threads, stop)
    return found
