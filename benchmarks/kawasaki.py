"""Proposals per second at k = n/2 on one core, measurements included."""

import numpy as np

import cavitas as cv
from benchmarks.baselines.arrays import neighbour_table
from benchmarks.baselines.kawasaki import ratio_samples
from benchmarks.harness import mean_seconds, report
from cavitas.ising.chains.couplings import couplings_of
from cavitas.ising.chains.ladder import SWEEPS_PER_ROUND
from cavitas.ising.landscapes.sampled.ensemble import Ensemble
from cavitas.ising.model import build_model
from cavitas.lanes.vector import LANES
from cavitas.parallel import run_tasks


def lanes_rate(graph: cv.Graph, beta: float) -> float:
    couplings, rounds = couplings_of(build_model(graph, beta, 0.0)), 2 * max(1, 200_000 // graph.n)
    chains = Ensemble(couplings, np.array([graph.n // 2]), 2, np.ones(1), np.random.default_rng(0))
    chains.reset(np.zeros((1, 1)), np.zeros((2, 1)))
    run_tasks("", chains.tasks(2), 1)
    seconds = mean_seconds(lambda _: run_tasks("", chains.tasks(rounds), 1), range(3))
    return 2 * LANES * rounds * SWEEPS_PER_ROUND * graph.n / seconds


def scalar_rate(graph: cv.Graph, beta: float) -> float:
    table, rng, sweeps = neighbour_table(graph), np.random.default_rng(0), max(2, 5_000_000 // graph.n)
    ratio_samples(table, beta, 1, 1, rng)
    return (
        sweeps
        * graph.n
        / mean_seconds(lambda _: ratio_samples(table, beta, graph.n // 2, sweeps, rng), range(3))
    )


def main() -> None:
    for n in 1000, 1_000_000:
        for degree, beta in (3, 1.0), (10, 0.32):
            graph = cv.random_regular(n, degree, rng=5)
            ours, scalar = lanes_rate(graph, beta), scalar_rate(graph, beta)
            figures = f"{ours / 1e9:.1f}/ns, scalar {scalar / 1e6:.0f}/us: {ours / scalar:.0f}x"
            report(f"n = {n}, degree {degree}", figures, "150x" if n == 1000 else "")
            if n == 1000:
                real = cv.Graph(n, graph.edges, np.random.default_rng(0).normal(size=len(graph.edges)))
                report("  with Gaussian weights", f"{lanes_rate(real, beta) / 1e9:.2f}/ns")
