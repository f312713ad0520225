"""Shares a graph out between enumeration and elimination, adds up the cost, and only then computes."""

from collections.abc import Callable
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.errors import TooLarge
from cavitas.ising.adjacency import component_labels
from cavitas.ising.exact.enumeration import MAX_ENUMERATED, enumerate_states, enumeration_work
from cavitas.ising.exact.goals import LIMITS, Cost, Goal
from cavitas.ising.model import Model
from cavitas.parallel import run_interruptibly

_TINY = 20  # up to so many vertices, enumerating is quicker than loading compiled code
_MILD = 1e4  # a magnitude at which enumeration loses no digit that matters
_DENSE_DEGREE = 8  # a small component of a higher mean degree may be cheaper to enumerate
_LOG_TERM_WORK = 25.0  # nominal nanoseconds for one term in `log_product`
_PLANNING_WORK = 2e6  # for one small component
_LEAST_TERM_WORK = 0.2  # for each of the n^2 / 2 terms that any landscape takes


class _Job(NamedTuple):
    vertices: NDArray[np.int64]
    cost: Cost
    run: Callable[[], NDArray[np.float64]]


def solve_exactly(model: Model, goal: Goal, method: str, threads: int) -> NDArray[np.float64] | None:
    """The magnetizations; or, relative to the model's ceiling, every log Z_k or log Z alone.

    None means to sample: for "sampled", and past the limit of "auto". Past its own, "exact" raises TooLarge.
    """
    if method == "sampled":
        return None
    limit = LIMITS[method]
    jobs = _jobs(model, goal, limit, threads)
    if jobs is not None:
        work = sum(job.cost.work for job in jobs)
        if goal is Goal.LANDSCAPE:
            work += _LOG_TERM_WORK * model.n * (model.n - max(len(job.vertices) for job in jobs))
        cost = Cost(work, max(job.cost.memory for job in jobs))
        if cost.excess(limit) <= 1:
            return _combine(jobs, goal)
    if method == "auto":
        return None
    found = "" if jobs is None else f" (the best plan found takes {cost})"
    raise TooLarge(f"the exact sum is past the limit of {limit}{found}; use the method 'sampled'")


def log_product(first: NDArray[np.float64], second: NDArray[np.float64]) -> NDArray[np.float64]:
    """The product of two polynomials, all three given by the logarithms of their coefficients."""
    short, long = sorted((first, second), key=len)
    product = np.full(len(long) + len(short) - 1, -np.inf)
    for power, coefficient in enumerate(short):
        window = product[power : power + len(long)]
        np.logaddexp(window, long + coefficient, out=window)
    return product


def _combine(jobs: list[_Job], goal: Goal) -> NDArray[np.float64]:
    answers = [job.run() for job in jobs]
    if goal is not Goal.MARGINALS:
        return reduce(log_product, answers)
    return np.concatenate(answers)[np.argsort(np.concatenate([job.vertices for job in jobs]), kind="stable")]


def _jobs(model: Model, goal: Goal, limit: Cost, threads: int) -> list[_Job] | None:
    """None if the cost is far past the limit."""

    def enumeration(vertices: NDArray[np.int64]) -> _Job:
        run = partial(enumerate_states, model.restricted(vertices), goal, threads)
        return _Job(vertices, Cost(enumeration_work(len(vertices)), 0), run)

    def elimination(vertices: NDArray[np.int64]) -> _Job | None:
        return _elimination(
            model if len(vertices) == model.n else model.restricted(vertices), vertices, goal, limit, threads
        )

    if model.n == 1 or (model.n <= _TINY and model.magnitude <= _MILD):
        return [enumeration(np.arange(model.n))]
    if goal is Goal.LANDSCAPE and _LEAST_TERM_WORK * model.n**2 / 2 > limit.work:
        return None
    jobs, rest, work = [], np.ones(model.n, bool), 0.0
    for vertices in _small_dense_components(model):
        counted, eliminated = enumeration(vertices), elimination(vertices)
        if eliminated is None or eliminated.cost.excess(limit) > min(counted.cost.excess(limit), 1):
            jobs.append(counted)
            rest[vertices] = False
        work += min(job.cost.work for job in (counted, eliminated) if job) + _PLANNING_WORK
        if work > limit.work:
            return None
    if rest.any():
        vertices = np.flatnonzero(rest)
        if (last := enumeration(vertices) if len(vertices) == 1 else elimination(vertices)) is None:
            return None
        jobs.append(last)
    return jobs


def _small_dense_components(model: Model) -> list[NDArray[np.int64]]:
    degrees = np.diff(model.strengths.indptr)
    if degrees.max() <= _DENSE_DEGREE:
        return []
    labels = component_labels(model.strengths)
    sizes = np.bincount(labels)
    chosen = (
        (sizes > _TINY) & (sizes <= MAX_ENUMERATED) & (np.bincount(labels, degrees) > _DENSE_DEGREE * sizes)
    )
    vertices = np.flatnonzero(chosen[labels])
    return np.split(vertices[np.argsort(labels[vertices], kind="stable")], sizes[chosen].cumsum())[:-1]


def _elimination(
    model: Model, vertices: NDArray[np.int64], goal: Goal, limit: Cost, threads: int
) -> _Job | None:
    # Imported here because these load Numba.
    from cavitas.ising.exact.elimination import eliminate
    from cavitas.ising.exact.planning import find_plan

    plan = run_interruptibly("planning the exact sum", partial(find_plan, model, goal, limit))
    return _Job(vertices, plan.cost, partial(eliminate, plan, model.fields, threads)) if plan else None
