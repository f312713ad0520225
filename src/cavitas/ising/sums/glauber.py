"""512 Glauber chains in a field, each a ladder of temperatures as in `chains.ladder`.

Beside single spins, a whole component is offered a flip. That costs no edge, so it carries a chain between
the plus and the minus phase with their true weights, however high the barrier.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.chains.couplings import Couplings, prefetch_after, raising_gain
from cavitas.ising.chains.heat_bath import accept_real
from cavitas.ising.chains.ladder import Ladder, Probes, add_moments, offer_exchange
from cavitas.ising.chains.observables import measure_log_weight
from cavitas.jit import inline, kernel
from cavitas.lanes.memory import Vectors, registers, vectors
from cavitas.lanes.random import STATE_WORDS, copy_state
from cavitas.lanes.vector import PARTS, reals_of, where


class Parts(NamedTuple):
    """Component c has the vertices members[offsets[c] : offsets[c + 1]]."""

    offsets: NDArray[np.int64]
    members: NDArray[np.int64]


@inline
def _flip_components(
    fields: NDArray[np.float64], parts: Parts, spins: NDArray[np.uint64], state: Vectors, scales: Vectors
) -> None:
    for component in range(len(parts.offsets) - 1):
        start, stop = parts.offsets[component], parts.offsets[component + 1]
        for part in range(PARTS):
            gain = reals_of(0.0)
            for member in range(start, stop):
                vertex = parts.members[member]
                gain = where(spins[vertex, part], gain - 2 * fields[vertex], gain + 2 * fields[vertex])
            flipped = accept_real(state, scales[part] * gain)
            for member in range(start, stop):
                spins[parts.members[member], part] ^= flipped


@kernel
def advance(
    couplings: Couplings, parts: Parts, ladder: Ladder, probes: Probes, moments: NDArray[np.float64]
) -> None:
    """A sweep and an offer of flips at every rung, then an offer of exchange between neighbouring rungs."""
    rungs, state = len(ladder.spins), registers(STATE_WORDS)
    copy_state(vectors(ladder.generator), state)
    for rung in range(rungs):
        spins, scales = ladder.spins[rung], vectors(ladder.scales[rung])
        for vertex in range(len(spins)):
            prefetch_after(couplings, spins, vertex)
            for part in range(PARTS):
                spins[vertex, part] = accept_real(
                    state, scales[part] * raising_gain(couplings, spins, vertex, part)
                )
        _flip_components(couplings.fields, parts, spins, state, scales)
        if rungs > 1:
            measure_log_weight(couplings, spins, ladder.scratch, vectors(ladder.log_weights[rung]))
            add_moments(ladder, probes, rung, moments)
    copy_state(state, vectors(ladder.generator))
    for parity in range(2):
        for rung in range(parity, rungs - 1, 2):
            offer_exchange(ladder, rung)
