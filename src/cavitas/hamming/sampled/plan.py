"""How much to simulate, and what that costs in nominal nanoseconds, which depend on sizes alone."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cavitas.hamming.codes.words import limb_count
from cavitas.hamming.geometry import Space
from cavitas.hamming.sampled import lattice, word_lists

_MAX_TABLE = 3e7  # populations times spheres
_CACHE_BYTES, _MAX_POPULATION_BYTES = 400e3, 256e6
_SPHERES_FOR_A_MOVE = 8  # up to one move for so many spheres, more moves help more than more members
_EVEN_SHARE = 0.1  # of the moves, whatever the noise


def placing_work(space: Space) -> float:
    """Of adding or removing one ball on a map."""
    return 10 + 1.2 * len(lattice.ball_of(space).blocks) + math.sqrt(space.points) / 10


@dataclass(frozen=True, eq=False)
class Plan:
    space: Space
    spheres: int
    reach: int  # the size at which the populations are expected to die out, at most `spheres`
    members: int = 4
    moves: float = 1  # the mean for each member and sphere added; twice that in every second population
    populations: int = 32
    noise: NDArray[np.float64] = field(default_factory=lambda: np.ones(1), repr=False)  # by size, last time

    @property
    def mapped(self) -> bool:
        return self.space.length <= lattice.MAX_LENGTH

    @property
    def member_bytes(self) -> int:
        if self.mapped:
            return self.space.points + 4 * self.spheres
        return 8 * self.spheres * limb_count(self.space.length)

    def step_work(self, moves: Any) -> Any:
        """Of adding one sphere to one member."""
        if self.mapped:
            return 10 + (1 + 2 * moves) * placing_work(self.space) + self.member_bytes / 1000
        return (moves + 1) * (word_lists.TRIALS + 1) * (8 + self.space.length / 16 + self.member_bytes / 200)

    @property
    def work(self) -> float:
        return self.populations * self.members * (self.reach + 1) * self.step_work(1.5 * self.moves)

    @cached_property
    def schedule(self) -> NDArray[np.int64]:
        """The moves after each sphere is added: most where the free volume is noisy, and slow to change."""
        shares = np.pad(self.noise, (0, self.spheres), mode="edge")[: self.spheres]
        shares = shares * np.sqrt(np.arange(self.spheres).clip(1, self.reach + 1))
        shares = _EVEN_SHARE + (1 - _EVEN_SHARE) * shares / (shares[: self.reach + 1].mean() or 1)
        return np.diff(np.rint(np.append(0, self.moves * shares).cumsum())).astype(np.int64)

    def resized(self, work: float, settled: bool) -> "Plan":
        """Grown to about this work: in moves, then members, then populations.

        Once errors are `settled`, many populations that fit in the cache do as well as a few large ones.
        """
        steps, fixed = self.populations * self.members * (self.reach + 1), self.step_work(0)
        affordable_moves = (work / steps - fixed) / (self.step_work(1.5) - fixed)
        plan = replace(self, moves=max(self.moves, min(affordable_moves, self.reach / _SPHERES_FOR_A_MOVE)))
        fitting = (_CACHE_BYTES if settled else _MAX_POPULATION_BYTES) // self.member_bytes
        plan = replace(plan, members=round(max(plan.members, min(plan.members * work / plan.work, fitting))))
        populations = min(plan.populations * work / plan.work, _MAX_TABLE / plan.spheres)
        return replace(plan, populations=max(plan.populations, 2 * int(populations / 2)))
