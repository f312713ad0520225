"""How long Glauber dynamics from a uniform start takes to look like equilibrium, on one graph.

The distance is Kolmogorov's, between the laws of |eta| or of the energy, whichever is larger. Total variation
is at least that, so the time at which it falls to 1/4 estimates a lower bound on the mixing time.
"""

import numpy as np
from numpy.typing import NDArray

import cavitas as cv
from cavitas import ising
from examples.records import Record

DEGREES = 3, 10
PLACES = -0.5, 0, 0.25, 0.5, 0.75, 1, 2  # see `beta_at`
GRAPHS = {16: 16, 256: 16, 1024: 16, 4096: 16, 16384: 8, 65536: 6, 262144: 4}  # of each size
TASKS = [
    {"degree": degree, "place": place, "n": n, "index": index}
    for n, count in GRAPHS.items()
    for index in range(count)
    for degree in DEGREES
    for place in PLACES
    if place or n <= 16384  # critical graphs are slow
]
LEVEL, REPLICAS, MOST_SWEEPS = 0.25, 1024, 4096
_OBSERVABLES = "abs_magnetization", "energy"
EXACT_SIZE, APART_SIZE = 16, 1024  # at which the two controls are run


def beta_at(degree: int, place: float) -> float:
    """`place` is 0 at beta_c and 1 at beta_r. At -1/2, beta is half of beta_c."""
    tree = ising.RegularTree(degree, 0)
    span = tree.beta_uniqueness if place < 0 else tree.beta_reconstruction - tree.beta_uniqueness
    return tree.beta_uniqueness + place * span


def measure(degree: int, place: float, n: int, index: int) -> Record:
    """The time in sweeps, or why there is none, with any control."""
    rng = np.random.default_rng([degree, n, index])
    graph, beta = cv.random_regular(n, degree, rng=rng), beta_at(degree, place)
    try:
        equilibrium = ising.sample(graph, beta, order="sequential", rng=rng)
    except cv.NotConverged as error:
        return {"failure": str(error)}
    record = _arrival(graph, beta, equilibrium, 1, rng)
    if n == APART_SIZE:  # replicas that share their sites are correlated, and these share none
        record["apart"] = _arrival(graph, beta, equilibrium, REPLICAS, rng).get("sweeps")
    if n <= EXACT_SIZE:
        curve = ising.total_variation(graph, beta)
        record["exact"] = float(np.interp(-LEVEL, -curve.distance, curve.steps)) / n
    return record


def _arrival(
    graph: cv.Graph, beta: float, equilibrium: ising.Samples, groups: int, rng: np.random.Generator
) -> Record:
    references = {name: np.sort(equilibrium.traces[name], axis=None) for name in _OBSERVABLES}

    def distances(state: ising.Samples) -> NDArray[np.float64]:
        return np.max([kolmogorov(state.traces[name], references[name]) for name in _OBSERVABLES], axis=0)

    state = ising.sample(graph, beta, replicas=REPLICAS, sweeps=0, rng=rng)
    curve = distances(state)
    while curve.min() > LEVEL:
        if state.sweeps >= MOST_SWEEPS:
            return {"failure": f"the distance is {curve[-1]:.2f} after {state.sweeps} sweeps"}
        state = ising.sample(
            graph, beta, start=state, sweeps=8 + state.sweeps // 4, every=1, groups=groups, rng=rng
        )
        curve = np.append(curve, distances(state))
    first = int(np.argmax(curve <= LEVEL))
    past = (LEVEL - curve[first]) / (curve[first - 1] - curve[first]) if first else 0.0
    return {"sweeps": first - past}


def kolmogorov(trace: NDArray[np.float64], reference: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each draw of trace[replica, draw], its distance from the law of the sorted reference."""
    values, ranks = np.sort(trace, axis=0), np.arange(len(trace))[:, None]
    at_most, below = (np.searchsorted(reference, values, side) / len(reference) for side in ("right", "left"))
    return np.maximum((ranks + 1) / len(trace) - at_most, below - ranks / len(trace)).max(axis=0)
