"""Runs replicas until they pass the tests of equilibrium, with more and more help if they are stuck."""

import logging
import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.budget import Budget, deadline_in
from cavitas.ising.chains import diagnostics
from cavitas.ising.chains.dynamics import Exchanges
from cavitas.ising.chains.traces import APART, CUT, PLUS
from cavitas.ising.sampling.groups import Aid
from cavitas.ising.sampling.memory import Memory, choose_anchors, recall
from cavitas.ising.sampling.replicas import Replicas, Traces
from cavitas.ising.sampling.statistics import halves_of
from cavitas.ising.sampling.system import System

_log = logging.getLogger("cavitas")

_FIRST_SWEEPS = 16
_FEWEST_DRAWS, _MOST_RECORDS = 256, 1 << 22  # a long run is thinned to so many draws of all chains
_MOST_AIDED_DRAWS = 1024  # each comes with a round of aid, which is costly
_DEFAULT_WORK, _DEFAULT_SWEEPS = 6e10, 4000
# Help comes once runs take this much work, and either show no progress or pass this many sweeps.
_SOON_WORK, _LATE = 1e8, 1024
_PROGRESS = 0.6  # the memory of a run, against that of one half as long
# The final run is planned for the first R-hat if that takes little work, and must stay below the second.
_GOOD_R_HAT, _WORST_R_HAT = 1.008, 1.05
_GOOD_WORK, _GOOD_SWEEPS = 3e8, 512  # on a small graph each draw's statistics cost more than its sweep


class Stage(NamedTuple):
    aid: Aid
    tempered: bool = False

    def names(self) -> tuple[str, ...]:
        return ("component flips", "cluster flips")[: self.aid] + ("tempering",) * self.tempered


class Outcome(NamedTuple):
    """The last run."""

    replicas: Replicas
    traces: Traces
    times: NDArray[np.int64]
    aids: tuple[str, ...]
    doubt: str | None


class _Reading(NamedTuple):
    doubt: str | None
    memory: Memory
    r_hat: float

    def shows_progress(self, earlier: "_Reading") -> bool:
        now, then = self.memory, earlier.memory
        is_fading = now.overall <= max(_PROGRESS * then.overall, 0.01)
        return is_fading and (not now.stuck or now.evidence.max() <= _PROGRESS * then.evidence.max())


def equilibrate(
    replicas: Replicas, rng: np.random.Generator, threads: int, seconds: float | None, for_means: bool
) -> Outcome:
    """The second half of the replicas are the controls.

    Unless `for_means`, the final run is only as long as the tests need.
    """
    return _Search(replicas, rng, threads, seconds).run(_GOOD_WORK if for_means else 0.0)


