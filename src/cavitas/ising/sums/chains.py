"""Independent Glauber chains, from random and from aligned states, and how long to run them."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from cavitas.ising.arrays import Floats
from cavitas.ising.budget import Budget, deadline_in
from cavitas.ising.chains.dynamics import Glauber
from cavitas.ising.chains.ladder import EXCESS, MOMENTS
from cavitas.ising.requests import Effort
from cavitas.ising.sampling.groups import Aid, WordGroup, heat_of
from cavitas.ising.sampling.starts import fill_uniform
from cavitas.ising.sampling.system import System
from cavitas.lanes.vector import LANES, PART_LANES, PARTS
from cavitas.parallel import Task, independent_generators, run_tasks

_SWEEPS, _NO_RECORDS = Glauber(floor=0, sequential=True), np.empty((0, 0, 0))
_WORDS = 4
CHAINS = _WORDS * LANES
_BURN_IN, _FIRST_SWEEPS, _FIRST_TEMPERED_SWEEPS = 8, 16, 32
# Nominal nanoseconds; but so many plain sweeps are always allowed.
_DEFAULT_WORK, _DEFAULT_SWEEPS = 2e11, 1000
_PATIENCE = 1024  # sweeps in one run of plain chains, if they could be tempered instead
_AIM = 0.8  # the fraction of tol that a run is planned to reach
_TRUSTED_GROWTH = 3  # from the first run that passes, whose errors may still hold the spread of the starts


class Run(NamedTuple):
    spins: Floats  # the means [half of the run, group of 64 chains, vertex]
    moments: Floats  # the means [half of the run, moment, rung, chain, 1]
    references: Floats  # [rung, 1], which the moments were taken against
    scales: Floats
    sweeps: int


class Verdict(NamedTuple):
    value: Any
    stderr: Any
    doubt: str | None  # why it cannot be trusted


def converge(
    system: System, ladders: list[Floats], assess: Callable[[Run], Verdict], effort: Effort
) -> Verdict:
    """Double runs until one passes, then measure afresh. Slow chains give way to the next ladder."""
    chains, spare = _Chains(system, ladders[0], effort.rng), ladders[1:]
    # This compiles, which a time limit does not pay for.
    chains.run(_BURN_IN if len(ladders[0]) == 1 else 2, effort.threads)
    default_work = max(_DEFAULT_WORK, _DEFAULT_SWEEPS * chains.sweep_work / len(ladders[0]))
    budget = Budget(default_work, deadline_in(effort.seconds))
    sweeps, passed = _FIRST_SWEEPS, False
    while True:
        verdict = assess(chains.run(sweeps, effort.threads))
        error, work = float(np.max(verdict.stderr)), sweeps * chains.sweep_work
        if passed and not verdict.doubt and error <= effort.tol:
            return verdict
        was_settled, passed = passed, not verdict.doubt
        is_slow = sweeps * error**2 * CHAINS > _PATIENCE / 4 if passed else sweeps >= _PATIENCE
        if is_slow and spare:
            chains, sweeps, passed = _Chains(system, spare.pop(0), effort.rng), _FIRST_TEMPERED_SWEEPS, False
        else:
            factor = float(np.clip(error / effort.tol / _AIM, 1, 1e9)) ** 2 if passed else 2
            if factor > _TRUSTED_GROWTH and not was_settled:
                factor = 1
            sweeps = 2 * math.ceil(sweeps * factor / 2)

        budget.spend(work)
        if not budget.affords(sweeps * chains.sweep_work):
            return verdict._replace(
                doubt=f"within the effort allowed, {verdict.doubt or 'tol is out of reach'}"
            )


class _Chains:
    """Sequential sweeps, each followed by offers of component flips and of exchanges between rungs."""

    def __init__(self, system: System, scales: Floats, rng: np.random.Generator) -> None:
        self._scales, self._n = scales, system.n
        self._references = np.zeros((len(scales), 1))
        heat, signs = heat_of(system, _SWEEPS, scales), np.empty((LANES, system.n), np.int8)
        self._words = []
        for word, own in enumerate(independent_generators(rng, _WORDS)):
            if word < _WORDS // 2:
                fill_uniform(signs, 0, system.n, own)
            else:
                signs[:] = 1 if word % 2 else -1
            self._words.append(WordGroup(system, _SWEEPS, signs, own, heat))
        self.sweep_work = _WORDS * (self._words[0].plan()[0] + len(scales) * (20_000 + 150 * system.n))

    def run(self, sweeps: int, threads: int) -> Run:
        rungs, references = len(self._scales), self._references
        plus, sums = np.zeros((_WORDS, 2, self._n, PARTS)), np.zeros((_WORDS, 2, MOMENTS, rungs, LANES))

        def task(word: int) -> Task:
            group = self._words[word]
            group.probes.references[:] = references
            for sweep in range(sweeps):
                half = 2 * sweep // sweeps
                group.moments = sums[word, half]
                group.advance(1, self._n, _NO_RECORDS)
                for _ in group.aid(Aid.COMPONENT_FLIPS):
                    yield sweep / sweeps
                plus[word, half] += np.bitwise_count(group.spins)

        run_tasks("running Glauber chains", list(map(task, range(_WORDS))), threads)
        plus *= 4 / (sweeps * PART_LANES)
        plus -= 1
        moments = np.moveaxis(sums, 0, 3).reshape(2, MOMENTS, rungs, CHAINS, 1) / (sweeps / 2)
        self._references = references + moments[:, EXCESS].mean(axis=(0, 2))
        spins = plus.transpose(1, 0, 3, 2).reshape(2, _WORDS * PARTS, -1)
        return Run(spins, moments, references, self._scales, sweeps)
