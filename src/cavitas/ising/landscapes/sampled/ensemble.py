"""Independent chains at a set of nodes, packed into words, and what they measure.

Half of the replicas of each node start from a random state, and half from a greedily ordered one.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.budget import Budget
from cavitas.ising.chains.couplings import Couplings
from cavitas.ising.chains.heat_bath import uphill_coins
from cavitas.ising.chains.ladder import MOMENTS, SWEEPS_PER_ROUND, Ladder, Probes, advance
from cavitas.ising.chains.observables import new_scratch
from cavitas.ising.chains.starts import greedy_order, raise_in_order
from cavitas.ising.requests import Effort
from cavitas.lanes.memory import zeros
from cavitas.lanes.random import new_state
from cavitas.lanes.vector import LANES, PARTS
from cavitas.parallel import Task, independent_generators, run_tasks

_STEP_WORK = 1e8  # in nominal nanoseconds, as all work here


def sweep_work(couplings: Couplings) -> float:
    """Of one sweep of one word, with its share of the measurements."""
    degrees = np.diff(couplings.offsets).astype(np.float64)
    return 1000 + float(
        np.where(degrees <= couplings.counted_degree, 35 + 5 * degrees, 400 + 35 * degrees).sum()
    )


@dataclass(frozen=True, eq=False)
class Measurements:
    """Time averages over each half of a run. The first half of the replicas started at random."""

    moments: NDArray[np.float64]  # [half, moment, rung, replica, node]
    rates: NDArray[np.float64]  # [half, direction, replica, node]
    references: NDArray[np.float64]  # [rung, node], which the moments were taken against
    rounds: int


class Ensemble:
    """`words` ladders of 512 lanes, in which lane after lane takes node after node.

    `scales` has shape (rungs,), or (words, rungs, LANES) to give each lane its own.
    """

    def __init__(
        self,
        couplings: Couplings,
        nodes: NDArray[np.int64],
        words: int,
        scales: NDArray[np.float64],
        rng: np.random.Generator,
    ) -> None:
        self.couplings = couplings
        self.nodes = nodes
        self.words = words
        self.rungs = len(scales) if scales.ndim == 1 else scales.shape[1]
        self.round_work = words * self.rungs * SWEEPS_PER_ROUND * sweep_work(couplings)
        self.age = 0  # rounds since the start
        self._node_of_lane = np.tile(np.arange(words // 2 * LANES) % len(nodes), 2).reshape(words, LANES)
        self._rngs = independent_generators(rng, words)
        self._ladders: dict[int, Ladder] = {}
        self.set_scales(scales)
        self.reset(np.zeros((self.rungs, len(nodes))))

    def set_scales(self, scales: NDArray[np.float64]) -> None:
        per_word = scales if scales.ndim > 1 else scales[None, :, None].repeat(LANES, axis=2)
        heats = [(lanes, uphill_coins(self.couplings, lanes)) for lanes in per_word]
        self._heats = heats * (self.words // len(heats))

    def reset(self, references: NDArray[np.float64], shifts: NDArray[np.float64] | None = None) -> None:
        """Discard all measurements. New ones use references[rung, node] and shifts[direction, node]."""
        self._references = references
        shifts = np.empty((0, len(self.nodes))) if shifts is None else shifts
        self._probes = [
            Probes(references.take(lanes, 1), shifts.take(lanes, 1)) for lanes in self._node_of_lane
        ]
        self._moments = zeros((self.words, 2, MOMENTS, self.rungs, LANES), np.float64)
        self._rates = zeros((self.words, 2, 2, LANES), np.float64)
        self._measured = 0

    def tasks(self, rounds: int, on_gpu: bool = False) -> list[Task]:
        """Together they run an even number of rounds, adding to the measurements."""
        self.age += rounds
        self._measured += rounds
        if not on_gpu:
            return [self._run(word, rounds // 2) for word in range(self.words)]
        from cavitas.ising.cuda.rounds import run_rounds

        ladders, sums = list(map(self._ladder, range(self.words))), (self._moments, self._rates)
        return [run_rounds(self.couplings, ladders, self._probes, rounds // 2, *sums, self._rngs[0])]

    def measurements(self) -> Measurements:
        moments, rates = (
            self._by_chain(sums) / (self._measured / 2) for sums in (self._moments, self._rates)
        )
        return Measurements(moments, rates, self._references, self._measured)

    def _by_chain(self, sums: NDArray[np.float64]) -> NDArray[np.float64]:
        """From [word, ..., lane] to [..., replica, node], dropping the lanes left over."""
        inner, count = sums.shape[1:-1], len(self.nodes)
        by_start = np.moveaxis(sums, 0, -2).reshape(*inner, 2, -1)
        return by_start[..., : by_start.shape[-1] // count * count].reshape(*inner, -1, count)

    def _start(self, word: int) -> Ladder:
        rng, n = self._rngs[word], len(self.couplings.fields)
        order = (
            rng.permutation(n) if word < self.words // 2 else greedy_order(self.couplings, rng, word % 2 == 1)
        )
        spins = zeros((self.rungs, n, PARTS))
        spins[:] = raise_in_order(order, self.nodes[self._node_of_lane[word]])
        log_weights = zeros((self.rungs, LANES), np.float64)
        return Ladder(spins, *self._heats[word], new_state(rng), log_weights, new_scratch(self.couplings))

    def _ladder(self, word: int) -> Ladder:
        if word not in self._ladders:
            self._ladders[word] = self._start(word)
        scales, coins = self._heats[word]
        return self._ladders[word]._replace(scales=scales, coins=coins)

    def _run(self, word: int, half_rounds: int) -> Task:
        ladder = self._ladder(word)
        step = max(1, int(_STEP_WORK * self.words / self.round_work))
        for half in (0, 1):
            sums = self._moments[word, half], self._rates[word, half]
            for done in range(0, half_rounds, step):
                advance(self.couplings, ladder, self._probes[word], min(step, half_rounds - done), *sums)
                yield (half + min((done + step) / half_rounds, 1)) / 2


def run_ensembles(
    activity: str, ensembles: Sequence[Ensemble], rounds: int, effort: Effort, budget: Budget
) -> None:
    """Tempered chains stay on the CPU."""
    began = time.perf_counter()
    on_gpu = effort.device == "cuda" and all(ensemble.rungs == 1 for ensemble in ensembles)
    tasks = [task for ensemble in ensembles for task in ensemble.tasks(rounds, on_gpu)]
    run_tasks(activity, tasks, 1 if on_gpu else effort.threads)
    budget.spend(rounds * sum(ensemble.round_work for ensemble in ensembles), began)
