"""The `bethe` and `loop` landscapes: a fixed point at every k, or at enough of them to interpolate."""

import math
from collections import Counter
from collections.abc import Generator
from itertools import chain, pairwise, takewhile
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp, xlogy

from cavitas.errors import NotConverged
from cavitas.ising.adjacency import row_sums
from cavitas.ising.bethe.determinants import Determinants, Invalid
from cavitas.ising.bethe.iteration import Settings
from cavitas.ising.bethe.loops import loop_correction
from cavitas.ising.bethe.network import network_of
from cavitas.ising.bethe.starts import fixed_point_at
from cavitas.ising.landscapes.result import Landscape
from cavitas.ising.magnetization import log_binomial
from cavitas.ising.model import Model
from cavitas.parallel import gather

_ALL_UP_TO = 200  # vertices; beyond, not every k has its own fixed point
_EVEN_STEPS, _END_GROWTH = 16, 4  # the first grid: even, with steps that shrink towards both ends
_TOLERANCE = 2e-3  # of an interpolated value. It is tested before the last halving, so the error is far less.
_FINEST_GAP = 1 / 256  # of n: how closely the edge of a range without values is located
_MOST_NODES = 600
_TASK_SIZE = 20_000  # vertices and messages: the nodes of a smaller graph share a task
_SETTINGS = Settings(tol=1e-11, most_by_default=4_000)
_UNSETTLED = "belief propagation does not converge"
_BETHE, _LOOP = 0, 1


class _Node(NamedTuple):
    values: tuple[float, float]  # Bethe's log Z_k less the entropy; the correction less a binomial's
    slope: float  # of the first in k
    failure: str | None


def predict_landscapes(model: Model, with_loops: bool, threads: int) -> list[Landscape]:
    """Bethe's and, if wanted, the corrected one. Values that cannot be had are NaN."""
    n, curve = model.n, _Curve(model, with_loops, threads)
    k = np.arange(n + 1)
    bethe, correction = curve.everywhere()
    bethe += model.ceiling_at_each_k() + _entropy(n, k)
    landscapes = [Landscape(bethe, None, "bethe", caveat=_UNSETTLED if np.isnan(bethe).any() else None)]
    if not with_loops:
        return landscapes
    loop = bethe + correction + _log_chance(n, k)
    loads = row_sums(model.strengths.indptr, model.strengths.data)
    for count, spin in (1, -1), (n - 1, 1):  # a single spin apart from the rest: no Gaussian is needed
        flips = -loads - 2 * spin * model.fields
        loop[count] = model.ceiling_at_each_k()[count] + model.aligned_log_weight(spin) + logsumexp(flips)
    caveat = curve.failures() if np.isnan(loop).any() else None
    return [*landscapes, Landscape(loop, None, "loop", caveat=caveat)]


def _entropy(n: int, k: Any) -> Any:
    return -(xlogy(k, k / n) + xlogy(n - k, (n - k) / n))


def _log_chance(n: int, k: Any) -> Any:
    """Of its mean, under a binomial law."""
    return log_binomial(n, k) - _entropy(n, k)


