"""The results of `hamming.entropy_curve` and `hamming.compare_entropies`."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from cavitas import checks
from cavitas.display import Displayed
from cavitas.errors import InputError
from cavitas.estimate import Estimate
from cavitas.hamming.predictions.liquid import MaxSizeEstimates
from cavitas.hamming.proved.api import Bounds
from cavitas.wide import Number


@dataclass(frozen=True, eq=False, repr=False)
class EntropyCurve(Displayed):
    """The entropy against the number of spheres. `curve.at(N)` is one Estimate.

    Attributes:
        spheres: The sizes, as integers: every N from 0, or an even grid if there would be over 10,000.
        value: The entropy at each; -inf where no packing exists. An array of `mpmath.mpf` beyond float range.
        stderr: Its standard error: 0 if exact, None for a prediction. Errors are correlated along N.
        method: The method used.
        ending: Why a sampled curve stops where it does. That never means that no more spheres fit.
    """

    _displayed = "method", "ending", "spheres", "value", "stderr"

    spheres: NDArray[Any]
    value: NDArray[Any]
    stderr: NDArray[Any] | None
    method: str
    ending: str | None = None

    def at(self, spheres: int) -> Estimate[float]:
        index = bisect_left(self.spheres, checks.integer("the number of spheres", spheres, 0))
        if index == len(self.spheres) or self.spheres[index] != spheres:
            raise InputError(f"this curve has no value for {spheres} spheres")
        stderr = None if self.stderr is None else self.stderr.item(index)
        return Estimate(self.value.item(index), stderr, self.method)

    def __repr__(self) -> str:
        return f"<EntropyCurve at {len(self.spheres):,} sizes, {self.method}>"


@dataclass(frozen=True, eq=False)
class Comparison(Displayed):
    """The truth beside the predictions.

    Attributes:
        curves: By method, the truth first. The predictions share their sizes, which include the truth's.
        omitted: Why the "truth", or a prediction, is missing.
        estimates: The landmarks on the way to the largest packing.
        loop_order: The largest cluster in the curve "loop".
        loop_range: The size up to which that curve can be expected to improve on "bethe".
        bounds: On the largest packing. Past `bounds.upper` the true entropy is -inf.
    """

    curves: dict[str, EntropyCurve]
    omitted: dict[str, str]
    estimates: MaxSizeEstimates
    loop_order: int
    loop_range: Number
    bounds: Bounds

    @property
    def truth(self) -> EntropyCurve | None:
        return self.curves.get("exact") or self.curves.get("sampled")
