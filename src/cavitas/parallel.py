"""Runs independent tasks on threads, with progress reports and a prompt answer to Ctrl-C."""

import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextvars import ContextVar
from typing import TypeAlias, TypeVar

import numpy as np

# A task works in short steps, and yields after each the fraction of itself that is done.
Task: TypeAlias = Iterator[float]
Result = TypeVar("Result")

# If set, this is told what is going on, and the fraction done, several times a second.
progress_listener: ContextVar[Callable[[str, float], None] | None] = ContextVar("progress", default=None)

_REPORT_SECONDS = 0.1


def independent_generators(rng: np.random.Generator, count: int) -> list[np.random.Generator]:
    """One for each task, fixed by the state of `rng` alone."""
    return [np.random.default_rng(seed) for seed in rng.integers(2**63, size=(count, 2))]


def run_tasks(activity: str, tasks: Sequence[Task], threads: int) -> None:
    """Finish every task. Tasks must not share mutable data, so that the schedule changes no result."""
    fractions = [0.0] * len(tasks)
    abandoned = threading.Event()

    def work(index: int) -> None:
        for fraction in tasks[index]:
            fractions[index] = fraction
            if abandoned.is_set():
                return

    pool = ThreadPoolExecutor(threads, thread_name_prefix="cavitas")
    try:
        pending = {pool.submit(work, index) for index in range(len(tasks))}
        while pending:
            if listener := progress_listener.get():
                listener(activity, sum(fractions) / len(tasks))
            finished, pending = wait(pending, _REPORT_SECONDS, FIRST_EXCEPTION)
            for future in finished:
                future.result()
    finally:
        abandoned.set()
        pool.shutdown(wait=False, cancel_futures=True)


def gather(activity: str, tasks: Sequence[Generator[float, None, Result]], threads: int) -> list[Result]:
    """Finish tasks that end by returning something."""
    results: dict[int, Result] = {}

    def keep(index: int) -> Task:
        results[index] = yield from tasks[index]

    run_tasks(activity, [keep(index) for index in range(len(tasks))], threads)
    return [results[index] for index in range(len(tasks))]


def finish(activity: str, task: Generator[float, None, Result]) -> Result:
    """The same for one task."""
    return gather(activity, [task], 1)[0]


def run_interruptibly(activity: str, job: Callable[[], Result]) -> Result:
    """For a job of a few seconds that cannot work in steps: Ctrl-C leaves it to finish unheeded."""

    def task() -> Generator[float, None, Result]:
        yield 0.0
        return job()

    return finish(activity, task())
