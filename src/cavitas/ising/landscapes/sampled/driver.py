"""Decides how long to run, when to refine the grid or temper the chains, and when to give up."""

import logging
import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from cavitas.errors import NotConverged
from cavitas.graphs.graph import Graph
from cavitas.ising.budget import Budget, deadline_in
from cavitas.ising.chains.couplings import couplings_of
from cavitas.ising.chains.ladder import SWEEPS_PER_ROUND
from cavitas.ising.landscapes.result import Landscape
from cavitas.ising.landscapes.sampled.ensemble import run_ensembles, sweep_work
from cavitas.ising.landscapes.sampled.grid import first_grid
from cavitas.ising.landscapes.sampled.survey import Reading, Survey
from cavitas.ising.landscapes.sampled.tempering import choose_scales
from cavitas.ising.magnetization import log_binomial
from cavitas.ising.model import Model, build_model
from cavitas.ising.requests import Effort

_log = logging.getLogger("cavitas")

# Ten nominal minutes of one core; but a very large graph may always have so many sweeps of one word.
_DEFAULT_WORK, _DEFAULT_SWEEPS = 6e11, 100_000
_MAX_TEMPERED_VERTICES = 4096
# Slow chains on a small graph mean a rugged landscape, where tempering is both safer and affordable.
_SMALL_GRAPH, _SMALL_GRAPH_PATIENCE = 256, 512  # vertices; rounds in one pilot run
# The share of the limit that may go into reaching equilibrium. By default a large graph keeps most of
# it for runs that are known to succeed, so that a hopeless case ends early.
_SEARCH_SHARE, _LARGE_GRAPH_SEARCH_SHARE = 0.5, 0.15
_TRIAL_FACTOR, _TRIAL_SHARE = 4, 0.05  # times the pilot run; of the limit
_AIM = 0.85  # the fraction of tol that a run is planned to reach
_INTERPOLATION_SHARE = 0.25  # of tol; beyond it the grid is refined


@cache
def load_kernels(device: str) -> None:
    """Compile the kernels, or read them from disk, so that a time limit need not pay for that."""
    effort = Effort(tol=1.0, rng=np.random.default_rng(0), threads=1, seconds=None, device=device)
    Driver(build_model(Graph(2, [(0, 1)]), 1.0, 0.0), effort).run()


class Driver:
    def __init__(self, model: Model, effort: Effort) -> None:
        deadline = deadline_in(effort.seconds)
        self._model, self._effort = model, effort
        self._tol, self._rng = effort.tol, effort.rng
        self._couplings = couplings_of(model)
        self._grid = first_grid(model.n, model.symmetric)
        default_work = max(_DEFAULT_WORK, _DEFAULT_SWEEPS * sweep_work(self._couplings))
        self._budget = Budget(effort.share * default_work, deadline, effort.threads)
        self._latest: Reading | None = None
        self._obstacle = "there was no time for a first run"

    def run(self) -> Landscape:
        small, can_temper = self._model.n <= _SMALL_GRAPH, self._model.n <= _MAX_TEMPERED_VERTICES
        share = _SEARCH_SHARE if small or self._effort.seconds is not None else _LARGE_GRAPH_SEARCH_SHARE
        patience = _SMALL_GRAPH_PATIENCE if small else math.inf
        reading = self._converge(np.ones(1), share / 2 if can_temper else share, patience)
        only_slow = self._latest is not None and self._latest.doubt is None
        if reading is None and can_temper and (small or not only_slow):
            scales = choose_scales(self._couplings, self._grid.nodes, self._effort, self._budget)
            if scales is not None:
                reading = self._converge(scales, share, math.inf)
        if reading is None:
            partial = None if self._latest is None else self._landscape(self._latest)
            raise NotConverged(f"the landscape did not converge: {self._obstacle}", partial)
        return self._landscape(reading)

    def _converge(self, scales: NDArray[np.float64], share: float, patience: float) -> Reading | None:
        """Double the length of pilot runs until one shows no fault, then measure afresh. None on failure."""
        survey = Survey(self._couplings, self._grid, scales, self._rng)
        rounds = 2 * max(4, min(64, 2000 // self._model.n))
        while rounds <= patience and self._budget.affords(rounds * survey.round_work, share):
            reading = self._measure(survey, "equilibrating", rounds)
            survey.restart(reading)
            if not reading.sampling.burn_in:  # the first run only tunes the estimators
                continue
            if not (reading.doubt or self._too_coarse(reading)):
                if (final := self._reach_tolerance(survey, reading)) is None:
                    return None
                if not final.doubt and final.stderr <= self._tol:
                    return final
                reading = final
                survey.restart(final)
            if self._too_coarse(reading):
                self._grid = self._grid.refined(reading.interval_errors)
                survey = Survey(self._couplings, self._grid, scales, self._rng)
            else:
                rounds = 2 * max(rounds, reading.sampling.sweeps // (2 * SWEEPS_PER_ROUND) // 2)
        return None

    def _too_coarse(self, reading: Reading) -> bool:
        """Chains out of equilibrium can look rough too, so only settled ones are believed."""
        return not reading.doubt and reading.interval_errors.sum() > _INTERPOLATION_SHARE * self._tol

    def _reach_tolerance(self, survey: Survey, pilot: Reading) -> Reading | None:
        """Run as long as the pilot calls for, and longer if that falls short. None if it is unaffordable."""
        reading, done = pilot, 0
        while True:
            factor = float(np.clip(reading.stderr / self._tol / _AIM, 1, 1e9)) ** 2
            length = reading.sampling.sweeps // SWEEPS_PER_ROUND
            rounds = 2 * math.ceil((factor * length - done) / 2)
            # One stray chain can spoil a pilot, so a plan far beyond it is confirmed before it is believed.
            trial = _TRIAL_FACTOR * length
            if (
                not done
                and rounds > 2 * trial
                and self._budget.affords(trial * survey.round_work, _TRIAL_SHARE)
            ):
                rounds = trial
            if not self._budget.affords(rounds * survey.round_work):
                seconds = self._budget.cost(rounds * survey.round_work)
                self._obstacle = (
                    f"the stderr is {reading.stderr:.2g}; tol would take about {seconds:.2g} seconds more"
                )
                return None
            reading = self._measure(survey, "measuring", rounds)
            done += rounds
            if reading.stderr <= self._tol or reading.doubt or self._too_coarse(reading):
                return reading

    def _measure(self, survey: Survey, activity: str, rounds: int) -> Reading:
        label = f"{activity}, tempered" if survey.tempered else activity
        run_ensembles(label, survey.ensembles, rounds, self._effort, self._budget)
        self._latest = reading = survey.read()
        self._obstacle = f"within the effort allowed, {reading.doubt or 'no run was long enough'}"
        _log.debug(
            "%s: %d rounds, %d nodes, %d rungs: stderr %.3g, interpolation %.3g, %s",
            *(activity, rounds, len(self._grid.nodes), len(survey.scales), reading.stderr),
            *(reading.interval_errors.sum(), reading.doubt or "no fault"),
        )
        return reading

    def _landscape(self, reading: Reading) -> Landscape:
        unfold, n = reading.grid.unfold, self._model.n
        known = self._model.baseline + log_binomial(n, np.arange(n + 1))
        replicates = unfold(reading.excess)
        replicates += known
        log_z = unfold(reading.excess.mean(axis=0)) + known
        return Landscape(log_z, unfold(reading.stderrs), "sampled", replicates, reading.sampling)
