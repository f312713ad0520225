"""The time of the bethe and loop landscapes of large graphs, on one core."""

import time

import cavitas as cv
from benchmarks.harness import report


def main() -> None:
    cv.ising.landscape(cv.random_regular(2000, 3, rng=0), 0.1, method="loop")
    for name, graph, beta in (
        ("cubic, n = 1000", cv.random_regular(1000, 3, rng=1), 1.3),
        ("cubic, n = 100000", cv.random_regular(10**5, 3, rng=1), 1.3),
        ("degree 10, n = 100000", cv.random_regular(10**5, 10, rng=1), 0.32),
        ("Erdos-Renyi, mean degree 4, n = 100000", cv.erdos_renyi(10**5, 4, rng=1), 0.6),
    ):
        figures = []
        for method in "bethe", "loop":
            began = time.process_time()
            result = cv.ising.landscape(graph, beta, method=method, threads=1)
            figures.append(f"{method} {time.process_time() - began:.2g} s")
        report(f"{name}, beta {beta}", f"{', '.join(figures)}, with {result.describe_gaps()}")
