"""Kawasaki dynamics as a plain scalar Numba loop, with the one-sided identity of Lemma 4.7."""

import numba
import numpy as np

import cavitas as cv
from benchmarks.baselines.arrays import neighbour_table
from benchmarks.timing import Timed, once

_BATCH, _BURN_IN, _PLACES = 20, 5, 25  # sweeps, batches, and values of k


@numba.njit(inline="always")
def _start(neighbours, beta, k, rng):
    n, degree = neighbours.shape
    order = rng.permutation(n)  # the first k are plus
    spins = np.full(n, -1, np.int8)
    spins[order[:k]] = 1
    return order, spins, np.exp(beta * np.arange(-2 * degree - 2, 2 * degree + 3))


@numba.njit(inline="always")
def _sweep(neighbours, k, order, spins, boltzmann, rng):
    n, degree = neighbours.shape
    for _ in range(n):
        i, j = int(rng.random() * k), k + int(rng.random() * (n - k))
        x, y = order[i], order[j]
        gain = 0
        for slot in range(degree):
            gain += spins[neighbours[y, slot]] - spins[neighbours[x, slot]] - 2 * (neighbours[x, slot] == y)
        if rng.random() * (1 + boltzmann[2 * degree + 2 - gain]) < 1:
            spins[x], spins[y] = -1, 1
            order[i], order[j] = y, x


@numba.njit(cache=True)
def kawasaki_states(neighbours, beta, k, replicas, sweeps, rng):
    """The last spins of each chain."""
    states = np.empty((replicas, len(neighbours)), np.int8)
    for replica in range(replicas):
        order, spins, boltzmann = _start(neighbours, beta, k, rng)
        for _ in range(sweeps):
            _sweep(neighbours, k, order, spins, boltzmann, rng)
        states[replica] = spins
    return states


@numba.njit(cache=True)
def ratio_samples(neighbours, beta, k, sweeps, rng):
    """An estimate of Z_{k+1} / Z_k after each sweep."""
    n, degree = neighbours.shape
    order, spins, boltzmann = _start(neighbours, beta, k, rng)
    samples = np.zeros(sweeps)
    for sweep in range(sweeps):
        _sweep(neighbours, k, order, spins, boltzmann, rng)
        for position in range(k, n):
            field = 0
            for slot in range(degree):
                field += spins[neighbours[order[position], slot]]
            samples[sweep] += boltzmann[2 * degree + 2 + field] / (k + 1)
    return samples


def scalar_landscape(graph: cv.Graph, beta: float, batches: int = 100) -> Timed:
    """The time to a stderr of 0.01, extrapolated from short runs; and their log(Z_{n/2} / Z_0 C(n, n/2)).

    It is granted symmetry, the best split of its time over k, and a free burn-in.
    """
    table, rng, half = neighbour_table(graph), np.random.default_rng(0), graph.n / 2
    ratio_samples(table, beta, 1, 1, rng)
    roots, logs, length = [], [], batches + _BURN_IN
    for k in ((np.arange(_PLACES) + 0.5) * half / _PLACES).astype(int):
        seconds, samples = once(lambda k=k: ratio_samples(table, beta, k, length * _BATCH, rng))
        means = samples.reshape(-1, _BATCH).mean(axis=1)[_BURN_IN:]
        roots.append(np.sqrt(seconds / length * means.var(ddof=1)) / means.mean())
        logs.append(np.log(means.mean() * (k + 1) / (graph.n - k)))
    return Timed((np.mean(roots) * half / 0.01) ** 2, np.mean(logs) * half)
