"""Runs independent populations of packings. Each gives an unbiased estimate of Z for every size.

The exact forward message of the chain, equation (27), is uniform on the packings of i spheres. A
population that is resampled by free volume, and then given one more sphere, follows it; the product of
its mean free volumes estimates Z. Moves keep that law, and let copies of one packing drift apart.
"""

from itertools import pairwise
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

from cavitas.hamming.sampled import lattice, word_lists
from cavitas.hamming.sampled.plan import Plan
from cavitas.parallel import Task, independent_generators, run_tasks

_MAX_TASKS, _STEP_WORK = 32, 1e8


def simulate(plan: Plan, rng: np.random.Generator, threads: int) -> NDArray[np.float64]:
    """The mean fraction of free points, as [population, N < plan.spheres]; 0 once it has died out."""
    representation: ModuleType = lattice if plan.mapped else word_lists
    geometry = lattice.ball_of(plan.space) if plan.mapped else word_lists.rule_of(plan.space)
    schedules = plan.schedule, 2 * plan.schedule
    done = (plan.members * plan.step_work(schedules[1])).cumsum() // _STEP_WORK
    steps = list(pairwise([0, *(np.flatnonzero(np.diff(done)) + 1).tolist(), plan.spheres]))
    mean_free, stride = np.zeros((plan.populations, plan.spheres)), min(_MAX_TASKS, plan.populations)

    def task(first: int, generator: np.random.Generator) -> Task:
        parents, offsets = np.empty(2 * plan.members, np.int32), np.empty(2 * plan.members)
        for row in range(first, plan.populations, stride):
            packings = representation.empty_packings(plan.space, plan.members, plan.spheres)
            for start, stop in steps:
                moves, out = schedules[row % 2][start:stop], mean_free[row, start:stop]
                representation.grow(geometry, packings, start, moves, generator, parents, offsets, out)
                yield (row - first + stride * stop / plan.spheres) / plan.populations
                if not out[-1]:
                    break

    generators = independent_generators(rng, stride)
    run_tasks("growing packings", [task(*numbered) for numbered in enumerate(generators)], threads)
    return mean_free / plan.space.points if plan.mapped else mean_free
