"""The search for a maximum cut: long anneals, with selection among the replicas or their fusion."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cavitas.ising.arrays import Indices
from cavitas.ising.cuts.annealing.population import LAYOUT_WORK, Population, sweep_work
from cavitas.ising.cuts.annealing.sweeps import Spins
from cavitas.ising.cuts.annealing.temperatures import Schedule, probed, scales_of
from cavitas.ising.cuts.clock import Clock
from cavitas.ising.cuts.exact import TINY, tiny_optimum
from cavitas.ising.cuts.greedy import descended
from cavitas.ising.cuts.maximum.reduction import reduced, reduction_work
from cavitas.ising.cuts.problem import Problem, Sides
from cavitas.lanes.singles import SINGLE_LANES

_HOT = 0.85  # of the glass scale
_MOST_PROBED = 1_000_000  # entries; beyond, a probe would take a fair part of a short budget
_TRIAL_SHARE, _MOST_TRIAL_SHARE, _TRIAL_SWEEPS = 0.03, 0.25, (100, 3000)
_LARGE_GAIN = 1.5  # in standard deviations of the replicas' costs
_ANNEAL_SHARE = 0.9  # of a round that ends in fusion
_FUSED_SWEEPS, _DEEPEST = 3000, 6
_SHRINKAGE = 0.5  # fewer replicas are fused, until the clusters are at most this share of the vertices
_FUSION_WORK, _CLUSTERING_WORK, _DESCENT_WORK = 50.0, 8.0, 6.0  # for each entry


class _Fusion(NamedTuple):
    sides: Sides
    pays: bool  # whether it is worth more on this graph than selection


def free_schedule(problem: Problem, *, probes: bool = True) -> Schedule:
    scales = scales_of(problem)
    return Schedule(_HOT * scales.glass, probed(problem, scales) if probes else scales)


def search_maximum(problem: Problem, start: Sides, rng: np.random.Generator, clock: Clock) -> Sides:
    """At least as good as `start`, and no single move improves it."""
    deadline = clock.budget - clock.duration(_DESCENT_WORK * problem.entries)
    if clock.affords(LAYOUT_WORK * problem.entries + 4 * sweep_work(problem), deadline):
        start = min(_Rounds(problem, rng, clock).run(deadline), start, key=problem.cost)
    return descended(problem, start)


class _Rounds:
    def __init__(self, problem: Problem, rng: np.random.Generator, clock: Clock, depth: int = 0) -> None:
        self._problem, self._rng, self._clock, self._depth = problem, rng, clock, depth
        self._schedule = free_schedule(problem, probes=problem.entries <= _MOST_PROBED)
        self._population = Population(problem, rng, clock)
        self._fusion_work = 3e6 + _FUSION_WORK * problem.scattered_entries
        clock.charge(1e6)

    def run(self, deadline: float) -> Sides:
        """Selection deepens an anneal but narrows it, so it ends once the best cost has been met again."""
        clock, population, problem = self._clock, self._population, self._problem
        best, least, fuses, is_repeated = np.zeros(problem.n, np.bool_), math.inf, False, False
        trial_work = _TRIAL_SWEEPS[0] * sweep_work(problem) + self._fusion_work
        if clock.affords(trial_work, clock.share(_MOST_TRIAL_SHARE, deadline)):
            sweeps = np.clip(
                _TRIAL_SHARE * (deadline - clock.now()) / population.sweep_seconds, *_TRIAL_SWEEPS
            )
            best, fuses = self.fused_round(sweeps, deadline)
            least = problem.cost(best)
        for number, end in enumerate(population.rounds(deadline)):
            if fuses:
                sides = self.fused_round(math.inf, end).sides
            else:
                sides = population.anneal(self._schedule, end, selects=not (is_repeated or number % 2))
            if (cost := problem.cost(sides)) <= least:
                best, least, is_repeated = sides, cost, cost == least
        return best

    def fused_round(self, sweeps: float, deadline: float) -> _Fusion:
        """Vertices that independent replicas move together become one, and that problem is solved in turn."""
        problem, clock, population = self._problem, self._clock, self._population
        fuses = self._depth < _DEEPEST and clock.affords(1.5 * self._fusion_work, deadline)
        end = clock.share(_ANNEAL_SHARE, deadline - clock.duration(self._fusion_work)) if fuses else deadline
        best = population.anneal(self._schedule, min(end, population.after_sweeps(sweeps)), selects=False)
        for count, clusters in self._clusterings(best, population.lanes) if fuses else ():
            if not clock.affords(self._fusion_work / 2, clock.budget):
                break
            if clusters.max() < _SHRINKAGE * problem.n:
                smaller = problem.contracted(best, clusters)
                clock.charge(6e5 + _CLUSTERING_WORK * problem.entries)
                moved = self._solved(smaller, min(sweeps, _FUSED_SWEEPS), deadline)
                gain, spread = -smaller.cost(moved), population.costs.std()
                pays = gain > (0 if count == SINGLE_LANES else _LARGE_GAIN * spread)
                return _Fusion(best ^ moved[clusters] if gain > 0 else best, pays)
        return _Fusion(best, False)

    def _clusterings(self, best: Sides, lanes: Spins) -> Iterator[tuple[int, Indices]]:
        """By the edges on which the best sides agree with 16 replicas, with 8, and with 4."""
        problem, moves = self._problem, np.where(best, ~lanes, lanes)
        disputes = moves.take(problem.tails) ^ moves.take(problem.heads)
        for count in SINGLE_LANES, SINGLE_LANES // 2, SINGLE_LANES // 4:
            self._clock.charge(2e5 + _CLUSTERING_WORK * problem.scattered_entries)
            yield count, problem.clusters(disputes & ((1 << count) - 1) == 0)

    def _solved(self, problem: Problem, sweeps: float, deadline: float) -> Sides:
        reduction = reduced(problem)
        self._clock.charge(reduction_work(problem))
        if (core := reduction.core).n <= TINY:
            sides = tiny_optimum(core)
        else:
            sides = _Rounds(core, self._rng, self._clock, self._depth + 1).fused_round(sweeps, deadline).sides
        return reduction.restore(sides, self._rng)
