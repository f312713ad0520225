"""The baseline: Kawasaki dynamics as a plain scalar Numba loop, with the one-sided identity of Lemma 4.7."""

import numba
import numpy as np
from numpy.typing import NDArray

import cavitas as cv


def neighbour_table(graph: cv.Graph) -> NDArray[np.int64]:
    ends = np.concatenate([graph.edges, graph.edges[:, ::-1]])
    return ends[np.argsort(ends[:, 0], kind="stable"), 1].reshape(graph.n, -1)


@numba.njit(cache=True)
def ratio_samples(
    neighbours: NDArray[np.int64], beta: float, k: int, sweeps: int, rng: np.random.Generator
) -> NDArray[np.float64]:
    """An estimate of Z_{k+1} / Z_k after each sweep."""
    n, degree = neighbours.shape
    order = rng.permutation(n)  # the first k are plus
    spins = np.full(n, -1, np.int8)
    spins[order[:k]] = 1
    boltzmann = np.exp(beta * np.arange(-2 * degree - 2, 2 * degree + 3))
    middle = 2 * degree + 2
    samples = np.zeros(sweeps)
    for sweep in range(sweeps):
        for _ in range(n):
            i, j = int(rng.random() * k), k + int(rng.random() * (n - k))
            x, y = order[i], order[j]
            gain = 0
            for slot in range(degree):
                gain += (
                    spins[neighbours[y, slot]] - spins[neighbours[x, slot]] - 2 * (neighbours[x, slot] == y)
                )
            if rng.random() * (1 + boltzmann[middle - gain]) < 1:
                spins[x], spins[y] = -1, 1
                order[i], order[j] = y, x
        for position in range(k, n):
            field = 0
            for slot in range(degree):
                field += spins[neighbours[order[position], slot]]
            samples[sweep] += boltzmann[middle + field] / (k + 1)
    return samples
