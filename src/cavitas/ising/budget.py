"""A sampler's limit on effort: a count of work, which keeps results reproducible, or the user's time.

Work is counted in nominal nanoseconds of one core, from the inputs alone, so it is the same on every machine.
"""

import time


def deadline_in(seconds: float | None) -> float | None:
    return None if seconds is None else time.perf_counter() + seconds


def seconds_until(deadline: float | None) -> float | None:
    return None if deadline is None else deadline - time.perf_counter()


class Budget:
    """So much `work`; or, with a deadline, what can be done until then at the latest pace."""

    def __init__(self, work: float, deadline: float | None, threads: int = 1) -> None:
        self._began = self._last = time.perf_counter()
        self._spent = 0.0
        self._timed = deadline is not None
        self._limit = 1e-9 * work if deadline is None else deadline - self._began
        self._seconds_per_work = 1e-9 / threads if self._timed else 1e-9

    def cost(self, work: float) -> float:
        """In nominal seconds or, with a deadline, in real ones."""
        return work * self._seconds_per_work

    def affords(self, work: float, share: float = 1.0) -> bool:
        """Whether this much more work stays within a share of the limit."""
        spent = time.perf_counter() - self._began if self._timed else self._spent
        return spent + self.cost(work) <= share * self._limit

    def spend(self, work: float, since: float | None = None) -> None:
        """The work done since a `time.perf_counter`, or by default since the last call."""
        now = time.perf_counter()
        if self._timed:
            self._seconds_per_work = (now - (self._last if since is None else since)) / work
        self._spent += self.cost(work)
        self._last = now
