"""How much to simulate, and what that costs in nominal nanoseconds, which depend on sizes alone."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cavitas.hamming.geometry import Space
from cavitas.hamming.sampled import lattice, word_lists

LEAST_POPULATIONS = 32
_MAX_TABLE = 3e7  # populations times spheres
_CACHE_BYTES, _MAX_POPULATION_BYTES = 400e3, 256e6
_SPHERES_FOR_A_MOVE = 8  # beyond one move for so many spheres, more members help more


def placing_work(space: Space) -> float:
    """Of adding or removing one ball on a map."""
    return 10 + 1.2 * len(lattice.ball_of(space).blocks) + math.sqrt(space.points) / 10


@dataclass(frozen=True, eq=False)
class Plan:
    space: Space
    spheres: int
    reach: int  # the size at which the populations are expected to die out, at most `spheres`
    members: int = 4
    moves: float = 1  # the mean for each member and sphere added; every second population makes twice as many
    populations: int = LEAST_POPULATIONS
    noise: NDArray[np.float64] = field(default_factory=lambda: np.ones(1), repr=False)  # by size, last time

    @property
    def mapped(self) -> bool:
        return self.space.length <= lattice.MAX_LENGTH

    @property
    def member_bytes(self) -> int:
        return (
            self.space.points + 4 * self.spheres
            if self.mapped
            else 8 * self.spheres * -(-self.space.length // 64)
        )

    def step_work(self, moves: Any) -> Any:
        """Of adding one sphere to one member."""
        if self.mapped:
            return 10 + (1 + 2 * moves) * placing_work(self.space) + self.member_bytes / 200
        return (moves + 1) * (word_lists.TRIALS + 1) * (8 + self.space.length / 16 + self.member_bytes / 200)

    @property
    def work(self) -> float:
        return self.populations * self.members * (self.reach + 1) * self.step_work(1.5 * self.moves)

    @cached_property
    def schedule(self) -> NDArray[np.int64]:
        """The moves after each sphere is added. Most go where the free volume was noisiest."""
        shares = np.pad(self.noise[: self.spheres], (0, max(0, self.spheres - len(self.noise))), mode="edge")
        shares = shares / (shares[: self.reach + 1].mean() or 1) + 0.1
        return np.diff(np.rint(np.append(0, self.moves * shares / 1.1).cumsum())).astype(np.int64)

    def enlarged(self, factor: float, settled: bool) -> "Plan":
        """With about `factor` times the work. Once errors are `settled`, small populations suffice."""
        moves = max(self.moves, min(self.moves * math.sqrt(factor), self.reach / _SPHERES_FOR_A_MOVE))
        total = (
            factor
            * self.members
            * self.populations
            * self.step_work(1.5 * self.moves)
            / self.step_work(1.5 * moves)
        )
        fitting = max(self.members, (_CACHE_BYTES if settled else _MAX_POPULATION_BYTES) // self.member_bytes)
        members = int(max(self.members, min(total / LEAST_POPULATIONS, fitting)))
        populations = max(LEAST_POPULATIONS, min(total / members, _MAX_TABLE / self.spheres))
        return replace(self, members=members, moves=moves, populations=2 * int(populations / 2))
