"""Plain Glauber chains for marginals in real lanes, where each chain costs and conditional means are free."""

import numpy as np

from cavitas.ising.chains.conditional import GROUPS, Part, odds_of, sum_probabilities
from cavitas.ising.sampling.system import System
from cavitas.ising.sums.chains import WORDS, Run, starts
from cavitas.lanes.memory import pack, zeros
from cavitas.lanes.random import new_state
from cavitas.lanes.transposing import pack_signs
from cavitas.lanes.vector import LANES, PART_LANES, PARTS
from cavitas.parallel import Task, run_tasks

_CHUNK_WORK = 1e8


class AveragingChains:
    """As `Chains` at one rung, but with 64 chains to a word, and without moments."""

    count, rungs = WORDS * PART_LANES, 1

    def __init__(self, system: System, rng: np.random.Generator) -> None:
        self._model = odds_of(system.couplings, system.uniform), system.component_lists, system.fields[None]
        self._n, self._parts = system.n, []
        for signs, own in starts(PART_LANES, system.n, rng):
            part = Part(zeros((1, system.n, PARTS)), pack(np.arange(LANES) < PART_LANES), new_state(own))
            pack_signs(signs, part.spins[0])
            self._parts.append(part)
        self.sweep_work = WORDS * (100.0 + 30 * system.n + 2 * system.weights.nnz)

    def run(self, sweeps: int, threads: int) -> Run:
        plus = zeros((WORDS, 2, self._n, GROUPS), np.float64)
        size, chunk = sweeps // 2, max(1, int(WORDS * _CHUNK_WORK / self.sweep_work))

        def task(word: int) -> Task:
            for half in range(2):
                for done in range(0, size, chunk):
                    sum_probabilities(
                        *self._model, self._parts[word], min(chunk, size - done), plus[word, half]
                    )
                    yield (half * size + done) / sweeps

        run_tasks("running Glauber chains", list(map(task, range(WORDS))), threads)
        return Run.of_counts(plus, self.count, sweeps)
