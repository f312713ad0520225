"""Marginals from independent chains: half start at random, and half with all spins alike."""

import math
import time
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from cavitas.errors import TooLarge
from cavitas.estimate import standard_error
from cavitas.ising.chains.couplings import couplings_of
from cavitas.ising.chains.ladder import Ladder
from cavitas.ising.chains.observables import new_scratch
from cavitas.ising.landscapes.sampled import diagnostics
from cavitas.ising.model import Model
from cavitas.ising.requests import Effort
from cavitas.ising.sums.glauber import Parts, advance
from cavitas.lanes.memory import zeros
from cavitas.lanes.random import new_state
from cavitas.lanes.vector import LANES, PART_LANES, PARTS
from cavitas.parallel import Task, run_tasks

Reals = NDArray[np.float64]

MAX_VERTICES = 1_000_000
_WORDS = 4  # each of their parts is a replicate of 64 chains
_FIRST_SWEEPS = 16
_DEFAULT_WORK, _DEFAULT_SWEEPS = (
    2e11,
    1000,
)  # nominal nanoseconds; but so many plain sweeps are always allowed
_PATIENCE = 1024  # sweeps in one run of plain chains, if they could be tempered instead
_MAX_RUNGS, _MAX_TEMPERED_VERTICES = 96, 4096
_DECISIVE_LOG_ODDS = 40.0  # past these, a mean spin is 1 to the last digit
_AIM = 0.8  # the fraction of tol that a run is planned to reach


def sample_marginals(model: Model, effort: Effort) -> tuple[Reals, Reals, str | None]:
    """The magnetizations, their standard errors, and why they cannot be trusted, if so."""
    if model.n > MAX_VERTICES:
        raise TooLarge(f"marginals are sampled for up to {MAX_VERTICES:,} vertices, not {model.n:,}")
    # A spin that its field has fixed would block the flip of its component, so it becomes a field itself.
    is_fixed = 2 * np.abs(model.fields) > abs(model.strengths).sum(axis=1) + _DECISIVE_LOG_ODDS
    value, stderr, doubt = np.sign(model.fields) * is_fixed, np.zeros(model.n), None
    if len(free := np.flatnonzero(~is_fixed)):
        conditioned = replace(model, fields=model.fields + model.strengths @ value / 2).restricted(free)
        value[free], stderr[free], doubt = _sample(conditioned, effort)
    return value, stderr, doubt


def _sample(model: Model, effort: Effort) -> tuple[Reals, Reals, str | None]:
    scales = _tempering_scales(model)
    chains = _Chains(model, np.ones(1), effort.rng)
    chains.run(2, effort.threads)  # this compiles, which a time limit does not pay for
    work_left = max(_DEFAULT_WORK, _DEFAULT_SWEEPS * chains.sweep_work)
    deadline = None if effort.seconds is None else time.perf_counter() + effort.seconds
    sweeps, passed = _FIRST_SWEEPS, False
    while True:
        began = time.perf_counter()
        value, stderr, doubt = _assess(chains.run(sweeps, effort.threads), sweeps)
        # The first run to pass is only the burn-in of the next, whose length it fixes.
        if passed and not doubt and stderr.max() <= effort.tol:
            return value, stderr, None
        passed, work = not doubt, sweeps * chains.sweep_work
        is_slow = (
            sweeps >= _PATIENCE if doubt else sweeps * stderr.max() ** 2 * _WORDS * LANES > _PATIENCE / 4
        )
        if is_slow and scales is not None:
            chains, sweeps, scales, passed = (
                _Chains(model, scales, effort.rng),
                4 * _FIRST_SWEEPS,
                None,
                False,
            )
        else:
            factor = 2 if doubt else float(np.clip(stderr.max() / effort.tol / _AIM, 1, 1e9)) ** 2
            sweeps = 2 * math.ceil(sweeps * factor / 2)

        work_left -= work
        now, next_work = time.perf_counter(), sweeps * chains.sweep_work
        if next_work > work_left if deadline is None else now + (now - began) * next_work / work > deadline:
            return (
                value,
                stderr,
                f"{doubt or 'tol is out of reach within the effort allowed'}; more seconds may help",
            )


def _tempering_scales(model: Model) -> Reals | None:
    """About one standard deviation of the log weight apart. None if there would be too many."""
    # A field far stronger than a vertex's edges has fixed its spin long before they matter.
    fields = np.minimum(np.abs(model.fields), 2)
    rungs = 2 + math.ceil(math.sqrt((model.strengths.data**2).sum() / 8 + fields @ fields))
    return np.linspace(0, 1, rungs) if rungs <= _MAX_RUNGS and model.n <= _MAX_TEMPERED_VERTICES else None


def _assess(halves: Reals, sweeps: int) -> tuple[Reals, Reals, str | None]:
    """From the mean spins [half of the run, replicate, vertex]."""
    rows = halves.mean(axis=0)
    floor = 2 / (sweeps * _WORDS * LANES)  # the effect of a flip so rare that no chain has shown it yet
    value, stderr = rows.mean(axis=0), np.hypot(standard_error(rows), floor)
    # Sums over the vertices show a slow drift that each one alone would hide in its noise.
    sums = np.stack([halves.mean(axis=2), halves @ value / len(value)], axis=2)
    doubt = None
    for watched in halves, sums:
        if not diagnostics.starts_agree(watched.mean(axis=0), floor):
            doubt = "chains from random and from ordered starts disagree"
        elif not diagnostics.vanishes(watched[0] - watched[1], floor):
            doubt = "the chains are still drifting"
        elif not diagnostics.forgets(watched, floor):
            doubt = "chains stay in different states throughout the run"
    return value, stderr, doubt


class _Chains:
    def __init__(self, model: Model, scales: Reals, rng: np.random.Generator) -> None:
        self._couplings = couplings_of(model)
        labels = connected_components(model.strengths, connection="strong")[1]
        self._parts = Parts(np.append(0, np.bincount(labels).cumsum()), np.argsort(labels, kind="stable"))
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

    def run(self, sweeps: int, threads: int) -> Reals:
        """The mean spins [half of the run, replicate, vertex]."""
        plus = np.zeros((_WORDS, 2, len(self._couplings.fields), PARTS))

        def task(ladder: Ladder, counts: Reals) -> Task:
            for sweep in range(sweeps):
                advance(self._couplings, self._parts, ladder)
                counts[2 * sweep // sweeps] += np.bitwise_count(ladder.spins[-1])
                yield (sweep + 1) / sweeps

        run_tasks("sampling marginals", list(map(task, self._ladders, plus)), threads)
        plus *= 4 / (sweeps * PART_LANES)
        plus -= 1
        return plus.transpose(1, 0, 3, 2).reshape(2, _WORDS * PARTS, -1)
