"""Pools the populations, and finds the size up to which they can be trusted."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d

from cavitas.estimate import standard_error

_MOST_DEAD = 0.1
_LEAST_EFFECTIVE = 0.5  # the effective share of the populations in the mean
_HOPELESS_VARIANCE, _FEW_SPHERES = 3, 100
# Both estimates are unbiased, and part only if rare populations matter: by more than this.
_SHIFT_FLOOR = 0.01
_SHIFT_LIMIT, _SHIFT_ONSET = 4.5, 2.0  # standard errors


@dataclass(frozen=True, eq=False)
class Curve:
    """ln(Z / 2^(n N)) for N = 0 .. end."""

    excess: NDArray[np.float64]
    stderr: NDArray[np.float64]
    ending: str | None  # why it stops short of the size asked for
    reached: int  # the largest size that any population attained
    died_out: bool = False  # whether they tried for more
    together: bool = False  # whether nearly all of them got that far

    @property
    def end(self) -> int:
        return len(self.excess) - 1

    def cut(self, end: int, reason: str | None) -> "Curve":
        return (
            self
            if end >= self.end
            else replace(self, excess=self.excess[: end + 1], stderr=self.stderr[: end + 1], ending=reason)
        )


@np.errstate(divide="ignore")
def _log_products(mean_free: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.pad(np.log(mean_free).cumsum(axis=1), ((0, 0), (1, 0)))


def horizon(mean_free: NDArray[np.float64], factor: float) -> int:
    """A size beyond which a run of `factor` times the work will hardly be trusted.

    Only large packings are given up on: with few spheres, a rare population may go on to a dense code.
    """
    logs = _log_products(mean_free)
    variances = logs[:, np.isfinite(logs).all(axis=0)].var(axis=0)
    hopeless = np.flatnonzero(variances > _HOPELESS_VARIANCE * factor)
    return max(_FEW_SPHERES, int(hopeless[0]) if hopeless.size else 3 * logs.shape[1] // 2)


def noise_by_size(mean_free: NDArray[np.float64]) -> NDArray[np.float64]:
    """How much the populations differ in their free volume after each sphere is added, while most live."""
    usable = mean_free[:, 1 : max(2, int(((mean_free > 0).mean(axis=0) > 0.5).sum()))]
    spread = np.append(usable.std(axis=0) / (usable.mean(axis=0) + 1e-300), [0] * (not usable.size))
    return maximum_filter1d(spread, 1 + len(spread) // 16 * 2)


def pool(mean_free: NDArray[np.float64]) -> Curve:
    """From what `simulate` returns. The populations in odd rows made twice as many moves."""
    logs = _log_products(mean_free)
    alive = np.isfinite(logs)
    reached = int(alive.any(axis=0).sum()) - 1
    largest = logs[:, : reached + 1].max(axis=0)
    ratios = np.exp(logs[:, : reached + 1] - largest)
    mean = ratios.mean(axis=0)
    ratios /= mean
    thinned, died_out = "the populations thin out", reached + 1 < logs.shape[1]
    together = bool(alive[:, reached].mean() >= 1 - _MOST_DEAD)
    curve = Curve(
        largest + np.log(mean),
        standard_error(ratios),
        thinned if died_out else None,
        reached,
        died_out,
        together,
    )

    def before_first(failed: NDArray[np.bool_]) -> int:
        return int(np.append(failed, True).argmax()) - 1

    curve = curve.cut(before_first(alive.mean(axis=0) < 1 - _MOST_DEAD), thinned)
    curve = curve.cut(
        before_first((ratios**2).mean(axis=0) > 1 / _LEAST_EFFECTIVE), "one population dominates"
    )
    doubled = (ratios[1::2] - ratios[0::2])[:, : curve.end + 1]
    shift = np.abs(doubled.mean(axis=0)) / np.hypot(standard_error(doubled), _SHIFT_FLOOR)
    if (last := before_first(shift > _SHIFT_LIMIT)) < curve.end:
        curve = curve.cut(
            int(np.flatnonzero(shift[: last + 1] < _SHIFT_ONSET)[-1]), "doubling the moves shifts the result"
        )
    return curve
