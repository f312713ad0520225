"""Pools the populations, and finds the size up to which they can be trusted."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d

from cavitas.estimate import standard_error

_MOST_DEAD = 0.1
_LEAST_EFFECTIVE = 0.5  # the effective share of the populations in the mean
_SHIFT_LIMIT, _SHIFT_ONSET = 4.5, 2.0  # standard errors


@dataclass(frozen=True, eq=False)
class Curve:
    """ln(Z / 2^(n N)) for N = 0 .. end."""

    excess: NDArray[np.float64]
    stderr: NDArray[np.float64]
    ending: str | None  # why it stops short of the size asked for
    reached: int  # the largest size that any population attained

    @property
    def end(self) -> int:
        return len(self.excess) - 1

    def cut(self, end: int, reason: str | None) -> "Curve":
        return (
            self
            if end >= self.end
            else replace(self, excess=self.excess[: end + 1], stderr=self.stderr[: end + 1], ending=reason)
        )


def noise_by_size(mean_free: NDArray[np.float64]) -> NDArray[np.float64]:
    """How much the populations differ in their free volume after each sphere is added, while most live."""
    usable = mean_free[:, 1 : max(2, int(((mean_free > 0).mean(axis=0) > 0.5).sum()))]
    spread = np.append(usable.std(axis=0) / (usable.mean(axis=0) + 1e-300), [0] * (not usable.size))
    return maximum_filter1d(spread, 1 + len(spread) // 16 * 2)


def pool(mean_free: NDArray[np.float64]) -> Curve:
    """From what `simulate` returns. The populations in odd rows made twice as many moves."""
    with np.errstate(divide="ignore"):
        logs = np.pad(np.log(mean_free).cumsum(axis=1), ((0, 0), (1, 0)))
    alive = np.isfinite(logs)
    reached = int(alive.any(axis=0).sum()) - 1
    largest = logs[:, : reached + 1].max(axis=0)
    ratios = np.exp(logs[:, : reached + 1] - largest)
    mean = ratios.mean(axis=0)
    ratios /= mean
    thinned = "the populations thin out"
    curve = Curve(
        largest + np.log(mean),
        standard_error(ratios),
        thinned if reached + 1 < logs.shape[1] else None,
        reached,
    )

    def before_first(failed: NDArray[np.bool_]) -> int:
        return int(np.append(failed, True).argmax()) - 1

    curve = curve.cut(before_first(alive.mean(axis=0) < 1 - _MOST_DEAD), thinned)
    curve = curve.cut(
        before_first((ratios**2).mean(axis=0) > 1 / _LEAST_EFFECTIVE), "one population dominates"
    )
    doubled = (ratios[1::2] - ratios[0::2])[:, : curve.end + 1]
    shift = np.abs(doubled.mean(axis=0)) / (standard_error(doubled) + 1e-9)
    if (last := before_first(shift > _SHIFT_LIMIT)) < curve.end:
        curve = curve.cut(
            int(np.flatnonzero(shift[: last + 1] < _SHIFT_ONSET)[-1]), "doubling the moves shifts the result"
        )
    return curve
