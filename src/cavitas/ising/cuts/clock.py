"""The time that a search may take: real, or counted from its work so that a seed fixes the result."""

import threading
import time
from collections.abc import Callable

_HURRIED_SECONDS = 0.3
_PACES = 0.7, 2.0  # real over nominal time; a pace outside these was probably a passing one
_TRUSTED_WORK = 0.02  # nominal seconds, before which the measured pace means little


class Clock:
    """Runs from 0 to `budget`. Searches set their deadlines by `now`, and `charge` it for their work.

    Work is in nominal nanoseconds, which depend on the input alone. A real clock reads the seconds
    `worked`, and those `lost` to loading code. Once `stop` is set, all the time that is left passes in a
    moment, so that an anneal still ends cold.
    """

    def __init__(
        self,
        budget: float,
        stop: threading.Event,
        worked: Callable[[], float] | None = None,
        lost: Callable[[], float] = lambda: 0.0,
    ) -> None:
        self.budget, self.stop, self.is_real = budget, stop, worked is not None
        self._worked, self._lost, self._charged = worked, lost, 0.0
        self._hurried: tuple[float, float] | None = None

    def now(self) -> float:
        if self._hurried:
            since, then = self._hurried
            return then + (time.perf_counter() - since) * max(1, (self.budget - then) / _HURRIED_SECONDS)
        now = self._worked() + self._lost() if self._worked else self._charged
        if self.stop.is_set():
            self._hurried = time.perf_counter(), now
        return now

    def fraction(self) -> float:
        return self.now() / self.budget if self.budget > 0 else 1.0

    def charge(self, work: float) -> None:
        self._charged += work / 1e9

    def duration(self, work: float) -> float:
        """At the pace so far."""
        pace = (self._worked() + _TRUSTED_WORK) / (self._charged + _TRUSTED_WORK) if self._worked else 1.0
        return min(max(pace, _PACES[0]), _PACES[1]) * work / 1e9

    def reserve(self, work: float) -> None:
        """End early enough for this work to follow."""
        self.budget -= self.duration(work)

    def is_past(self, deadline: float) -> bool:
        return self.stop.is_set() or self.now() > deadline

    def affords(self, work: float, deadline: float) -> bool:
        return not self.is_past(deadline - self.duration(work))

    def share(self, fraction: float, deadline: float) -> float:
        """The time by which this fraction of what is left until the deadline has passed."""
        now = self.now()
        return now + fraction * (deadline - now)
