"""The result of `ising.landscape`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cavitas import checks
from cavitas.display import Displayed
from cavitas.errors import NotConverged
from cavitas.estimate import Estimate, standard_error
from cavitas.ising.magnetization import eta_of


@dataclass(frozen=True, eq=False)
class Sampling(Displayed):
    """What the sampler chose.

    Attributes:
        k: The numbers of plus spins at which chains ran. The others are mirrored or interpolated.
        temperatures: How many each chain used: 1, unless it had to be tempered.
        burn_in: The sweeps of each chain that were discarded.
        sweeps: The sweeps of each chain that were measured.
    """

    k: NDArray[np.int64]
    temperatures: int
    burn_in: int
    sweeps: int


@dataclass(frozen=True, eq=False, repr=False)
class Landscape(Displayed):
    """log Z_k for k = 0 .. n plus spins.

    Errors are strongly correlated along k. Use `difference`, `rate` and `log_partition`, or evaluate
    your own quantity on each row of `replicates`, rather than adding `stderr` in quadrature.

    Attributes:
        log_z: The natural logarithm of the total weight of the states with k plus spins.
        stderr: Its standard error; 0 where it is exact, and None for a prediction.
        method: "exact" or "sampled"; or the prediction "bethe" or "loop".
        replicates: Independent estimates of `log_z`, one in each row, whose mean it is; None unless sampled.
        sampling: What the sampler chose; None unless sampled.
        caveat: Why a prediction is NaN at some k; None if it is `valid` at all of them.
    """

    _displayed = "method", "caveat", "k", "eta", "log_z", "stderr"

    log_z: NDArray[np.float64]
    stderr: NDArray[np.float64] | None
    method: str
    replicates: NDArray[np.float64] | None = None
    sampling: Sampling | None = None
    caveat: str | None = None

    @property
    def n(self) -> int:
        return len(self.log_z) - 1

    @property
    def k(self) -> NDArray[np.int64]:
        return np.arange(self.n + 1)

    @property
    def eta(self) -> NDArray[np.float64]:
        """The magnetization 2k/n - 1."""
        return eta_of(self.n, self.k)

    @property
    def valid(self) -> NDArray[np.bool_]:
        """Whether there is a value at each k. Only a prediction can lack one."""
        return ~np.isnan(self.log_z)

    def describe_gaps(self) -> str:
        missing = np.flatnonzero(~self.valid)
        if not len(missing):
            return "a value at every k"
        return f"no value at {len(missing):,} k from {missing[0]:,} to {missing[-1]:,}: {self.caveat}"

    def difference(self, k1: int, k2: int) -> Estimate[float]:
        """log_z[k1] - log_z[k2]."""
        k1, k2 = checks.integer("k1", k1, 0, self.n), checks.integer("k2", k2, 0, self.n)
        return self._estimate(self.log_z[k1] - self.log_z[k2], lambda rows: rows[:, k1] - rows[:, k2])

    def log_partition(self, field: float = 0.0) -> Estimate[float]:
        """log Z over all k, with a uniform `field` added to any that the landscape was computed in."""
        log_total, law = self._law(checks.finite("field", field, 1e100))
        return self._estimate(log_total, lambda rows: np.einsum("rk,k", rows, law))

    def rate(self) -> Estimate[NDArray[np.float64]]:
        """The rate function -log P(k) / n of the number of plus spins, for every k."""
        log_total, law = self._law(0.0)
        return self._estimate(
            (log_total - self.log_z) / self.n,
            lambda rows: (np.einsum("rk,k", rows, law)[:, None] - rows) / self.n,
        )

    def _law(self, field: float) -> tuple[float, NDArray[np.float64]]:
        """log Z, and the probability of each k."""
        tilted = self.log_z + field * (2 * self.k - self.n)
        weights = np.exp(tilted - tilted.max())
        return tilted.max() + np.log(weights.sum()), weights / weights.sum()

    def _estimate(self, value: Any, linearized: Callable[[NDArray[np.float64]], Any]) -> Estimate[Any]:
        if np.isnan(value).any():
            raise NotConverged(f"the {self.method} landscape has {self.describe_gaps()}", self)
        plain: Any = np.asarray if np.ndim(value) else float
        if self.stderr is None:
            return Estimate(plain(value), None, self.method)
        rows = self.replicates
        stderr = np.zeros_like(value) if rows is None else standard_error(linearized(rows))
        return Estimate(plain(value), plain(stderr), self.method)

    def __repr__(self) -> str:
        if self.stderr is None:
            return f"<Landscape of {self.n:,} vertices, {self.method} prediction, {self.describe_gaps()}>"
        error = f", stderr at most {self.stderr.max():.2g}" if self.stderr.any() else ""
        return f"<Landscape of {self.n:,} vertices, {self.method}{error}>"
