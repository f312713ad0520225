"""The choice of temperatures for parallel tempering."""

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.budget import Budget
from cavitas.ising.chains.couplings import Couplings
from cavitas.ising.chains.ladder import EXCESS, SQUARE
from cavitas.ising.landscapes.sampled.ensemble import Ensemble, run_ensembles
from cavitas.ising.requests import Effort

_MAX_RUNGS = 128
_ROUNDS = 32
_STEP = 1.0  # between rungs, in standard deviations of the log weight: about half of exchanges succeed
_MAX_GROWTH = 0.5  # frozen chains hardly fluctuate, and would ask for too long a step


def choose_scales(
    couplings: Couplings, nodes: NDArray[np.int64], effort: Effort, budget: Budget
) -> NDArray[np.float64] | None:
    """Scales from 0 to 1, found by cooling; None if that takes too many, or too long."""
    probed = nodes[:: len(nodes) // 32 + 1]
    chains = Ensemble(couplings, probed, 2, np.zeros(1), effort.rng)
    first_step = 1 / max(np.abs(couplings.strengths).max(initial=0), np.abs(couplings.fields).max(), 1)
    scales = [0.0]
    while scales[-1] < 1:
        if len(scales) == _MAX_RUNGS or not budget.affords(2 * _ROUNDS * chains.round_work):
            return None
        chains.set_scales(np.array(scales[-1:]))
        for _ in ("settle", "measure"):
            chains.reset(np.zeros((1, len(probed))))
            run_ensembles("choosing temperatures", [chains], _ROUNDS, effort, budget)
        moments = chains.measurements().moments.mean(axis=0)
        variance = (moments[SQUARE] - moments[EXCESS] ** 2).mean(axis=-2).max()
        longest = max(first_step, _MAX_GROWTH * scales[-1])
        scales.append(scales[-1] + _STEP / np.sqrt(max(variance, (_STEP / longest) ** 2)))
    return np.array(scales) / scales[-1]
