"""Gaps, total-variation curves, the projection chain and phase ordering. Every weight must be 1."""

import numpy as np
from scipy import sparse
from scipy.linalg import eigh_tridiagonal
from scipy.sparse.linalg import eigsh
from scipy.special import expit

import cavitas as cv
from benchmarks.baselines.arrays import neighbour_table
from cavitas import ising


def plain_chain(graph: cv.Graph, beta: float, dynamics: str) -> tuple[sparse.csr_array, np.ndarray]:
    """P as a sparse matrix, and the stationary law, for glauber or for kawasaki at k = n / 2."""
    n, states = graph.n, np.arange(2**graph.n)
    masks, chance = [1 << v for v in range(n)], 1 / n
    if dynamics == "kawasaki":
        states = states[np.bitwise_count(states) == n // 2]
        masks, chance = [1 << u | 1 << v for v in range(n) for u in range(v)], 4 / n**2
    index = np.full(2**n, -1, np.int32)
    index[states] = np.arange(len(states))
    law = np.exp(-beta * sum((states >> u ^ states >> v) & 1 for u, v in graph.edges))
    targets = index[states[:, None] ^ np.array(masks)]
    targets = targets[targets >= 0].reshape(len(states), -1)
    rates = chance * law[targets] / (law[targets] + law[:, None])
    rates = np.column_stack([rates, 1 - rates.sum(axis=1)])
    targets = np.column_stack([targets, index[states]])
    starts = np.arange(0, rates.size + 1, rates.shape[1], dtype=np.int32)
    return sparse.csr_array((rates.ravel(), targets.ravel(), starts)), law / law.sum()


def plain_gap(graph: cv.Graph, beta: float, dynamics: str) -> float:
    matrix, law = plain_chain(graph, beta, dynamics)
    root = np.sqrt(law)
    matrix.data *= root.repeat(np.diff(matrix.indptr)) / root[matrix.indices]
    return 1 - eigsh(matrix, 2, which="LA", tol=1e-12, return_eigenvectors=False).min()


def plain_distance(graph: cv.Graph, beta: float, steps: int) -> float:
    matrix, law = plain_chain(graph, beta, "glauber")
    current, forward = 1.0 * (np.arange(len(law)) == len(law) - 1), matrix.T.tocsr()
    for _ in range(steps):
        current = forward @ current
    return np.abs(current - law).sum() / 2


def plain_projection_gap(tree: ising.RegularTree, n: int) -> float:
    up = expit(tree.log_ratio((2 * np.arange(n // 2, n) + 1 - n) / (n + 1))) / 2
    up, down = up[:-1], 0.5 - up[1:]
    return eigh_tridiagonal(up + down, np.sqrt(up[1:] * down[:-1]), True, "i", (0, 0))[0]


def plain_ordering(graph: cv.Graph, beta: float, threshold: float) -> float:
    """512 replicas side by side, each with its own random sites."""
    rng, rows = np.random.default_rng(1), np.arange(512)
    neighbours = neighbour_table(graph)
    spins, times, sweep = rng.choice(np.int8([-1, 1]), (512, graph.n)), np.full(512, np.inf), 0
    while np.isfinite(times).mean() <= 0.5:
        for sites, coins in zip(
            rng.integers(graph.n, size=(graph.n, 512)), rng.logistic(size=(graph.n, 512)), strict=True
        ):
            spins[rows, sites] = np.where(
                coins < beta * spins[rows[:, None], neighbours[sites]].sum(axis=1), 1, -1
            )
        sweep += 1
        times[np.isinf(times) & (np.abs(spins.mean(axis=1)) >= threshold)] = sweep
    return np.median(times)
