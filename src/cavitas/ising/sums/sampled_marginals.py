"""Marginals from Glauber chains."""

from collections.abc import Callable
from functools import partial

import numpy as np

from cavitas.errors import TooLarge
from cavitas.estimate import standard_error
from cavitas.ising.chains.diagnostics import doubt_about
from cavitas.ising.model import Model
from cavitas.ising.requests import Effort
from cavitas.ising.sampling.system import System
from cavitas.ising.sums.averaging import AveragingChains
from cavitas.ising.sums.chains import CHAINS, Chains, Run, Runner, Verdict, converge
from cavitas.ising.sums.fixed_spins import condition

MAX_VERTICES = 1_000_000


def sample_marginals(model: Model, effort: Effort) -> Verdict:
    """Of the magnetizations."""
    if model.n > MAX_VERTICES:
        raise TooLarge(f"marginals are sampled for up to {MAX_VERTICES:,} vertices, not {model.n:,}")
    value, rest, _ = condition(model)
    stderr, doubt, free = np.zeros(model.n), None, value == 0
    if rest.n:
        kinds = _kinds_of_chains(System(rest.strengths, 1.0, rest.fields), effort.rng)
        value[free], stderr[free], doubt = converge(kinds, _assess, effort)
    return Verdict(value, stderr, doubt)


def _kinds_of_chains(system: System, rng: np.random.Generator) -> list[Callable[[], Runner]]:
    """Plain ones, then tempered ones if that is affordable."""
    counted, scales = system.couplings.unit, system.tempering_scales()
    plain = partial(Chains, system, np.ones(1), rng) if counted else partial(AveragingChains, system, rng)
    return [plain] if scales is None else [plain, partial(Chains, system, scales, rng)]


def _assess(run: Run) -> Verdict:
    rows = run.spins.mean(axis=0)
    floor = 2 / (run.sweeps * run.chains)  # the effect of a flip so rare that no chain has shown it yet
    value, stderr = rows.mean(axis=0), np.hypot(standard_error(rows), floor)
    # Sums over the vertices show a slow drift that each one alone would hide in its noise.
    sums = np.stack([run.spins.mean(axis=2), run.spins @ value / len(value)], axis=2)
    sums_floor = floor * run.chains / CHAINS  # fewer chains must not blunt this test
    return Verdict(value, stderr, doubt_about(run.spins, floor) or doubt_about(sums, sums_floor))
