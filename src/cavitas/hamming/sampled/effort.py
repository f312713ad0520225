"""Raises the effort until a curve is complete and precise, or the limit is reached."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cavitas.errors import TooLarge
from cavitas.hamming.geometry import Space
from cavitas.hamming.sampled import lattice, word_lists
from cavitas.hamming.sampled.plan import Plan
from cavitas.hamming.sampled.populations import simulate
from cavitas.hamming.sampled.reliability import Curve, horizon, noise_by_size, pool

_log = logging.getLogger("cavitas")

DEFAULT_SECONDS = 30  # nominal, of one core
_FIRST_WORK, _COSTLY_WORK = 1e7, 2e7
_OVERRUN = 2  # seconds that a first run may take, whatever the time limit
_GROWTH = 6
_LOOK_AHEAD = 10  # a run far longer than the last is planned from one this many times shorter
_MAX_LISTED_DENSITY = 3  # N v
_AIM = 0.85  # the fraction of tol that a run is planned to reach
_SETTLED = 0.1  # errors below this are believed, and used to plan the final run


@dataclass
class Effort:
    """What is left to spend: nominal seconds, which keep results reproducible, or real ones if `timed`."""

    rng: np.random.Generator
    threads: int
    left: float
    timed: bool

    @classmethod
    def allowed(cls, rng: np.random.Generator, threads: int, seconds: float | None) -> "Effort":
        return cls(rng, threads, seconds or DEFAULT_SECONDS, seconds is not None)

    @contextmanager
    def share(self, fraction: float) -> Iterator["Effort"]:
        """Lends a part of what is left, and takes back what that does not use."""
        part = replace(self, left=fraction * self.left)
        self.left -= part.left
        yield part
        self.left += part.left

    def sample(self, space: Space, spheres: int, tol: float, *, wanted: int | None = None) -> Curve:
        """Up to `spheres`, aiming at `tol` throughout, or only up to `wanted`."""
        target = min(spheres, most_spheres_sampled(space))
        plan, jamming = self._first_plan(space, target), target
        while True:
            began = time.perf_counter()
            mean_free = simulate(plan, self.rng, self.threads)
            curve = pool(mean_free)
            ran = replace(plan, reach=curve.reached, noise=noise_by_size(mean_free))
            cost = time.perf_counter() - began if self.timed else 1e-9 * ran.work
            self.left -= cost
            error = float(curve.stderr[: (wanted or spheres) + 1].max())
            _log.debug("%s: trusted to %d, stderr %.2g, %s", ran, curve.end, error, curve.ending)

            jamming = curve.reached if curve.died_out else max(jamming, curve.reached)
            complete = curve.end == target or (curve.died_out and curve.end == curve.reached)
            settled = complete and error <= _SETTLED
            factor = _growth(settled, error / tol, self.left / cost)
            if (settled and error <= tol) or factor < 1.2:
                break
            if not complete:  # effort that is spent past the likely end of the curve would be lost
                last = min(target, horizon(mean_free, factor))
                plan = replace(ran, spheres=last, reach=min(last, jamming))
            plan = (ran if complete else plan).resized(factor * ran.work, settled)
            if plan.work < 1.1 * ran.work:
                break
        limit = "long words are sampled at low density only" if curve.end == target else "the effort ran out"
        ending = curve.ending or (limit if curve.end < spheres else None)
        return replace(curve, stderr=np.hypot(curve.stderr, _unseen(ran, curve.end)), ending=ending)

    def _first_plan(self, space: Space, spheres: int) -> Plan:
        jamming = (space.length + 2) * space.points // space.ball_volume // 3
        plan = Plan(space, spheres, min(spheres, jamming))
        if plan.work > _COSTLY_WORK:
            plan = replace(plan, members=2, populations=16)
        if 1e-9 * plan.work > max(_OVERRUN, self.left * self.threads if self.timed else 4 * DEFAULT_SECONDS):
            raise TooLarge(
                f"sampling {spheres:,} such spheres needs seconds of at least {1e-9 * plan.work:.0f}"
            )
        return plan.resized(_FIRST_WORK, False)


def most_spheres_sampled(space: Space) -> int:
    """With more, trial points would find too little free volume. Maps are not limited."""
    if space.length <= lattice.MAX_LENGTH:
        return space.points + 1
    return _MAX_LISTED_DENSITY * space.points // space.ball_volume


def _growth(settled: bool, miss: float, affordable: float) -> float:
    """Of the next run, after a `miss` of tol. One that would leave too little for another takes all."""
    if not settled:
        return _GROWTH if affordable >= 4 * _GROWTH else affordable
    factor = min(affordable, max(1.5, min(miss / _AIM, 1e9) ** 2))
    return factor / _LOOK_AHEAD if factor > 4 * _LOOK_AHEAD else factor


def _unseen(plan: Plan, end: int) -> NDArray[np.float64]:
    """The error that overlaps of balls would leave if they were too rare to be seen at all."""
    others, fraction = np.arange(-1.0, end).clip(0), plan.space.ball_volume / plan.space.points
    one_overlap = others * fraction if plan.mapped else 1 / (word_lists.TRIALS * (1 + plan.moves))
    return np.minimum(others**3 * fraction**2, one_overlap / (plan.populations * plan.members))
