"""Spins that their field has fixed. They would stall any chain, so they become fields on their neighbours."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.model import Model

_DECISIVE_LOG_ODDS = 40.0  # past these, a mean spin is 1 to the last digit


class Conditioned(NamedTuple):
    spins: NDArray[np.float64]  # +-1 if fixed, 0 if free
    rest: Model  # of the free spins, relative to all of them minus
    log_weight: float  # of that state, in full


def condition(model: Model) -> Conditioned:
    """For a model that is not centred."""
    is_fixed = 2 * np.abs(model.fields) > abs(model.strengths).sum(axis=1) + _DECISIVE_LOG_ODDS
    spins = np.sign(model.fields) * is_fixed
    rest = replace(model, fields=model.fields + model.strengths @ spins / 2).restricted(
        np.flatnonzero(~is_fixed)
    )
    state, edges = np.where(is_fixed, spins, -1), model.strengths.tocoo()
    violated = np.minimum(edges.data * state[edges.row] * state[edges.col], 0).sum() / 2
    return Conditioned(
        spins, rest, float(model.ceiling + violated + np.minimum(2 * state * model.fields, 0).sum())
    )
