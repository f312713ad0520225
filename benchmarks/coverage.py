"""How often two stderr cover the exact log Z_k, over 200 seeds and every k from 1 to n - 1."""

import networkx as nx
import numpy as np

import cavitas as cv
from benchmarks.harness import report
from tests.oracles import transfer
from tests.support import gaussian


def main() -> None:
    for name, graph, beta in [
        ("cubic, n = 60", nx.random_regular_graph(3, 60, 21), 0.5),
        ("cubic, n = 60", nx.random_regular_graph(3, 60, 21), 1.6),
        ("cubic, n = 30", nx.random_regular_graph(3, 30, 22), 3),
        ("cubic, n = 30", nx.random_regular_graph(3, 30, 22), -3),
        ("6 x 6 torus", nx.grid_2d_graph(6, 6, periodic=True), 2),
        ("cubic, n = 20, Gaussian weights", gaussian(nx.random_regular_graph(3, 20, 23)), 3),
        ("4 x 200 torus (grid of k)", nx.grid_2d_graph(4, 200, periodic=True), 0.4),
    ]:
        exact = transfer(cv.as_graph(graph), beta)
        results = [cv.ising.landscape(graph, beta, method="sampled", rng=seed) for seed in range(200)]
        covered = np.mean([(np.abs(result.log_z - exact) <= 2 * result.stderr)[1:-1] for result in results])
        tempered = sum(result.sampling is not None and result.sampling.temperatures > 1 for result in results)
        report(f"{name}, beta {beta}", f"{covered:.1%} ({tempered} runs tempered)", "92-98%")
