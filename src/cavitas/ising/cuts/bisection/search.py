"""The search for a minimum bisection.

Annealing the whole graph suits expanders, and refining a multilevel partition suits meshes. Both are
tried, and the more successful gets most of the time that is left.
"""

import math
from typing import NamedTuple

import numpy as np

from cavitas.ising.arrays import Indices
from cavitas.ising.cuts.annealing.population import LAYOUT_WORK, Population, sweep_work
from cavitas.ising.cuts.annealing.temperatures import Schedule, scales_of
from cavitas.ising.cuts.bisection.refinement import BAND_WORK, COARSENING_WORK, Refiner
from cavitas.ising.cuts.bisection.starts import Metis, metis_work
from cavitas.ising.cuts.clock import Clock
from cavitas.ising.cuts.greedy import balanced
from cavitas.ising.cuts.problem import Problem, Sides

_EPOCH_ENDS = 0.1, 0.3, 1.0  # as shares of the time
_LEADER_SHARE = 0.88  # of a later epoch
_CLOSE, _HOPELESS = 0.01, 0.5  # how far annealing may lag behind, and still lead; and still be tried
_FEWEST_SWEEPS, _FEWEST_MESH_SWEEPS = 4, 100
_HOT = 1.15  # of the glass scale

_MESH_CUT = 0.07  # of the edges: a graph with a smaller bisection is no expander, not even a cubic one
_KEEPING_WORK = 2.0  # for each entry
_METIS_SHARE, _PROBE_SHARE = 0.04, 0.08  # of the time, for one call on an expander; to see if it is one
# The kinds of refinement: a new partition, a cross of two old ones, and a longer anneal of one.
_KINDS = _NEW, _CROSS, _POLISH = 0, 1, 2
_EARLY_WEIGHTS, _LATE_WEIGHTS = (2.0, 1.0, 0.2), (0.4, 1.0, 0.3)
_QUICK_SWEEPS, _THOROUGH_SWEEPS = 300, 5000
_POOL, _NEAR = 8, 0.01  # bisections that are kept; the share of the vertices by which they differ at least


class _Found(NamedTuple):
    cost: float
    sides: Sides


def search_bisection(
    problem: Problem, start: Sides, components: Indices, rng: np.random.Generator, clock: Clock
) -> Sides:
    """At least as good as `start`."""
    return _Search(problem, start, components, rng, clock).run()


