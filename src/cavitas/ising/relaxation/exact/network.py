"""A reversible chain as an electrical network: states, and conductances c(x, y) = pi(x) P(x, y)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.errors import TooLarge
from cavitas.ising.arrays import Floats
from cavitas.ising.model import Model
from cavitas.ising.relaxation.exact import kernels
from cavitas.ising.relaxation.exact.rules import Rule

_MAX_SPAN = 650.0  # of the log weights, so that every conductance and its inverse fit in a double


class Moves(NamedTuple):
    starts: NDArray[np.uint32]
    targets: NDArray[np.uint32]
    conductances: Floats


class Network(NamedTuple):
    states: NDArray[np.int64]  # ascending; bit v is set if vertex v is plus
    law: Floats
    moves: Moves

    def generator(self, f: Floats) -> Floats:
        """(I - P) f."""
        out = np.empty_like(f)
        kernels.net_flows(*self.moves, f, out)
        out /= self.law
        return out


def state_log_weights(model: Model) -> Floats:
    """Of all 2^n states, up to a constant. The model must not be centred."""
    strengths = model.strengths.toarray()
    log_weights = np.zeros(1)
    for v in range(model.n):
        gain = np.array([2 * model.fields[v] - strengths[v].sum()])  # of turning v plus, given those before
        for u in range(v):
            gain = np.concatenate([gain, gain + 2 * strengths[u, v]])
        log_weights = np.concatenate([log_weights, log_weights + gain])
    return log_weights


def build_network(log_weights: Floats, rule: Rule) -> Network:
    n = len(log_weights).bit_length() - 1
    flips = 1 << np.arange(n if rule.swaps < 1 else 0)
    if rule.folded:  # the last vertex stays minus, and to flip it is to flip all the others
        flips[-1] -= 1
    counts = np.bitwise_count(np.arange(len(log_weights) >> rule.folded, dtype=np.uint32))
    states = np.flatnonzero((counts >= rule.least) & (counts <= rule.most))
    index = np.full(len(counts), -1, np.int32)
    index[states] = np.arange(len(states))

    log_law = log_weights[states] - log_weights[states].max()
    if log_law.min() < -_MAX_SPAN:
        raise TooLarge(
            f"the states' weights span a factor of e^{-log_law.min():.4g}, past the limit of "
            f"e^{_MAX_SPAN:g} for exact mixing; lower beta, the weights or the field"
        )
    law = np.exp(log_law)
    law /= law.sum()

    k = counts[states].astype(np.int64)
    room = len(states) * len(flips) + (int(k @ (n - k)) if rule.swaps else 0)
    starts = np.zeros(len(states) + 1, np.uint32)
    targets, conductances = np.empty(room, np.uint32), np.empty(room)
    kernels.list_moves(
        n, states, index, law, flips, (1 - rule.swaps) / n, rule.swaps, starts, targets, conductances
    )
    return Network(states, law, Moves(starts, targets[: starts[-1]], conductances[: starts[-1]]))
