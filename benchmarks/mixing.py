"""Gaps, total-variation curves, the projection chain and phase ordering, beside plain NumPy and SciPy."""

import cavitas as cv
from benchmarks.baselines.mixing import plain_distance, plain_gap, plain_ordering, plain_projection_gap
from benchmarks.harness import race
from cavitas import ising


def race_gaps(n: int, degree: int, beta: float, dynamics: str) -> None:
    graph = cv.random_regular(n, degree, rng=2)
    race(
        f"{dynamics} gap, n = {n}, degree {degree}, beta {beta}",
        lambda: ising.spectral_gap(graph, beta, dynamics=dynamics),
        lambda: plain_gap(graph, beta, dynamics),
    )


def main() -> None:
    ising.mixing(cv.random_regular(12, 3, rng=0), 3, sweeps=1)
    for case in (
        (14, 3, 1, "glauber"),
        (20, 3, 1, "glauber"),
        (18, 4, 3, "glauber"),
        (20, 3, 1, "kawasaki"),
        (20, 3, 3, "kawasaki"),
    ):
        race_gaps(*case)
    small = cv.random_regular(16, 3, rng=2)
    race(
        "distance, n = 16, 512 sweeps",
        lambda: ising.total_variation(small, 1.5, start="plus", sweeps=512).distance[-1],
        lambda: plain_distance(small, 1.5, 512 * 16),
    )
    tree, large = ising.RegularTree(10, 0.32), cv.random_regular(2000, 10, rng=2)
    race(
        "projection gap, n = 1e6",
        lambda: ising.projection_chain(tree, 10**6).gap,
        lambda: plain_projection_gap(tree, 10**6),
    )
    ising.phase_ordering(small, 1.5, sweeps=1)
    race(
        "ordering, n = 2000",
        lambda: ising.phase_ordering(large, 0.32, sweeps=32, rng=1, threads=1).ordering.median.value,
        lambda: plain_ordering(large, 0.32, 0.9 * tree.eta_star),
    )
