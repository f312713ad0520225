"""The planted model, local structure and reconstruction."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy.special import gammaln
from scipy.stats import binom

import cavitas as cv
from benchmarks.baselines.arrays import neighbour_table
from benchmarks.baselines.kawasaki import kawasaki_states
from cavitas import ising


def cut_law(n: int, degree: int, beta: float, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Every number of bichromatic edges, and its probability."""
    plus, minus = degree * k, degree * (n - k)
    cuts = np.arange(plus % 2, min(plus, minus) + 1, 2)
    logs = cuts * (np.log(2) - beta) - gammaln(cuts + 1)
    logs -= gammaln((plus - cuts) / 2 + 1) + gammaln((minus - cuts) / 2 + 1)
    weights = np.exp(logs - logs.max())
    return cuts, weights / weights.sum()


def planted(
    n: int, degree: int, beta: float, eta: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Shuffles each side's edge ends, and then sorts the edges, whose order would give the spins away."""
    k = round(n * (1 + eta) / 2)
    cuts, chances = cut_law(n, degree, beta, k)
    cut, spins = rng.choice(cuts, p=chances), rng.permutation(n) < k
    plus, minus = (rng.permutation(np.flatnonzero(side).repeat(degree)) for side in (spins, ~spins))
    tails = np.concatenate([plus[:cut], plus[cut::2], minus[cut::2]])
    heads = np.concatenate([minus[:cut], plus[cut + 1 :: 2], minus[cut + 1 :: 2]])
    pairs = np.sort(np.minimum(tails, heads) << 32 | np.maximum(tails, heads))
    return np.column_stack([pairs >> 32, pairs & 2**32 - 1]), spins


def nishimori(n: int, degree: int, beta: float, eta: float, graphs: int, sweeps: int) -> np.ndarray:
    """The monochromatic shares of planted and of sampled states. It is told how many sweeps are enough."""
    rng, shares = np.random.default_rng(1), []
    for _ in range(graphs):
        edges, spins = planted(n, degree, beta, eta, rng)
        states = kawasaki_states(neighbour_table(cv.Graph(n, edges)), beta, spins.sum(), 64, sweeps, rng)
        shares.append([np.mean(each[..., edges[:, 0]] == each[..., edges[:, 1]]) for each in (spins, states)])
    return np.mean(shares, axis=0)


def broadcast(degree: int, beta: float, eta: float, depth: int, replicas: int) -> np.ndarray:
    rng, tree = np.random.default_rng(1), ising.RegularTree(degree, beta)
    if_plus, if_minus = tree.broadcast_matrix(eta)[0]
    levels = [rng.random((replicas, 1)) < (1 + eta) / 2]
    for level in range(depth):
        parents = levels[-1].repeat(degree - (level > 0), axis=1)
        levels.append(rng.random(parents.shape) < np.where(parents, if_plus, if_minus))
    return 2 * np.hstack(levels).view(np.int8) - 1


def stars(graph: cv.Graph, spins: np.ndarray, beta: float, eta: float) -> float:
    """The distance at depth 1, where a pattern is a spin and its number of plus neighbours."""
    columns, plus = neighbour_table(graph).T.copy(), (spins > 0).T.astype(np.uint8, order="C")
    degree = len(columns)
    patterns = sum((plus[column] for column in columns), (degree + 1) * (1 - plus))
    counts = np.bincount(patterns.ravel(), minlength=2 * degree + 2)
    chances = ising.RegularTree(degree, beta).broadcast_matrix(eta)[0, :, None]
    law = binom.pmf(np.arange(degree + 1), degree, chances) * [[1 + eta], [1 - eta]] / 2
    return np.abs(counts / counts.sum() - law.ravel()).sum() / 2


def overlap(graph: cv.Graph, spins: np.ndarray) -> float:
    tails, heads = graph.edges.T.copy()
    types = 4 * (spins[::2] < 0).view(np.uint8) + (spins[1::2] < 0)
    return np.mean([np.bincount(2 * row[tails] + row[heads], minlength=16)[0] for row in types]) / len(tails)


def reconstruction(
    degree: int, beta: float, eta: float, size: int = 8 * 2**14, recentres: bool = True
) -> Iterator[float]:
    """The distance at depths 1, 2 and so on, by the textbook recursion on likelihood ratios.

    Unless it recentres them, so that the mean posterior is the prior, noise grows into a false signal.
    """
    prior = np.array([1 + eta, 1 - eta]) / 2
    rng, m = np.random.default_rng(1), ising.RegularTree(degree, beta).broadcast_matrix(eta)
    odds, shape = np.repeat([1e100, 1e-100], size), (degree, 2, size)
    while True:
        messages = np.log((m[0, 0] * odds + m[1, 0]) / (m[0, 1] * odds + m[1, 1]))
        incoming = messages[rng.integers(size, size=shape) + size * (rng.random(shape) >= m[0, :, None])]
        cavity = incoming[1:].sum(axis=0)
        odds = np.exp(cavity).ravel()
        if recentres:
            posterior = prior @ (odds / (odds + prior[1] / prior[0])).reshape(2, -1).mean(axis=1)
            odds *= prior[0] / prior[1] * (1 - posterior) / posterior
        yield np.abs(np.tanh((cavity + incoming[0]) / 2)).mean()


def reconstruction_threshold(degree: int, eta: float) -> float:
    """Bisects to 0.5% on whether the distance dies out, with the population and the depth of Cavitas."""
    tree = ising.RegularTree(degree, 0)
    low, high = tree.beta_reconstruction, tree.beta_kesten_stigum(eta)
    while high - low > 0.005 * high:
        beta = (low + high) / 2
        dies = any(distance < 0.02 for distance in islice(reconstruction(degree, beta, eta, 2**15), 400))
        low, high = (beta, high) if dies else (low, beta)
    return (low + high) / 2
