"""Marginals from Glauber chains."""

import numpy as np

from cavitas.errors import TooLarge
from cavitas.estimate import standard_error
from cavitas.ising.chains.diagnostics import doubt_about
from cavitas.ising.model import Model
from cavitas.ising.requests import Effort
from cavitas.ising.sampling.system import System
from cavitas.ising.sums.chains import CHAINS, Run, Verdict, converge
from cavitas.ising.sums.fixed_spins import condition

MAX_VERTICES = 1_000_000
_DROPLET_SWEEPS = 64  # in a cold phase, the rare event is a droplet that lives for a while


def sample_marginals(model: Model, effort: Effort) -> Verdict:
    """Of the magnetizations."""
    if model.n > MAX_VERTICES:
        raise TooLarge(f"marginals are sampled for up to {MAX_VERTICES:,} vertices, not {model.n:,}")
    value, rest, _ = condition(model)
    stderr, doubt, free = np.zeros(model.n), None, value == 0
    if rest.n:
        system = System(rest.strengths, 1.0, rest.fields)
        ladders = [scales for scales in (np.ones(1), system.tempering_scales()) if scales is not None]
        value[free], stderr[free], doubt = converge(system, ladders, _assess, effort)
    return Verdict(value, stderr, doubt)


def _assess(run: Run) -> Verdict:
    rows = run.spins.mean(axis=0)
    floor = 2 / (run.sweeps * CHAINS)  # the effect of a flip so rare that no chain has shown it yet
    value, stderr = (
        rows.mean(axis=0),
        np.hypot(standard_error(rows), min(run.sweeps, _DROPLET_SWEEPS) * floor),
    )
    # Sums over the vertices show a slow drift that each one alone would hide in its noise.
    sums = np.stack([run.spins.mean(axis=2), run.spins @ value / len(value)], axis=2)
    return Verdict(value, stderr, doubt_about(run.spins, floor) or doubt_about(sums, floor))