class _Curve:
    """Nodes in k, added by halving each interval whose midpoint its neighbours fail to predict."""

    def __init__(self, model: Model, with_loops: bool, threads: int) -> None:
        self._model, self._threads = model, threads
        self._network = network_of(model)
        self._determinants = Determinants(self._network) if with_loops else None
        self._nodes = {
            k: _Node((model.aligned_log_weight(spin), 0.0), np.nan, None)
            for k, spin in ((0, -1), (model.n, 1))
        }
        self._unresolved: list[tuple[int, int]] = []
        self._refine()

    def everywhere(self) -> NDArray[np.float64]:
        """[part, k]"""
        n, known = self._model.n, sorted(self._nodes)
        values = np.full((2, n + 1), np.nan)
        for index, (low, high) in enumerate(pairwise(known)):
            is_mirrored = self._model.symmetric and low >= n // 2
            if high > low + 1 and not is_mirrored and (low, high) not in self._unresolved:
                values[:, low + 1 : high] = self._interpolate(known, index, np.arange(low + 1, high))
        values[:, known] = np.array([self._nodes[k].values for k in known]).T
        if self._model.symmetric:
            values[:, n // 2 + 1 :] = values[:, (n - 1) // 2 :: -1]
        return values

    def failures(self) -> str:
        reasons = Counter(node.failure for node in self._nodes.values() if node.failure)
        return "; or ".join(reason for reason, _ in reasons.most_common()) or "it is too rough to interpolate"

    def _refine(self) -> None:
        n = self._model.n
        self._add(_first_grid(n))
        last = n // 2 if self._model.symmetric else n
        doubtful = [(low, high) for low, high in pairwise(sorted(self._nodes)) if high <= last]
        while doubtful := [interval for interval in doubtful if self._is_worth_halving(*interval)]:
            if len(self._nodes) > _MOST_NODES:
                self._unresolved = doubtful
                return
            known, middles = sorted(self._nodes), [(low + high) // 2 for low, high in doubtful]
            expected = [
                self._interpolate(known, known.index(low), np.array([middle]))[:, 0]
                for (low, _), middle in zip(doubtful, middles, strict=True)
            ]
            self._add(middles)
            doubtful = [
                half
                for (low, high), middle, guess in zip(doubtful, middles, expected, strict=True)
                if self._surprises(low, middle, high, guess)
                for half in ((low, middle), (middle, high))
            ]

    def _missing(self, k: int) -> int:
        return sum(map(math.isnan, self._nodes[k].values))

    def _is_worth_halving(self, low: int, high: int) -> bool:
        return high > low + 1 and min(self._missing(low), self._missing(high)) < 2

    def _surprises(self, low: int, middle: int, high: int, guess: NDArray[np.float64]) -> bool:
        found = np.array(self._nodes[middle].values)
        if (np.abs(found - guess) > _TOLERANCE + 1e-12 * np.abs(found)).any():
            return True
        if len({self._missing(k) for k in (low, middle, high)}) == 1:
            return False
        return high - low > _FINEST_GAP * self._model.n

    def _interpolate(self, known: list[int], index: int, k: NDArray[np.int64]) -> NDArray[np.float64]:
        """Between known[index] and the next node, by a local polynomial; NaN if either has no value."""
        low, high = known[index : index + 2]
        values = np.full((2, len(k)), np.nan)
        for part, reach in (_BETHE, 2), (_LOOP, 3):
            if max(self._missing(low), self._missing(high)) + part >= 2:
                continue
            if part == _LOOP and not self._determinants:
                break
            stencil = self._stencil(known, index, part, reach)
            nodes = [self._nodes[node] for node in stencil]
            slopes = [node.slope for node in nodes] if part == _BETHE else None
            values[part] = _polynomial(stencil, [node.values[part] for node in nodes], slopes, k)
        return values

    def _stencil(self, known: list[int], index: int, part: int, reach: int) -> list[int]:
        def is_usable(k: int) -> bool:
            return 0 < k < self._model.n and self._missing(k) + part < 2

        below, above = known[max(index + 1 - reach, 0) : index][::-1], known[index + 2 : index + 1 + reach]
        return sorted([*takewhile(is_usable, below), *known[index : index + 2], *takewhile(is_usable, above)])

    def _add(self, wanted: list[int]) -> None:
        n, symmetric = self._model.n, self._model.symmetric
        new = sorted({min(k, n - k) if symmetric else k for k in wanted} - self._nodes.keys())
        size = 1 + _TASK_SIZE // (n + len(self._network.reverse))
        tasks = [self._solve_each(new[start : start + size]) for start in range(0, len(new), size)]
        solved = chain.from_iterable(gather("passing messages", tasks, self._threads))
        for k, node in zip(new, solved, strict=True):
            if symmetric:
                self._nodes[n - k] = node._replace(slope=-node.slope)
            self._nodes[k] = node

    def _solve_each(self, counts: list[int]) -> Generator[float, None, list[_Node]]:
        nodes = []
        for k in counts:
            nodes.append((yield from self._solve(k)))
            yield len(nodes) / len(counts)
        return nodes

    def _solve(self, k: int) -> Generator[float, None, _Node]:
        n, correction, failure = self._model.n, 0.0, None
        try:
            beliefs = yield from fixed_point_at(self._network, k, _SETTINGS)
        except NotConverged:
            return _Node((np.nan, np.nan), np.nan, _UNSETTLED)
        if self._determinants:
            try:
                correction = (yield from loop_correction(beliefs, k, self._determinants)) - _log_chance(n, k)
            except Invalid as error:
                correction, failure = np.nan, str(error)
        slope = np.log(k / (n - k)) - 2 * beliefs.field
        return _Node((float(beliefs.log_z - _entropy(n, k)), correction), slope, failure)


def _polynomial(
    points: list[int], values: list[float], slopes: list[float] | None, at: NDArray[np.int64]
) -> NDArray[np.float64]:
    """The one with these values and, if given, slopes; by Newton's divided differences."""
    repeats = 1 if slopes is None else 2
    x, table = ([each for each in row for _ in range(repeats)] for row in (points, values))
    for order in range(1, len(x)):
        for i in range(len(x) - 1, order - 1, -1):
            span = x[i] - x[i - order]
            table[i] = slopes[i // 2] if slopes and not span else (table[i] - table[i - 1]) / span
    return table[0] + np.cumprod(at[:, None] - np.array(x[:-1], float), axis=1) @ table[1:]


def _first_grid(n: int) -> list[int]:
    if n <= _ALL_UP_TO:
        return list(range(n + 1))
    half = [n * step // _EVEN_STEPS for step in range(_EVEN_STEPS // 2 + 1)]
    half += [_END_GROWTH**power for power in range(20) if 2 * _END_GROWTH**power < half[1]]
    return half + [n - k for k in half]