class _Search:
    def __init__(
        self, problem: Problem, start: Sides, components: Indices, rng: np.random.Generator, clock: Clock
    ) -> None:
        self._problem, self._rng, self._clock = problem, rng, clock
        self._scales = scales_of(problem)
        self._refiner = Refiner(problem, components, self._scales, rng, clock)
        self._is_mesh = False
        self._pool: list[_Found] = []  # the best first
        self._population: Population | None = None
        self._metis: Metis | None = None
        clock.charge(1e6)
        self._keep(start)
        self._deadline = clock.budget - clock.duration(2 * _KEEPING_WORK * problem.entries)

    @property
    def _metis_work(self) -> float:
        return metis_work(self._problem, self._is_mesh)

    def run(self) -> Sides:
        clock, deadline = self._clock, self._deadline
        if not (self._is_mesh or clock.affords(self._metis_work, clock.share(_METIS_SHARE, deadline))):
            # METIS would be dear on an expander. A short anneal shows whether this is one.
            self._anneal(clock.share(_PROBE_SHARE, deadline))
            if not self._is_mesh:
                self._anneal(deadline)
                return self._pool[0].sides
        refining, annealed, has_led = 0.5, math.inf, False
        for epoch, end in enumerate([clock.share(share, deadline) for share in _EPOCH_ENDS]):
            self._refine(clock.share(refining, end), _LATE_WEIGHTS if epoch > 1 else _EARLY_WEIGHTS)
            refined = self._pool[0].cost
            annealed = min(annealed, self._anneal(end) if refining < 1 else math.inf)
            has_led |= annealed < refined
            lag, size = annealed - refined, abs(refined)
            if has_led and lag <= _CLOSE * size:
                refining = 0.5 if self._is_mesh else 1 - _LEADER_SHARE
            else:
                refining = 1.0 if self._is_mesh and lag > _HOPELESS * size else _LEADER_SHARE
        return self._pool[0].sides

    def _anneal(self, end: float) -> float:
        """Returns the least cost that it reached."""
        problem, scales = self._problem, self._scales
        work = (_FEWEST_MESH_SWEEPS if self._is_mesh else _FEWEST_SWEEPS) * sweep_work(problem)
        if not self._clock.affords(work + LAYOUT_WORK * problem.entries * (self._population is None), end):
            return math.inf
        self._population = population = self._population or Population(problem, self._rng, self._clock)
        schedule = Schedule(_HOT * scales.glass, scales)
        return min(
            self._keep(balanced(problem, population.anneal(schedule, at))) for at in population.rounds(end)
        )

    def _refine(self, end: float, weights: tuple[float, float, float]) -> None:
        """The kinds of step share the time by their weights, but one that sets a record goes free."""
        clock, problem, spent = self._clock, self._problem, [0.0, 0.0, 0.0]
        entries, scattered = problem.entries, problem.scattered_entries
        band_work = BAND_WORK * entries + (0 if self._is_mesh else 2 * LAYOUT_WORK * scattered)
        while (began := clock.now()) < end:
            works = 1.3 * self._metis_work, 1.5 * COARSENING_WORK * scattered, 0.0  # with margins
            kinds = [kind for kind in _KINDS if clock.affords(works[kind] + band_work, self._deadline)]
            if not kinds:
                return
            kind, record = min(kinds, key=spent.__getitem__), self._pool[0].cost
            if self._step(kind, end) >= record:
                spent[kind] += (clock.now() - began) / weights[kind]

    def _step(self, kind: int, end: float) -> float:
        """Each ends with an anneal along the cut. The choice of a parent narrows as time runs out."""
        rng, pool, sweeps = self._rng, self._pool, float(_QUICK_SWEEPS)
        sides = pool[rng.integers(1 + int((len(pool) - 1) * max(0, 1 - self._clock.fraction()) ** 2))].sides
        if kind == _NEW:
            self._metis = self._metis or Metis(self._problem)
            sides = self._metis(rng)
            self._clock.charge(self._metis_work)
        elif kind == _CROSS:
            other = pool[rng.integers(len(pool))].sides
            sides = self._refiner.by_clusters(sides, other, 2 * sweeps, self._end_of_step(end))
        elif kind == _POLISH:
            sweeps *= (_THOROUGH_SWEEPS / sweeps) ** rng.random()
        return self._keep(self._refiner.along_the_cut(sides, sweeps, self._end_of_step(end)))

    def _end_of_step(self, end: float) -> float:
        """A mesh's step may outlast its epoch, since annealing has little use for the time."""
        if self._is_mesh:
            return self._clock.share(0.5, self._deadline)
        return max(end, self._clock.share(0.02, self._deadline))

    def _keep(self, sides: Sides) -> float:
        """A bisection takes the place of near copies that are no better, so that the pool stays varied."""
        n, is_cut = self._problem.n, self._problem.is_cut(sides)
        cost = float((self._problem.weights * is_cut).sum())
        self._is_mesh |= bool(np.count_nonzero(is_cut) < _MESH_CUT * len(is_cut))
        self._clock.charge(1e5 + _KEEPING_WORK * self._problem.entries)
        far, least_near = [], math.inf
        for found in self._pool:
            if _NEAR * n <= np.count_nonzero(sides != found.sides) <= (1 - _NEAR) * n:
                far.append(found)
            else:
                least_near = min(least_near, found.cost)
        if cost <= least_near:
            self._pool = sorted([_Found(cost, sides), *far], key=lambda found: found.cost)[:_POOL]
        return cost
