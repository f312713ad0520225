"""Spins that their field has fixed. They would stall any chain, so they become fields on their neighbours."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.adjacency import owners_of, row_sums
from cavitas.ising.model import Model

_DECISIVE_LOG_ODDS = 40.0  # past these, a mean spin is 1 to the last digit


class Conditioned(NamedTuple):
    spins: NDArray[np.float64]  # +-1 if fixed, 0 if free
    rest: Model  # of the free spins, relative to all of them minus
    log_weight: float  # of that state, in full


def condition(model: Model) -> Conditioned:
    """For a model that is not centred."""
    strengths = model.strengths
    reach = row_sums(strengths.indptr, np.abs(strengths.data))
    is_fixed = 2 * np.abs(model.fields) > reach + _DECISIVE_LOG_ODDS
    spins, rest = np.sign(model.fields) * is_fixed, Model(strengths, model.fields, np.zeros(model.n + 1))
    if is_fixed.any():
        rest = replace(rest, fields=model.fields + strengths @ spins / 2).restricted(
            np.flatnonzero(~is_fixed)
        )
    state = np.where(is_fixed, spins, -1)
    agreement = state[owners_of(strengths.indptr)] * state[strengths.indices]
    violated = np.minimum(strengths.data * agreement, 0).sum() / 2
    return Conditioned(
        spins, rest, float(model.ceiling + violated + np.minimum(2 * state * model.fields, 0).sum())
    )
