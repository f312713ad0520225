"""Exact log Z and landscapes of cubic graphs beside cotengra and dwave-samplers, search included."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

import cavitas as cv
from benchmarks.harness import report
from benchmarks.peers.sums import cotengra_log_z, dwave_log_z

BETA = 0.6
GRAPHS = {100: 40, 140: 5, 180: 3}
# cotengra is granted the best of these searches for each graph: a greedy one, or so many trials of KaHyPar.
TRIALS = {100: (0, 1), 140: (0, 2, 8), 180: (8, 32)}


def timed(job: Callable[[], float | None]) -> tuple[float, float | None]:
    began = time.process_time()
    value = job()
    return (np.inf if value is None else time.process_time() - began), value


def ours(graph: cv.Graph) -> float:
    return cv.ising.log_partition(graph, BETA, method="exact", threads=1).value


def our_landscape(graph: cv.Graph) -> float:
    return cv.ising.landscape(graph, BETA, method="exact", threads=1).log_partition().value


def main() -> None:
    with_cotengra, with_dwave = partial(cotengra_log_z, beta=BETA), partial(dwave_log_z, beta=BETA)
    warm_up = cv.random_regular(100, 3, rng=0)
    for job in (
        ours,
        our_landscape,
        with_dwave,
        partial(with_cotengra, trials=1),
        partial(with_cotengra, trials=0),
    ):
        job(warm_up)
    for n, searches in TRIALS.items():
        graphs = [cv.random_regular(n, 3, rng=seed) for seed in range(11, 11 + GRAPHS[n])]
        jobs = [ours, with_dwave, *(partial(with_cotengra, trials=trials) for trials in searches)]
        # Each program takes all graphs in a row, so that none runs in caches that another has just emptied.
        runs = np.array(
            [[timed(partial(job, graph)) for graph in graphs] for job in jobs + [our_landscape] * (n == 140)],
            float,
        )
        seconds, values = runs[..., 0], runs[..., 1]
        assert np.nanmax(np.abs(values / values[0] - 1)) < 1e-9
        own, dwave, contraction, landscape = np.median(
            [seconds[0], seconds[1], seconds[2 : len(jobs)].min(axis=0), seconds[-1]], axis=1
        )
        peers = f"cotengra {contraction:.3g} s, dwave " + (f"{dwave:.3g} s" if dwave < np.inf else "refuses")
        report(
            f"log Z, n = {n}, median of {GRAPHS[n]}",
            f"{own:.3g} s, {peers}: {min(dwave, contraction) / own:.1f}x",
            "2x",
        )
        if n == 140:
            report(
                "  all 141 log Z_k",
                f"{landscape:.3g} s: {landscape / contraction:.2g} times cotengra's",
                "under 10",
            )
