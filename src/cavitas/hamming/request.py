"""Runs one method for the entropy, and puts its values in the form that was asked for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cavitas import checks
from cavitas.errors import NotConverged, TooLarge
from cavitas.hamming.curve import EntropyCurve
from cavitas.hamming.exact.counts import QUICK_WORK, count_codes, counting_work
from cavitas.hamming.geometry import Space
from cavitas.hamming.mayer import clusters
from cavitas.hamming.predictions.chain import NaiveChain
from cavitas.hamming.predictions.liquid import (
    MaxSizeEstimates,
    bethe_entropy,
    max_size_estimates,
    tree_entropy,
)
from cavitas.hamming.predictions.loops import loop_entropy
from cavitas.hamming.proved.api import quick_bounds
from cavitas.wide import Wide, log_factorial, mp, narrowed

PREDICTIONS = ("tree", "bethe", "chain", "loop")
METHODS = ("auto", "exact", "sampled", *PREDICTIONS)
MAX_SAMPLED_SPHERES = 10_000
_DEFAULT_TOL = 0.007


@dataclass(frozen=True)
class Request:
    """Its options are those of `hamming.entropy`, checked."""

    space: Space
    method: str
    labelled: bool
    per_sphere: bool
    order: int | None
    tol: float | None
    rng: checks.Seed
    threads: int | None
    seconds: float | None

    def __post_init__(self) -> None:
        checks.choice("method", self.method, METHODS)
        checks.generator(self.rng)
        checks.thread_count(self.threads)
        if self.order is not None:
            checks.integer("the order", self.order, 2, 4)
        for name, value in ("tol", self.tol), ("seconds", self.seconds):
            if value is not None:
                checks.positive(name, value)

    @cached_property
    def estimates(self) -> MaxSizeEstimates:
        return max_size_estimates(self.space.length, self.space.distance)

    def curve(self, sizes: Sequence[int], complete: bool) -> EntropyCurve:
        """At ascending sizes. Unless it must be `complete`, the truth may stop early."""
        if self.method in PREDICTIONS:
            return self._finish(sizes, self._predict(sizes), None, self.method)
        if self.method != "sampled":
            try:
                return self._exact(sizes, complete)
            except TooLarge:
                if self.method == "exact":
                    raise
        return self._sample(sizes, complete)

    def _exact(self, sizes: Sequence[int], complete: bool) -> EntropyCurve:
        # Only a size past Gilbert and Varshamov's can be impossible, and need the best bound.
        surely_fit = sizes[-1] * self.space.ball_volume <= self.space.points
        limit = sizes[-1] if surely_fit else quick_bounds(self.space).upper
        if len(sizes) > 1 and limit <= MAX_SAMPLED_SPHERES < sizes[-1]:  # a grid would skip all packings
            sizes = sorted({*sizes, *range(limit + 1)})
        values = self._log_codes([size for size in sizes if size <= limit])
        values += [mp.ninf] * (len(sizes) - len(values))
        kept = len(sizes) if complete else sum(value > mp.ninf for value in values)
        return self._finish(sizes[:kept], values[:kept], np.zeros(kept), "exact")

    def _predict(self, sizes: Sequence[int]) -> Iterable[Wide]:
        if self.method == "chain":
            return NaiveChain(self.space.length, self.space.distance, threads=self.threads).entropies(sizes)
        if self.method == "loop":
            return (loop_entropy(self.space, size, self.order) for size in sizes)
        return (
            {"tree": tree_entropy, "bethe": bethe_entropy}[self.method](self.space, size) for size in sizes
        )

    def _log_codes(self, sizes: Sequence[int]) -> list[Wide]:
        """Exactly. Raises TooLarge if that is unaffordable or, for "auto", not quick."""
        n, d = self.space.length, self.space.distance
        if not sizes or d == 1:
            return [_log_binomial(self.space.points, size) for size in sizes]
        if sizes[-1] == 4 > clusters(n, d).max_order:  # the naive chain is exact this far
            entropies = NaiveChain(n, d, threads=self.threads).entropies(sizes)
            return [value - log_factorial(size) for size, value in zip(sizes, entropies, strict=True)]
        if self.method == "auto" and counting_work(self.space, sizes[-1]) > QUICK_WORK:
            raise TooLarge("an exact count would not be quick")
        codes = count_codes(n, d, max_size=sizes[-1], threads=self.threads)
        return [mp.log(codes[size]) for size in sizes if size < len(codes)]

    def _sample(self, sizes: Sequence[int], complete: bool) -> EntropyCurve:
        if complete and sizes[-1] > MAX_SAMPLED_SPHERES:
            raise TooLarge(
                f"the true entropy is sampled up to {MAX_SAMPLED_SPHERES:,} spheres; "
                f"beyond that, use a prediction: {', '.join(PREDICTIONS)}"
            )
        from cavitas.hamming.sampled.driver import sample_entropy  # loads Numba

        rng, threads = checks.generator(self.rng), checks.thread_count(self.threads)
        target = min(sizes[-1], MAX_SAMPLED_SPHERES)
        curve = sample_entropy(self.space, target, self.tol or _DEFAULT_TOL, rng, threads, self.seconds)
        reached = range(curve.end + 1)
        values = [size * self.space.length * mp.ln2 + excess for size, excess in enumerate(curve.excess)]
        rounding = 4 * np.finfo(float).eps * self.space.length * np.arange(curve.end + 1)
        stderr = np.where(np.arange(curve.end + 1) > 1, np.maximum(curve.stderr, rounding), 0)
        ending = curve.ending or (f"sampling stops at {target:,} spheres" if target < sizes[-1] else None)
        result = self._finish(reached, values, stderr, "sampled", ending)
        if complete and curve.end < target:
            raise NotConverged(
                f"sampling is reliable only up to {curve.end:,} of {target:,} spheres: after that, {ending}. "
                "That does not show that more are impossible",
                result,
            )
        return result

    def _finish(
        self,
        sizes: Sequence[int],
        values: Iterable[Wide],
        stderr: np.ndarray | None,
        method: str,
        ending: str | None = None,
    ) -> EntropyCurve:
        """Exact values count codes, and all others labelled spheres."""
        factorials = bool(self.labelled) - (method != "exact")
        divisors = [max(size, 1) if self.per_sphere else 1 for size in sizes]
        results = [
            narrowed((value + factorials * log_factorial(size) if factorials else value) / divisor)
            for size, value, divisor in zip(sizes, values, divisors, strict=True)
        ]
        if method == "sampled":
            stderr = stderr / np.array(divisors)
        spheres = np.array(sizes, np.int64 if sizes[-1] < 2**63 else object)
        fits = all(isinstance(value, float) for value in results)
        return EntropyCurve(
            spheres, np.array(results, np.float64 if fits else object), stderr, method, ending
        )


def _log_binomial(total: int, count: int) -> Wide:
    """Without the cancellation of two huge factorials."""
    count = min(count, total - count)
    if count << 64 < total:
        falling = count * (mp.log(total) - mp.mpf(count - 1) / total / 2)
    else:
        falling = log_factorial(total) - log_factorial(total - count)
    return falling - log_factorial(count)
