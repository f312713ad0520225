"""The Ising cavity method: closed forms, belief propagation, predicted landscapes and 1RSB cuts."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.interpolate import CubicHermiteSpline, CubicSpline
from scipy.optimize import brentq, minimize_scalar
from scipy.sparse.linalg import splu
from scipy.special import entr, gammaln

import cavitas as cv
from benchmarks.baselines.arrays import adjacency, both_ways


def tree_curves(degree: int, beta: float, eta: Any) -> tuple[Any, Any]:
    """The free energy and the monochromatic share, by equations (9) and (10) of the Ising paper."""
    root = np.sqrt(np.exp(2 * beta) * (1 - eta**2) + eta**2)
    rho = (root + eta**2) / (1 + root)
    sites = entr((1 + eta) / 2) + entr((1 - eta) / 2)
    edges = entr((rho + eta) / 2) + entr((rho - eta) / 2) + 2 * entr((1 - rho) / 2)
    return degree / 2 * (beta * rho + edges) - (degree - 1) * sites, rho


class Messages:
    """Cavity fields on both directions of every edge, updated all at once."""

    def __init__(self, graph: cv.Graph, beta: float) -> None:
        self.graph, self.couplings = graph, beta * graph.weights / 2
        self.tails, self.heads = both_ways(graph).T.reshape(2, 2, -1)
        self.sent, self.iterations = np.zeros(self.tails.shape), 0

    def settle(self, field: Any, tol: float = 1e-10) -> np.ndarray:
        """The magnetizations."""
        slopes, change = np.tanh(self.couplings), np.inf
        while change > tol:
            self.total = field + np.bincount(self.heads.ravel(), self.sent.ravel(), self.graph.n)
            self.cavity = self.total[self.tails] - self.sent[::-1]
            sent = np.arctanh(slopes * np.tanh(self.cavity))
            change, self.sent, self.iterations = np.abs(sent - self.sent).max(), sent, self.iterations + 1
        return np.tanh(self.total)

    def pair_sums(self) -> tuple[np.ndarray, np.ndarray]:
        """Half the weight of each edge's equal ends, and of its unequal ones."""
        first, second = self.cavity
        return np.exp(2 * self.couplings) * np.cosh(first + second), np.cosh(first - second)

    def log_z(self) -> float:
        vertices = (1 - self.graph.degrees) @ np.log(2 * np.cosh(self.total))
        return vertices + np.log(2 * sum(self.pair_sums())).sum()

    def loop_term(self) -> float:
        """At fixed magnetization, from the determinant of Ihara and Bass."""
        (equal, unequal), spread = self.pair_sums(), 1 / np.cosh(self.total)
        means = np.tanh(self.total)[self.tails].prod(axis=0)
        c = ((equal - unequal) / (equal + unequal) - means) / spread[self.tails].prod(axis=0)
        diagonal = 1 + np.bincount(self.tails.ravel(), np.tile(c**2 / (1 - c**2), 2), self.graph.n)
        matrix = (sparse.diags_array(diagonal) - adjacency(self.graph, c / (1 - c**2))).tocsc()
        factors = splu(matrix, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})
        log_det = np.log(np.abs(factors.U.diagonal())).sum() + np.log1p(-(c**2)).sum()
        return -(log_det + np.log(np.pi / 2 * (spread @ factors.solve(spread)))) / 2


def predicted_landscapes(graph: cv.Graph, beta: float, loops: bool = False) -> list[np.ndarray]:
    """Bethe's log Z_k, and then the loop's. Splines join 33 fields, which needs a single phase."""
    messages, fields, rows = Messages(graph, beta), 3 * np.linspace(0, 1, 33) ** 2, []
    for field in fields:
        total = messages.settle(field).sum()
        rows.append((total, messages.log_z() - field * total, messages.loop_term() if loops else 0))
    (totals, values, terms), at = np.transpose(rows), np.abs(2 * np.arange(graph.n + 1) - graph.n)
    bethe = CubicHermiteSpline(totals, values, -fields)(at)
    return [bethe, bethe + CubicSpline(totals, terms)(at) + _beyond_stirling(graph.n)] if loops else [bethe]


def _beyond_stirling(n: int) -> np.ndarray:
    """What the Gaussian factor misses of log C(n, k)."""
    sizes = np.arange(1, n + 1)
    excess = np.append(0, gammaln(sizes + 1) + entr(sizes) + sizes - np.log(2 * np.pi * sizes) / 2)
    return excess[n] - excess - excess[::-1]


def one_step_max_cut(degree: int) -> float:
    """The 1RSB share of the edges, at an odd degree."""

    def law(neighbours: int, q: float, y: float) -> np.ndarray:
        sums = np.polynomial.polynomial.polypow([q / 2, (1 - q) * np.exp(y), q / 2], neighbours)
        return sums * np.exp(y * np.abs(np.arange(-neighbours, neighbours + 1)))

    def excess(q: float, y: float) -> float:
        weights = law(degree - 1, q, y)
        return 1 - q - weights[degree - 1] / weights.sum()

    def gain(y: float) -> float:
        q = brentq(excess, 1e-3, 1, args=(y,))
        return (
            np.log(law(degree, q, y).sum()) - degree / 2 * (y + np.log1p(q**2 / 2 * np.expm1(-2 * y)))
        ) / y

    return 0.5 + minimize_scalar(gain, bounds=np.divide([0.2, 3], degree**0.5)).fun / degree
