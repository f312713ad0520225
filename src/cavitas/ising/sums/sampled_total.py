"""log Z by sampling: from the landscape where that is easy, and otherwise along the temperature.

A cold landscape is hardest at the magnetizations that carry no weight, which Glauber chains never visit.
"""

import math
from dataclasses import replace

import numpy as np

from cavitas.errors import NotConverged
from cavitas.estimate import standard_error
from cavitas.ising.arrays import Floats
from cavitas.ising.budget import deadline_in, seconds_until
from cavitas.ising.chains import diagnostics
from cavitas.ising.chains.ladder import EXCESS
from cavitas.ising.chains.reweighting import along_ladder
from cavitas.ising.landscapes.sampled.by_component import sample_landscape
from cavitas.ising.landscapes.sampled.driver import load_kernels
from cavitas.ising.model import Model
from cavitas.ising.requests import Effort
from cavitas.ising.sampling.system import System
from cavitas.ising.sums.chains import CHAINS, Run, Verdict, converge
from cavitas.ising.sums.fixed_spins import condition

# Of the default work, and of a time limit, if Glauber chains could take over.
_LANDSCAPE_SHARE, _TIMED_LANDSCAPE_SHARE = 0.04, 0.25


def sample_log_partition(model: Model, effort: Effort) -> Verdict:
    """For a model that is not centred. The value is None if no run was made."""
    _, rest, log_weight = condition(model)
    if not rest.n:
        return Verdict(log_weight, 0.0, None)
    system = System(rest.strengths, 1.0, rest.fields, scales_field=True)
    scales = system.tempering_scales()
    verdict = (
        _from_landscape(rest, effort) if scales is None else _by_either_route(rest, system, scales, effort)
    )
    return verdict if verdict.value is None else verdict._replace(value=verdict.value + log_weight)


def _by_either_route(model: Model, system: System, scales: Floats, effort: Effort) -> Verdict:
    load_kernels(effort.device)
    deadline = deadline_in(effort.seconds)
    brief = None if effort.seconds is None else _TIMED_LANDSCAPE_SHARE * effort.seconds
    verdict = _from_landscape(model, effort._replace(seconds=brief, share=_LANDSCAPE_SHARE))
    if not verdict.doubt:
        return verdict
    verdict = converge(system, [scales], _assess, effort._replace(seconds=seconds_until(deadline)))
    return verdict._replace(value=verdict.value + model.n * math.log(2))


def _from_landscape(model: Model, effort: Effort) -> Verdict:
    uniform = float(np.median(model.fields))
    centred = replace(model, fields=model.fields - uniform, baseline=2 * uniform * np.arange(model.n + 1.0))
    doubt = None
    try:
        landscape = sample_landscape(centred, effort)
    except NotConverged as error:
        landscape, doubt = error.partial, f"it is summed over the landscape, and {error}"
    if landscape is None:
        return Verdict(None, None, doubt)
    total = landscape.log_partition()
    return Verdict(total.value, total.stderr, doubt)


def _assess(run: Run) -> Verdict:
    rows, floor = along_ladder(run.moments, run.references, run.scales), 1 / (run.sweeps * CHAINS)
    log_weights = run.moments[:, EXCESS, :, :, 0]
    watched = np.stack([log_weights.mean(axis=1), log_weights[:, -1]], axis=2)
    doubt = diagnostics.doubt_about(watched, floor) or (
        "one chain outweighs all the others" if diagnostics.has_stray(rows) else None
    )
    return Verdict(float(rows.mean()), math.hypot(standard_error(rows)[0], floor), doubt)
