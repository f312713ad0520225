"""The planted model and local structure, beside plain NumPy."""

from itertools import islice

import numpy as np

import cavitas as cv
from benchmarks.baselines import structure as plain
from benchmarks.harness import race
from cavitas import ising

BETA, ETA = 0.3, 0.2


def cut_share(edges: np.ndarray, spins: np.ndarray) -> float:
    return np.mean(spins[edges[:100_000, 0]] != spins[edges[:100_000, 1]])


def planted(n: int, degree: int) -> float:
    graph, spins = ising.planted(n, degree, BETA, ETA, rng=1)
    return cut_share(graph.edges, spins)


def plain_planted(n: int, degree: int) -> float:
    return cut_share(*plain.planted(n, degree, BETA, ETA, np.random.default_rng(1)))


def main() -> None:
    graph, spins = ising.planted(100, 3, BETA, ETA, rng=0)
    ising.neighbourhoods(graph, spins, BETA), ising.edge_overlap(graph, [spins, spins])
    ising.broadcast(3, BETA, ETA, 1), ising.reconstruction(3, BETA, depth=1)

    race("planted, n = 1e6, degree 3", lambda: planted(10**6, 3), lambda: plain_planted(10**6, 3))
    race("planted, n = 1e6, degree 10", lambda: planted(10**6, 10), lambda: plain_planted(10**6, 10))
    race("planted, n = 1e7, degree 3", lambda: planted(10**7, 3), lambda: plain_planted(10**7, 3))
    race(
        "broadcast, depth 10, 10,000 replicas",
        lambda: ising.broadcast(3, BETA, ETA, 10, replicas=10_000, rng=1)[1][:, -1].mean(),
        lambda: plain.broadcast(3, BETA, ETA, 10, 10_000)[:, -1].mean(),
    )
    graph = cv.random_regular(100_000, 10, rng=2)
    spins = np.random.default_rng(1).choice(np.int8([-1, 1]), (512, graph.n))
    race(
        "depth 1, n = 1e5, degree 10, 512 replicas",
        lambda: ising.neighbourhoods(graph, spins, BETA, eta=ETA).upper.value,
        lambda: plain.stars(graph, spins, BETA, ETA),
    )
    race(
        "edge overlap of the same",
        lambda: ising.edge_overlap(graph, spins).matrix.value[0, 0],
        lambda: plain.overlap(graph, spins),
    )
    race(
        "reconstruction, degree 10, depth 100",
        lambda: ising.reconstruction(10, 0.65, ETA, rng=1, threads=1).distance.value[-1],
        lambda: list(islice(plain.reconstruction(10, 0.65, ETA, recentres=False), 100))[-1],
    )
