"""The gap log E[Z] - log Z of one graph at zero magnetization, by population annealing.

The graph is drawn from the configuration model, for which the annealed sum E[Z] is exact.
"""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

import cavitas as cv
from cavitas import ising
from examples.records import Record

DEGREES = 3, 10
GRAPHS = {64: 256, 128: 256, 256: 192, 512: 128, 1024: 64, 2048: 32}  # of each size
TASKS = [
    {"degree": degree, "n": n, "index": index}
    for n, count in GRAPHS.items()
    for degree in DEGREES
    for index in range(count)
]
TASKS += [{"degree": 10, "n": 24, "index": index} for index in range(64)]  # only to check the annealing
TENTHS = np.arange(6, 16)  # of beta_r, at which the gap is kept
POPULATIONS, REPLICAS = 4, 512
_LEAST_SWEEPS = {3: 340, 10: 0}  # cubic graphs of a few hundred vertices have deep traps
_MOST_EXACT_EDGES = 192


def betas(degree: int) -> NDArray[np.float64]:
    return TENTHS / 10 * ising.RegularTree(degree, 0).beta_reconstruction


def measure(degree: int, n: int, index: int) -> Record:
    """The gap, its error, and the gap from a quarter of the sweeps. On a small graph, one exact gap."""
    rng = np.random.default_rng([degree, n, index])
    graph = cv.configuration_model(n, degree, rng=rng)
    annealed = np.array([ising.RegularTree(degree, beta).annealed_log_z(n, n // 2) for beta in betas(degree)])
    sweeps = max(n / degree, _LEAST_SWEEPS[degree])
    full, hurried = anneal(graph, degree, sweeps, rng), anneal(graph, degree, sweeps / 4, rng)
    record = {
        "gap": annealed - _pooled(full),
        "stderr": full.std(axis=1, ddof=1) / math.sqrt(POPULATIONS),
        "hurried": annealed - _pooled(hurried),
    }
    if len(graph.edges) <= _MOST_EXACT_EDGES:
        record["exact"] = (
            annealed[-1] - ising.landscape(graph, betas(degree)[-1], method="exact").log_z[n // 2]
        )
    return record


def anneal(graph: cv.Graph, degree: int, sweeps: float, rng: np.random.Generator) -> NDArray[np.float64]:
    """log Z as [beta, population]. Each Z is unbiased; `sweeps` is the length of the coldest step."""
    n, last = graph.n, betas(degree)[-1]
    move = partial(ising.sample, graph, dynamics="kawasaki", order="sequential", rng=rng)
    state = move(0, eta=0, replicas=POPULATIONS * REPLICAS, sweeps=0)
    steps_per_tenth = max(4, round(math.sqrt(n) / 4))
    schedule, step = np.linspace(0, last, TENTHS[-1] * steps_per_tenth + 1, retstep=True)
    log_z = [np.full(POPULATIONS, math.log(math.comb(n, n // 2)))]
    for beta in schedule[1:]:
        log_weights = -step * n * state.traces["energy"][:, -1].reshape(POPULATIONS, REPLICAS)
        log_z.append(log_z[-1] + _pooled(log_weights))
        length = max(2, round(sweeps * (beta / last) ** 4))  # cold chains are slow
        state = move(beta, start=state.spins[_parents(log_weights, rng)], sweeps=length, every=length)
    return np.array(log_z)[TENTHS * steps_per_tenth]


def _pooled(logs: NDArray[np.float64]) -> NDArray[np.float64]:
    """The log of the mean along each row."""
    return logsumexp(logs, axis=1) - math.log(logs.shape[1])


def _parents(log_weights: NDArray[np.float64], rng: np.random.Generator) -> NDArray[np.int64]:
    """Systematic resampling within each population."""
    parents = []
    for number, row in enumerate(log_weights):
        ends = np.cumsum(np.exp(row - row.max()))
        teeth = (np.arange(REPLICAS) + rng.random()) / REPLICAS * ends[-1]
        parents.append(number * REPLICAS + np.searchsorted(ends, teeth))
    return np.concatenate(parents)
