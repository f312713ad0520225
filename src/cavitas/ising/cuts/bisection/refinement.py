"""Two ways to improve a bisection without annealing the whole graph."""

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.arrays import Indices
from cavitas.ising.cuts.annealing.population import Population, sweep_work
from cavitas.ising.cuts.annealing.temperatures import Scales, Schedule, scales_of
from cavitas.ising.cuts.bisection.clustering import Coarsening, coarsened, merged
from cavitas.ising.cuts.clock import Clock
from cavitas.ising.cuts.greedy import balanced
from cavitas.ising.cuts.problem import Problem, Sides, renumbered

BAND_WORK, COARSENING_WORK = 6.0, 50.0  # for each entry

_BAND_RADIUS, _NARROWEST_BAND = 3, 500  # in edges; in vertices
# The ranges of the first temperature, over the order scale.
_BAND_HEAT, _COARSE_HEAT = (0.4, 0.8), (0.35, 1.0)
_BAND_COLD = 0.3  # the same for the weak scale: a surface freezes before a glass would
_MOST_RADIUS = 200
_WIDE_BAND = 4.0  # times the root of the largest cluster: its vertices for each cut edge
_KINDS = 4  # of vertex, by its sides in two bisections
_SMALLEST_CLUSTER, _FEWEST_CLUSTERS = 4, 100


class Refiner:
    def __init__(
        self, problem: Problem, components: Indices, scales: Scales, rng: np.random.Generator, clock: Clock
    ) -> None:
        self._problem, self._components, self._rng, self._clock = problem, components, rng, clock
        self._scales = scales._replace(weak=max(scales.weak, _BAND_COLD * scales.order))

    def along_the_cut(self, sides: Sides, sweeps: float, deadline: float) -> Sides:
        """Anneal a band around the cut, and balance it. The rest of each component moves as one vertex."""
        problem, n = self._problem, self._problem.n
        inside = self._band(
            problem.is_cut(sides), _BAND_RADIUS, 3 * abs(2 * int(np.count_nonzero(sides)) - n)
        )
        clusters = renumbered(np.where(inside, n + np.arange(n), self._components))
        band = problem.contracted(sides, clusters)
        self._clock.charge(8e5 + BAND_WORK * (problem.entries + 3 * band.scattered_entries))
        # A narrow band of a large graph is annealed for as long as it took to make.
        sweeps = max(sweeps, BAND_WORK * problem.entries / sweep_work(band))
        schedule = Schedule(self._rng.uniform(*_BAND_HEAT) * self._scales.order, self._scales)
        moved = self._annealed(band, np.zeros(band.n, np.bool_), schedule, 1.0, sweeps, deadline)
        return balanced(problem, sides ^ moved[clusters])

    def by_clusters(self, sides: Sides, other: Sides, sweeps: float, deadline: float) -> Sides:
        """Anneal clusters of a random size that neither bisection divides. The balance is then rough."""
        problem, n, rng = self._problem, self._problem.n, self._rng
        largest = _SMALLEST_CLUSTER * max(1, n / _FEWEST_CLUSTERS / _SMALLEST_CLUSTER) ** rng.random()
        is_cut = problem.is_cut(sides) | problem.is_cut(other)
        inside = self._band(is_cut, _BAND_RADIUS, int(_WIDE_BAND * largest**0.5 * np.count_nonzero(is_cut)))
        kinds = sides + 2 * other.astype(np.int8)
        clusters = renumbered(np.where(inside, _KINDS * n + np.arange(n), _KINDS * self._components + kinds))
        band = merged(Coarsening(problem, np.arange(n, dtype=np.int32), kinds), clusters)
        coarse, clusters, kinds = coarsened(band, largest, rng)
        self._clock.charge(
            2e6 + 2 * BAND_WORK * problem.entries + COARSENING_WORK * band.problem.scattered_entries
        )
        if not len(coarse.weights):
            return sides
        scales, grain = scales_of(coarse, _KINDS), max(1.0, band.problem.n / coarse.n)
        schedule = Schedule(rng.uniform(*_COARSE_HEAT) * scales.order, scales)
        return self._annealed(coarse, kinds & 1 == 1, schedule, grain, sweeps, deadline)[clusters]

    def _annealed(
        self, problem: Problem, start: Sides, schedule: Schedule, grain: float, sweeps: float, deadline: float
    ) -> Sides:
        population = Population(problem, self._rng, self._clock, grain)
        return population.anneal(schedule, min(deadline, population.after_sweeps(sweeps)), start=start)

    def _band(self, is_cut: NDArray[np.bool_], least_radius: int, least_size: int) -> NDArray[np.bool_]:
        """The vertices near some edges."""
        problem, band = self._problem, np.zeros(self._problem.n, np.bool_)
        band[problem.tails[is_cut]] = band[problem.heads[is_cut]] = True
        frontier, radius, missing = np.flatnonzero(band), 0, _NARROWEST_BAND + least_size
        while (missing := missing - len(frontier)) > 0 or radius < least_radius:
            if not len(frontier) or radius == _MOST_RADIUS:
                break
            reached = problem.adjacency[frontier].indices
            frontier = np.unique(reached[~band[reached]])
            band[frontier], radius = True, radius + 1
        self._clock.charge(6e4 * radius)
        return band