class _Search:
    def __init__(
        self, replicas: Replicas, rng: np.random.Generator, threads: int, seconds: float | None
    ) -> None:
        self._replicas, self._rng, self._threads = replicas, rng, threads
        system, dynamics = replicas.system, replicas.dynamics
        # Against a floor, even a uniform field can trap a chain.
        self._tempered_system = replace(system, scales_field=True) if dynamics.floor else system
        self._scales = self._tempered_system.tempering_scales()
        aids = [Aid.NONE] if isinstance(dynamics, Exchanges) and not dynamics.floor else list(Aid)
        self._stage, *self._spare = map(Stage, aids)
        if self._scales is not None:
            self._spare.append(Stage(aids[-1], tempered=True))
        self._anchors: NDArray[np.int64] | None = None
        replicas.record("equilibrating", 1, 0, threads)  # compiling does not count
        sweep_work = sum(group.plan()[0] for group in replicas.words)
        self._budget = Budget(max(_DEFAULT_WORK, _DEFAULT_SWEEPS * sweep_work), deadline_in(seconds))
        self._age = 0
        self._advance("equilibrating", 1, 1)

    def run(self, good_work: float) -> Outcome:
        """Double runs until one passes, then measure afresh."""
        sweeps, passed, earlier = _FIRST_SWEEPS, False, None
        obstacle = "there was no time for a first run"
        while self._budget.affords(sweeps * self._sweep_work):
            sweeps, reading = self._measure("measuring" if passed else "equilibrating", sweeps)
            if passed and not reading.doubt and reading.r_hat <= _WORST_R_HAT:
                return self._outcome
            passed = not reading.doubt
            obstacle = (
                reading.doubt or f"a run passed with R-hat {reading.r_hat:.2f}, but none could follow it"
            )
            stalled = not passed and earlier is not None and not reading.shows_progress(earlier)
            sweeps = (
                _final_length(sweeps, reading.r_hat, good_work / self._sweep_work) if passed else 2 * sweeps
            )
            earlier = reading
            work = sweeps * self._sweep_work
            is_slow = (stalled or sweeps > (16 if passed else 1) * _LATE) and work > _SOON_WORK
            reserve = 1 if passed else 2 ** len(self._spare)  # so that every stage gets its turn
            if self._spare and (is_slow or not self._budget.affords(reserve * work)):
                self._escalate(reading)
                sweeps, passed, earlier = _FIRST_SWEEPS, False, None
        return self._outcome._replace(doubt=obstacle)

    def _escalate(self, reading: _Reading) -> None:
        replicas, self._stage = self._replicas, self._spare.pop(0)
        if self._stage.aid and self._anchors is None:
            self._anchors = choose_anchors(replicas.system, reading.memory)
        if self._stage.tempered and self._scales is not None:
            replicas.write_back(self._threads)
            in_turn = replicas.dynamics._replace(sequential=True)  # a ladder cannot share random pairs
            self._replicas = Replicas(
                self._tempered_system, in_turn, replicas.signs, self._rng, scales=self._scales
            )
        self._advance("equilibrating", 1, 1)  # to learn the new pace

    def _measure(self, activity: str, sweeps: int) -> tuple[int, _Reading]:
        """At least so many sweeps. Returns their number too."""
        replicas = self._replicas
        draws = max(_FEWEST_DRAWS, _MOST_RECORDS // len(replicas.signs))
        every = -(-sweeps // (min(draws, _MOST_AIDED_DRAWS) if self._stage.aid else draws))
        draws = 2 * -(-sweeps // (2 * every))
        before = [group.spins.copy() for group in replicas.words]
        self._advance(activity, draws, every)
        reading = _read(replicas.system, self._outcome.traces, recall(replicas.words, before, self._anchors))
        _log.debug(
            "%d sweeps with %s: R-hat %.3f, %s",
            draws * every,
            self._stage.names(),
            reading.r_hat,
            reading.doubt,
        )
        return draws * every, reading

    def _advance(self, activity: str, draws: int, every: int) -> None:
        traces, work = self._replicas.record(activity, draws, every, self._threads, self._stage.aid)
        self._budget.spend(work)
        times = self._age + every * np.arange(1, draws + 1)
        self._outcome = Outcome(self._replicas, traces, times, self._stage.names(), None)
        self._age, self._sweep_work = int(times[-1]), work / (draws * every)


def _final_length(sweeps: int, r_hat: float, affordable: float) -> int:
    """R-hat^2 - 1 falls as one over the length of the run."""
    aims = _GOOD_R_HAT, (1 + 3 * _WORST_R_HAT) / 4
    good, safe = (sweeps * (r_hat**2 - 1) / (aim**2 - 1) for aim in aims)
    return math.ceil(max(sweeps, safe, min(max(good, _FEWEST_DRAWS / 2), _GOOD_SWEEPS, affordable)))


def _varies(trace: NDArray[np.float64]) -> bool:
    """Beyond rounding. One chain usually shows it."""
    return bool(np.ptp(trace[0]) > 1e-9 or np.ptp(trace) > 1e-9)


def _read(system: System, traces: Traces, memory: Memory) -> _Reading:
    plus, cut, apart = traces[PLUS], traces[CUT] / system.typical_weight, traces[APART, ::2]
    floor, watched = 1 / plus.size, [plus, np.abs(plus - system.n / 2), cut, apart]
    halves = list(map(halves_of, watched))
    doubt = diagnostics.doubt_about(np.stack([each.means for each in halves[:-1]], axis=2), floor)
    doubt = doubt or diagnostics.doubt_about(halves[-1].means[..., None], floor)
    if memory.stuck and not doubt:
        doubt = f"the spins at {memory.stuck:,} vertices stay as they were"
    elif memory.overall and not doubt:
        doubt = "replicas stay closer to their own past than to each other"
    r_hat = max(
        (each.r_hat for each, trace in zip(halves, watched, strict=True) if _varies(trace)), default=1.0
    )
    return _Reading(doubt, memory, min(r_hat, 1e3))
