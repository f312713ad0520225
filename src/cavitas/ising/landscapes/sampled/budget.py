"""The limit on effort: a count of work, which keeps results reproducible, or a time that the user set."""

import time
from collections.abc import Sequence

from cavitas.ising.landscapes.sampled.ensemble import Ensemble
from cavitas.parallel import run_tasks

# Ten nominal minutes of one core; but a very large graph may always have so many rounds.
_DEFAULT_WORK = 6e11
_DEFAULT_ROUNDS = 5000
# Most of the default is kept for runs that are known to succeed, so that a hopeless case ends early.
_DEFAULT_SEARCH_SHARE, _TIMED_SEARCH_SHARE = 0.15, 0.6


class Budget:
    """Runs chains and keeps the account, in nominal seconds or, with `seconds`, in real ones."""

    def __init__(self, round_work: float, threads: int, seconds: float | None) -> None:
        self.threads = threads
        self.timed = seconds is not None
        self.limit = seconds or 1e-9 * max(_DEFAULT_WORK, _DEFAULT_ROUNDS * round_work)
        self.search_share = _TIMED_SEARCH_SHARE if self.timed else _DEFAULT_SEARCH_SHARE
        self._spent = 0.0
        self._seconds_per_work = 1e-9 / threads if self.timed else 1e-9
        self._began = time.perf_counter()

    def cost(self, work: float) -> float:
        return work * self._seconds_per_work

    def affords(self, work: float, share: float = 1.0) -> bool:
        """Whether this much more work stays within a share of the limit."""
        spent = time.perf_counter() - self._began if self.timed else self._spent
        return spent + self.cost(work) <= share * self.limit

    def run(self, activity: str, ensembles: Sequence[Ensemble], rounds: int) -> None:
        work = rounds * sum(ensemble.round_work for ensemble in ensembles)
        began = time.perf_counter()
        run_tasks(activity, [task for ensemble in ensembles for task in ensemble.tasks(rounds)], self.threads)
        self._spent += self.cost(work)
        if self.timed:
            self._seconds_per_work = (time.perf_counter() - began) / work
