"""Loops over the moves of a chain. Those of state x are `starts[x]` to `starts[x + 1]`.

Each move is listed at both of its states: adding to the other state's sum instead is three times slower.
"""

import numpy as np
from numpy.typing import NDArray

from cavitas.ising.arrays import Floats
from cavitas.jit import kernel
from cavitas.lanes.scalar import lowest_bit, popcount


@kernel
def list_moves(
    n: int,
    states: NDArray[np.int64],
    index: NDArray[np.int32],
    law: Floats,
    flips: NDArray[np.int64],
    flip_chance: float,
    swap_chance: float,
    starts: NDArray[np.uint32],
    targets: NDArray[np.uint32],
    conductances: Floats,
) -> None:
    """`flips` are the sets of spins that one move may flip. `index` is -1 outside the chain's states."""
    count = 0
    for x in range(len(states)):
        state, first = states[x], count
        for flip in flips:
            y = index[state ^ flip]
            if y >= 0 and y != x:
                targets[count], conductances[count] = y, flip_chance
                count += 1
        plus = state if swap_chance else 0
        pair_chance = swap_chance / (popcount(state) * (n - popcount(state)))
        while plus:
            lower = plus & -plus
            plus ^= lower
            minus = ~state & ((1 << n) - 1)
            while minus:
                targets[count] = index[state ^ lower ^ (1 << lowest_bit(minus))]
                conductances[count] = pair_chance
                count += 1
                minus &= minus - 1
        for move in range(first, count):
            least, most = min(law[x], law[targets[move]]), max(law[x], law[targets[move]])
            conductances[move] *= least * (most / (least + most))
        starts[x + 1] = count


@kernel
def net_flows(
    starts: NDArray[np.uint32], targets: NDArray[np.uint32], conductances: Floats, f: Floats, out: Floats
) -> None:
    """out[x] = sum over y of c(x, y) (f[x] - f[y])."""
    for x in range(len(f)):
        own, total = f[x], 0.0
        for move in range(np.uint64(starts[x]), np.uint64(starts[x + 1])):
            total += conductances[move] * (own - f[targets[move]])
        out[x] = total


@kernel
def net_flows_with_steps(
    starts: NDArray[np.uint32],
    targets: NDArray[np.uint32],
    conductances: Floats,
    wells: NDArray[np.uint16],
    steps: Floats,
    f: Floats,
    out: Floats,
    between: Floats,
) -> None:
    """As `net_flows`, where f drops by a further steps[a, b] from well a to b. Adds to between[a, b]."""
    for x in range(len(f)):
        own, well, total = f[x], wells[x], 0.0
        for move in range(np.uint64(starts[x]), np.uint64(starts[x + 1])):
            y = targets[move]
            flow = conductances[move] * (own - f[y] + steps[well, wells[y]])
            total += flow
            if wells[y] > well:
                between[well, wells[y]] += flow
        out[x] = total


@kernel
def add_conductances(
    starts: NDArray[np.uint32],
    targets: NDArray[np.uint32],
    conductances: Floats,
    wells: NDArray[np.uint16],
    of_state: Floats,
    between: Floats,
) -> None:
    """The total at each state, and from each well to each other."""
    for x in range(len(wells)):
        for move in range(starts[x], starts[x + 1]):
            of_state[x] += conductances[move]
            if wells[targets[move]] != wells[x]:
                between[wells[x], wells[targets[move]]] += conductances[move]


@kernel
def widest_exits(
    starts: NDArray[np.uint32],
    targets: NDArray[np.uint32],
    conductances: Floats,
    clusters: NDArray[np.int32],
    widest: Floats,
    beyond: NDArray[np.int32],
) -> None:
    """For each cluster of states, the largest conductance out of it, and the cluster that it leads to."""
    for x in range(len(clusters)):
        for move in range(starts[x], starts[x + 1]):
            a, b, conductance = clusters[x], clusters[targets[move]], conductances[move]
            if a != b and conductance > widest[a]:
                widest[a], beyond[a] = conductance, b
