"""Raises the effort until a curve is complete and precise, or the limit is reached."""

import logging
import time
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cavitas.errors import TooLarge
from cavitas.hamming.geometry import Space
from cavitas.hamming.sampled import word_lists
from cavitas.hamming.sampled.plan import Plan
from cavitas.hamming.sampled.populations import simulate
from cavitas.hamming.sampled.reliability import Curve, noise_by_size, pool

_log = logging.getLogger("cavitas")

DEFAULT_SECONDS = 30  # nominal, of one core
_FIRST_WORK = 1e7
_GROWTH = 4
_MAX_LISTED_DENSITY = 3  # N v, past which trial points find too little free volume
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

    def sample(self, space: Space, spheres: int, tol: float, *, wanted: int, fitting: int) -> Curve:
        """Up to `spheres`, aiming at `tol` up to `wanted`. At least `fitting` spheres are known to fit."""
        plan = self._first_plan(space, spheres)
        while True:
            began = time.perf_counter()
            mean_free = simulate(plan, self.rng, self.threads)
            curve = pool(mean_free)
            plan = replace(plan, reach=curve.reached, noise=noise_by_size(mean_free))
            cost = time.perf_counter() - began if self.timed else 1e-9 * plan.work
            self.left -= cost
            error = float(curve.stderr[: wanted + 1].max())
            _log.debug("%s: trusted to %d, stderr %.2g, %s", plan, curve.end, error, curve.ending)

            settled = error <= _SETTLED and curve.end >= min(plan.spheres, max(curve.reached, fitting))
            affordable = self.left / cost
            factor = max(1.5, (error / (_AIM * tol)) ** 2) if settled else _GROWTH
            larger = plan.enlarged(
                affordable if affordable < (1 if settled else _GROWTH) * factor else factor, settled
            )
            if (settled and error <= tol) or affordable < 1.2 or larger.work < 1.1 * plan.work:
                break
            plan = larger
        ending = curve.ending or (
            "long words are sampled at low density only" if plan.spheres < spheres else None
        )
        return replace(curve, stderr=np.hypot(curve.stderr, _unseen(plan, curve.end)), ending=ending)

    def _first_plan(self, space: Space, spheres: int) -> Plan:
        plan = Plan(space, spheres, min(spheres, (space.length + 2) * space.points // space.ball_volume // 3))
        if not plan.mapped:
            spheres = min(spheres, _MAX_LISTED_DENSITY * space.points // space.ball_volume)
            plan = Plan(space, spheres, spheres)
        if 1e-9 * plan.work > max(4 * DEFAULT_SECONDS, self.left * self.threads):
            raise TooLarge(
                f"sampling {spheres:,} such spheres takes at least {1e-9 * plan.work:.0f} s; set seconds"
            )
        return plan.enlarged(max(1, _FIRST_WORK / plan.work), False)


def _unseen(plan: Plan, end: int) -> NDArray[np.float64]:
    """The error that overlaps of balls would leave if they were too rare to be seen at all."""
    others, fraction = np.arange(-1.0, end).clip(0), plan.space.ball_volume / plan.space.points
    one_overlap = others * fraction if plan.mapped else 1 / (word_lists.TRIALS * (1 + plan.moves))
    return np.minimum(others**3 * fraction**2, one_overlap / (plan.populations * plan.members))
