"""Gibbs sampling of many replicas at once, a colour class at a time; and the sums that it estimates."""

from typing import Any

import networkx as nx
import numpy as np

import cavitas as cv
from benchmarks.baselines.arrays import adjacency
from benchmarks.timing import Timed, once

_REPLICAS, _BURN_IN, _SWEEPS = 64, 15, 25


class Gibbs:
    def __init__(self, graph: cv.Graph) -> None:
        self.matrix, self.rng = adjacency(graph).astype(np.float32), np.random.default_rng(1)
        colours = nx.greedy_color(nx.from_scipy_sparse_array(self.matrix))
        of_vertex = np.array([colours[vertex] for vertex in range(graph.n)])
        classes = (np.flatnonzero(of_vertex == colour) for colour in np.unique(of_vertex))
        self.classes = [(vertices, self.matrix[vertices]) for vertices in classes]
        self.spins = self.rng.choice(np.float32([-1, 1]), (graph.n, _REPLICAS))

    def sweep(self, beta: float, fields: np.ndarray) -> np.ndarray:
        """The mean of each spin, given its neighbours."""
        means = np.empty_like(self.spins)
        for vertices, rows in self.classes:
            means[vertices] = mean = np.tanh(np.float32(beta / 2) * (rows @ self.spins) + fields[vertices])
            self.spins[vertices] = np.copysign(1, mean + 1 - 2 * self.rng.random(mean.shape, np.float32))
        return means

    def average(self, beta: float, field: Any, measure: Any) -> np.ndarray:
        """For each replica. It is told how long a burn-in is enough."""
        fields = np.float32(np.zeros(len(self.spins)) + field)[:, None]
        for _ in range(_BURN_IN):
            self.sweep(beta, fields)
        return sum(measure(self.sweep(beta, fields)) for _ in range(_SWEEPS)) / _SWEEPS


def _scaled_to(tol: float, seconds: float, replicas: np.ndarray) -> Timed:
    """The time of the burn-in, and of enough sweeps for every error to be within `tol`."""
    needed = _SWEEPS * np.max(replicas.var(axis=-1, ddof=1)) / _REPLICAS / tol**2
    return Timed(seconds * (_BURN_IN + needed) / (_BURN_IN + _SWEEPS), replicas.mean(axis=-1))


def sampled_marginals(graph: cv.Graph, beta: float, field: Any, tol: float) -> Timed:
    chains = Gibbs(graph)
    return _scaled_to(tol, *once(lambda: chains.average(beta, field, lambda means: means)))


def sampled_log_z(graph: cv.Graph, beta: float, tol: float) -> Timed:
    """Integrates the energy over beta, at Gauss's six nodes."""
    chains, (nodes, weights) = Gibbs(graph), np.polynomial.legendre.leggauss(6)

    def slope(_: np.ndarray) -> np.ndarray:
        return np.einsum("vr,vr->r", chains.spins, chains.matrix @ chains.spins) / 4

    seconds, slopes = once(lambda: [chains.average(at, 0, slope) for at in beta * (nodes + 1) / 2])
    known = graph.n * np.log(2) + beta * graph.weights.sum() / 2
    return _scaled_to(tol, seconds, known + beta / 2 * weights @ slopes)
