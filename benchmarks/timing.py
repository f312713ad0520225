"""Processor time, of this process and of those that it has waited for."""

import resource
import statistics
import time
from collections.abc import Callable
from typing import Any, NamedTuple

_ENOUGH_SECONDS, _LONG_SECONDS, _MOST_RUNS = 0.15, 1.0, 200


class Timed(NamedTuple):
    """A job returns this if its own time is not the one that counts: to leave out set-up, or to scale up."""

    seconds: float
    answer: Any = None

    def scaled(self, factor: float) -> "Timed":
        return Timed(self.seconds * factor, self.answer)


def processor_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def once(job: Callable[[], Any]) -> Timed:
    began = processor_time()
    answer = job()
    return answer if isinstance(answer, Timed) else Timed(processor_time() - began, answer)


def typical(job: Callable[[], Any], is_warm: bool = False, before: Callable[[], Any] = list) -> Timed:
    """The lower median of two or more runs, as the first may load code. One long run will do, if warm."""
    times: list[float] = []
    began = processor_time()
    while True:
        before()
        run = None  # frees the last answer outside the timing
        run = once(job)
        times.append(run.seconds)
        spent = processor_time() - began
        if len(times) == 1:
            if is_warm and spent > _LONG_SECONDS:
                return run
            began = processor_time()
        elif spent > _ENOUGH_SECONDS or len(times) == _MOST_RUNS:
            return Timed(statistics.median_low(times), run.answer)
