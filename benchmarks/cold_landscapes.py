"""Low temperatures on 80 vertices against the exact values, on all cores."""

import time

import networkx as nx
import numpy as np

import cavitas as cv
from benchmarks.harness import report
from tests.oracles import transfer
from tests.support import gaussian, signed


def main() -> None:
    cubic, torus = nx.random_regular_graph(3, 80, 11), nx.grid_2d_graph(8, 10, periodic=True)
    apart = nx.disjoint_union(nx.random_regular_graph(3, 34, 12), nx.random_regular_graph(3, 46, 13))
    for name, graph, beta in [
        ("cubic", cubic, 3),
        ("cubic", cubic, -3),
        ("8 x 10 torus", torus, 2),
        ("torus, weights +-1", signed(torus), 3),
        ("cubic, Gaussian weights", gaussian(cubic), 3),
        ("two cubic graphs", apart, 3),
    ]:
        began = time.perf_counter()
        result = cv.ising.landscape(graph, beta, method="sampled", rng=1)
        seconds = time.perf_counter() - began
        miss = np.abs(result.log_z - transfer(cv.as_graph(graph), beta))[1:-1]
        worst = f"largest error {miss.max():.3f}, or {(miss / result.stderr[1:-1]).max():.1f} stderr"
        report(f"{name}, beta {beta}", f"{seconds:.1f} s, {worst}")
