"""Runs one method for the entropy, and puts its values in the form that was asked for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from cavitas import checks
from cavitas.errors import NotConverged, TooLarge
from cavitas.hamming.curve import EntropyCurve
from cavitas.hamming.exact.counts import QUICK_WORK, count_codes, counting_work, size_limit
from cavitas.hamming.geometry import Space
from cavitas.hamming.predictions.chain import NaiveChain
from cavitas.hamming.predictions.liquid import bethe_entropy, tree_entropy
from cavitas.hamming.predictions.loops import loop_entropy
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

    def curve(self, sizes: Sequence[int], complete: bool) -> EntropyCurve:
        """At ascending sizes. Unless it must be `complete`, the truth may stop early."""
        if self.method in PREDICTIONS:
            return self._finish(sizes, self._predict(sizes), None, self.method)
        possible = [size for size in sizes if size <= size_limit(self.space)] if len(sizes) == 1 else sizes
        quick = not possible or self.space.distance == 1 or counting_work(self.space, sizes[-1]) <= QUICK_WORK
        if self.method == "sampled" or (self.method == "auto" and not quick):
            return self._sample(sizes, complete)
        values = self._count(sizes) if possible else [mp.ninf]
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

    def _count(self, sizes: Sequence[int]) -> list[Wide]:
        space = self.space
        if space.distance == 1:
            return [_log_falling_factorial(space.points, size) for size in sizes]
        codes = count_codes(space.length, space.distance, max_size=sizes[-1], threads=self.threads)
        return [mp.log(codes[size]) + log_factorial(size) if size < len(codes) else mp.ninf for size in sizes]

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
                "That does not show that more are impossible; more seconds may reach further",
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
        divisors = [max(size, 1) if self.per_sphere else 1 for size in sizes]
        results = [
            narrowed((value if self.labelled else value - log_factorial(size)) / divisor)
            for size, value, divisor in zip(sizes, values, divisors, strict=True)
        ]
        if method == "sampled":
            stderr = stderr / np.array(divisors)
        spheres = np.array(sizes, np.int64 if sizes[-1] < 2**63 else object)
        fits = all(isinstance(value, float) for value in results)
        return EntropyCurve(
            spheres, np.array(results, np.float64 if fits else object), stderr, method, ending
        )


def _log_falling_factorial(total: int, count: int) -> Wide:
    """ln(total! / (total - count)!), without the cancellation of two huge factorials."""
    if count > total:
        return mp.ninf
    if count << 64 < total:
        return count * (mp.log(total) - mp.mpf(count - 1) / total / 2)
    return mp.loggamma(mp.mpf(total) + 1) - mp.loggamma(mp.mpf(total - count) + 1) if count else mp.zero
