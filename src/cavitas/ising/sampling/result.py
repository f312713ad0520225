"""What `ising.sample` returns."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cavitas.display import Displayed
from cavitas.estimate import Estimate


@dataclass(frozen=True, repr=False, eq=False)
class Observable(Estimate[float], Displayed):
    """A mean over replicas and time. What the run cannot tell is NaN.

    Attributes:
        tau: The sweeps for each independent sample of one chain, 1 + 2 sum_t rho(t). It is infinite if the
            chains drift, or remember too long for this run.
        r_hat: The split R-hat, which is near 1 if the chains agree with each other and with themselves.
        trace: The value at each draw, as [chain, draw].
    """

    _displayed = "method", "value", "stderr", "tau", "r_hat"

    tau: float
    r_hat: float
    trace: NDArray[np.float64]

    def __repr__(self) -> str:
        return f"<Observable {self}, tau {self.tau:.3g} sweeps, R-hat {self.r_hat:.3f}>"


@dataclass(frozen=True, repr=False, eq=False)
class Samples(Displayed):
    """The last state of each replica, and what was measured on the way.

    Attributes:
        spins: +1 or -1, as [replica, vertex], with the vertices in the order of `labels`.
        magnetization: eta, the mean spin; `abs_magnetization` is its size.
        energy: -sum_e w_e [ends equal] / n, without the field.
        overlap: The mean product of the spins of replicas 0 and 1, of 2 and 3, and so on. None for one chain.
        times: The number of sweeps before each draw, those of a continued result included.
        equilibrated: Whether the run passed the tests of equilibrium, which only `sweeps=None` makes.
        aids: The moves that helped the chain to equilibrium. `tau` and `r_hat` include their effect.
        chains: How many chains the means are over: the replicas, and any that the tests needed beside them.
        groups: A label for each replica. Those with one label were offered the same sites.
        k: The number of plus spins, if the chain conserves it.
    """

    _displayed = (
        "spins",
        "sweeps",
        "equilibrated",
        "aids",
        "k",
        "magnetization",
        "abs_magnetization",
        "energy",
        "overlap",
    )

    spins: NDArray[np.int8]
    labels: Sequence[Hashable]
    magnetization: Observable
    abs_magnetization: Observable
    energy: Observable
    overlap: Observable | None
    times: NDArray[np.int64]
    equilibrated: bool
    aids: tuple[str, ...]
    chains: int
    groups: NDArray[np.int64]
    k: int | None

    @property
    def sweeps(self) -> int:
        """Since the very start."""
        return int(self.times[-1])

    @property
    def traces(self) -> dict[str, NDArray[np.float64]]:
        """As [replica, draw], the layout of ArviZ. The overlap has half as many rows, so it is not here."""
        return {name: getattr(self, name).trace for name in ("magnetization", "abs_magnetization", "energy")}

    def __repr__(self) -> str:
        replicas, n = self.spins.shape
        state = "equilibrated" if self.equilibrated else "not tested for equilibrium"
        return f"<Samples: {replicas:,} replicas of {n:,} spins after {self.sweeps:,} sweeps, {state}>"
