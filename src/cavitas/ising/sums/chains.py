"""Independent Glauber chains, from random and from aligned states, and how long to run them."""

import math
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from cavitas.ising.chains.couplings import couplings_of
from cavitas.ising.chains.ladder import EXCESS, Ladder, Probes
from cavitas.ising.chains.observables import new_scratch
from cavitas.ising.landscapes.sampled import diagnostics
from cavitas.ising.landscapes.sampled.ensemble import Measurements
from cavitas.ising.model import Model
from cavitas.ising.requests import Effort
from cavitas.ising.sums.glauber import Parts, advance
from cavitas.lanes.memory import zeros
from cavitas.lanes.random import new_state
from cavitas.lanes.vector import LANES, PART_LANES, PARTS
from cavitas.parallel import Task, run_tasks

Reals = NDArray[np.float64]

_WORDS = 4
CHAINS = _WORDS * LANES
_FIRST_SWEEPS, _FIRST_TEMPERED_SWEEPS = 16, 32
# Nominal nanoseconds; but so many plain sweeps are always allowed.
_DEFAULT_WORK, _DEFAULT_SWEEPS = 2e11, 1000
_PATIENCE = 1024  # sweeps in one run of plain chains, if they could be tempered instead
_MAX_RUNGS, _MAX_TEMPERED_VERTICES = 96, 4096
_AIM = 0.8  # the fraction of tol that a run is planned to reach


class Run(NamedTuple):
    spins: Reals  # the means [half of the run, group of 64 chains, vertex]
    ladder: Measurements  # of tempered chains, as one node
    scales: Reals


class Verdict(NamedTuple):
    value: Any
    stderr: Any
    doubt: str | None  # why it cannot be trusted


def doubt_about(halves: Reals, floor: float) -> str | None:
    """From time averages [half of the run, replicate, quantity]."""
    if not diagnostics.starts_agree(halves.mean(axis=0), floor):
        return "chains from random and from ordered starts disagree"
    if not diagnostics.vanishes(halves[0] - halves[1], floor):
        return "the chains are still drifting"
    return (
        None if diagnostics.forgets(halves, floor) else "chains stay in different states throughout the run"
    )


def tempering_scales(model: Model) -> Reals | None:
    """About one standard deviation of the log weight apart. None if there would be too many."""
    # A field far stronger than a vertex's edges has fixed its spin long before they matter.
    fields = np.minimum(np.abs(model.fields), 2)
    rungs = 2 + math.ceil(math.sqrt((model.strengths.data**2).sum() / 8 + fields @ fields))
    return np.linspace(0, 1, rungs) if rungs <= _MAX_RUNGS and model.n <= _MAX_TEMPERED_VERTICES else None


def converge(model: Model, ladders: list[Reals], assess: Callable[[Run], Verdict], effort: Effort) -> Verdict:
    """Double runs until one passes, then measure afresh. Slow chains give way to the next ladder."""
    chains, *spare = (_Chains(model, scales, effort.rng) for scales in ladders)
    chains.run(2, effort.threads)  # this compiles, which a time limit does not pay for
    work_left = max(_DEFAULT_WORK, _DEFAULT_SWEEPS * chains.sweep_work / len(ladders[0]))
    deadline = None if effort.seconds is None else time.perf_counter() + effort.seconds
    sweeps, passed = _FIRST_SWEEPS, False
    while True:
        began = time.perf_counter()
        verdict = assess(chains.run(sweeps, effort.threads))
        error, work = float(np.max(verdict.stderr)), sweeps * chains.sweep_work
        if passed and not verdict.doubt and error <= effort.tol:
            return verdict
        passed = not verdict.doubt
        is_slow = sweeps * error**2 * CHAINS > _PATIENCE / 4 if passed else sweeps >= _PATIENCE
        if is_slow and spare:
            chains, sweeps, passed = spare.pop(0), _FIRST_TEMPERED_SWEEPS, False
        else:
            factor = float(np.clip(error / effort.tol / _AIM, 1, 1e9)) ** 2 if passed else 2
            sweeps = 2 * math.ceil(sweeps * factor / 2)

        work_left -= work
        if deadline is not None:
            now = time.perf_counter()
            work_left = (deadline - now) * work / (now - began)
        if sweeps * chains.sweep_work > work_left:
            return verdict._replace(
                doubt=f"within the effort allowed, {verdict.doubt or 'tol is out of reach'}"
            )


class _Chains:
    def __init__(self, model: Model, scales: Reals, rng: np.random.Generator) -> None:
        self._couplings, self._scales = couplings_of(model), scales
        labels = connected_components(model.strengths, connection="strong")[1]
        self._parts = Parts(np.append(0, np.bincount(labels).cumsum()), np.argsort(labels, kind="stable"))
        self._references = np.zeros((len(scales), 1))
        self.sweep_work = _WORDS * len(scales) * (5000.0 + 600 * model.n + 30 * model.strengths.nnz)
        self._ladders = []
        for word in range(_WORDS):
            spins = zeros((len(scales), model.n, PARTS))
            if word < _WORDS // 2:
                spins[:] = rng.integers(2**64, size=spins.shape, dtype=np.uint64)
            elif word % 2:
                np.invert(spins, out=spins)
            lanes, no_coins = scales[:, None].repeat(LANES, axis=1), np.empty(0, np.uint64)
            scratch, log_weights = new_scratch(self._couplings), zeros(lanes.shape, np.float64)
            self._ladders.append(Ladder(spins, lanes, no_coins, new_state(rng), log_weights, scratch))

    def run(self, sweeps: int, threads: int) -> Run:
        rungs, references = len(self._scales), self._references
        plus, sums = (
            np.zeros((_WORDS, 2, len(self._couplings.fields), PARTS)),
            np.zeros((_WORDS, 2, 4, rungs, LANES)),
        )
        probes = Probes(references.repeat(LANES, axis=1), np.empty((0, LANES)))

        def task(word: int) -> Task:
            ladder = self._ladders[word]
            for sweep in range(sweeps):
                half = 2 * sweep // sweeps
                advance(self._couplings, self._parts, ladder, probes, sums[word, half])
                plus[word, half] += np.bitwise_count(ladder.spins[-1])
                yield (sweep + 1) / sweeps

        run_tasks("running Glauber chains", list(map(task, range(_WORDS))), threads)
        plus *= 4 / (sweeps * PART_LANES)
        plus -= 1
        moments = np.moveaxis(sums, 0, 3).reshape(2, 4, rungs, CHAINS, 1) / (sweeps / 2)
        self._references = references + moments[:, EXCESS].mean(axis=(0, 2))
        spins = plus.transpose(1, 0, 3, 2).reshape(2, _WORDS * PARTS, -1)
        return Run(spins, Measurements(moments, np.empty(0), references, sweeps), self._scales)
