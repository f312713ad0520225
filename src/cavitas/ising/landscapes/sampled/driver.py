"""Decides how long to run, when to refine the grid or temper the chains, and when to give up."""

import logging
import math

import numpy as np
from numpy.typing import NDArray

from cavitas.errors import NotConverged
from cavitas.estimate import standard_error
from cavitas.ising.chains.couplings import couplings_of
from cavitas.ising.landscapes.result import Landscape
from cavitas.ising.landscapes.sampled.budget import Budget
from cavitas.ising.landscapes.sampled.ensemble import sweep_work
from cavitas.ising.landscapes.sampled.grid import first_grid
from cavitas.ising.landscapes.sampled.routes import log_binomial
from cavitas.ising.landscapes.sampled.survey import Reading, Survey
from cavitas.ising.landscapes.sampled.tempering import choose_scales
from cavitas.ising.model import Model

_log = logging.getLogger("cavitas")

_MAX_TEMPERED_VERTICES = 4096
# Slow chains on a small graph mean a rugged landscape, where tempering is both safer and affordable.
_SMALL_GRAPH, _SMALL_GRAPH_PATIENCE = 256, 512  # vertices; rounds in one pilot run
_AIM = 0.85  # the fraction of tol that a run is planned to reach
_INTERPOLATION_SHARE = 0.25  # of tol; beyond it the grid is refined


def sample_landscape(
    model: Model, tol: float, rng: np.random.Generator, threads: int, seconds: float | None
) -> Landscape:
    return _Driver(model, tol, rng, threads, seconds).run()


class _Driver:
    def __init__(
        self, model: Model, tol: float, rng: np.random.Generator, threads: int, seconds: float | None
    ) -> None:
        self.model = model
        self.tol = tol
        self.rng = rng
        self.couplings = couplings_of(model)
        self.grid = first_grid(model.n, model.symmetric)
        self.budget = Budget(20 * sweep_work(self.couplings), threads, seconds)
        self.reading: Reading | None = None
        self.obstacle = "there was no time for a first run"

    def run(self) -> Landscape:
        n, share = self.model.n, self.budget.search_share
        can_temper = n <= _MAX_TEMPERED_VERTICES
        patience = _SMALL_GRAPH_PATIENCE if n <= _SMALL_GRAPH else math.inf
        reading = self._converge(np.ones(1), share / 3 if can_temper else share, patience)
        if reading is None and can_temper:
            scales = choose_scales(self.couplings, self.grid.nodes, self.rng, self.budget)
            if scales is not None:
                reading = self._converge(scales, share, math.inf)
        if reading is None:
            partial = self.reading and self._landscape(self.reading)
            raise NotConverged(f"the landscape did not converge: {self.obstacle}", partial)
        return self._landscape(reading)

    def _converge(self, scales: NDArray[np.float64], share: float, patience: float) -> Reading | None:
        """Double the length of pilot runs until one shows no fault, then measure afresh."""
        survey = Survey(self.couplings, self.grid, scales, self.rng)
        rounds = 2 * max(4, min(64, 2000 // self.model.n))
        while rounds <= patience and self.budget.affords(rounds * survey.round_work, share):
            pilot = self._measure(survey, "equilibrating", rounds)
            survey.restart(pilot)
            if not pilot.sampling.burn_in:  # the first run only tunes the estimators
                continue
            if not pilot.doubt and pilot.interval_errors.sum() > _INTERPOLATION_SHARE * self.tol:
                self.grid = self.grid.refined(pilot.interval_errors)
                survey = Survey(self.couplings, self.grid, scales, self.rng)
                continue
            if not pilot.doubt:
                reading = self._reach_tolerance(survey, pilot, rounds)
                if reading is None or not (reading.doubt or reading.stderr > self.tol):
                    return reading
                survey.restart(reading)
                rounds = max(rounds, reading.sampling.sweeps // 8 * 2)
            rounds *= 2
        return None

    def _reach_tolerance(self, survey: Survey, pilot: Reading, pilot_rounds: int) -> Reading | None:
        """Run as long as the pilot calls for, and longer if that falls short. None if it is unaffordable."""
        reading, done, based_on = pilot, 0, pilot_rounds
        while True:
            total = based_on * max(1.0, min(reading.stderr / (_AIM * self.tol), 1e9) ** 2)
            rounds = 2 * math.ceil((total - done) / 2)
            if not self.budget.affords(rounds * survey.round_work):
                seconds = self.budget.cost(rounds * survey.round_work)
                self.obstacle = f"a stderr of {self.tol:g} would take about {seconds:.2g} s more"
                return None
            reading = self._measure(survey, "measuring", rounds)
            done = based_on = done + rounds
            if reading.doubt or reading.stderr <= self.tol or reading.interval_errors.sum() > self.tol / 2:
                return reading

    def _measure(self, survey: Survey, activity: str, rounds: int) -> Reading:
        self.budget.run(f"{activity}, tempered" if survey.tempered else activity, survey.ensembles, rounds)
        self.reading = reading = survey.read()
        self.obstacle = reading.doubt or "the effort allowed ran out"
        _log.debug(
            "%s: %d rounds, %d nodes, %d rungs: stderr %.3g, interpolation %.3g, %s",
            *(activity, rounds, len(self.grid.nodes), len(survey.scales), reading.stderr),
            *(reading.interval_errors.sum(), reading.doubt or "no fault"),
        )
        return reading

    def _landscape(self, reading: Reading) -> Landscape:
        grid, n = reading.grid, self.model.n
        known = self.model.baseline + log_binomial(n, np.arange(n + 1))
        replicates = grid.unfold(reading.excess)
        replicates += known
        log_z = grid.unfold(reading.excess.mean(axis=0)) + known
        return Landscape(
            log_z, grid.unfold(standard_error(reading.excess)), "sampled", replicates, reading.sampling
        )
