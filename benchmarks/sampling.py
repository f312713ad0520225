"""Attempted updates on one core, beside the best other sampler. Ours include set-up and measurements."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np

import cavitas as cv
from benchmarks.harness import mean_seconds, report, run_command
from benchmarks.peers import samplers
from benchmarks.timing import once
from cavitas import ising

MODELS = (3, 1.0), (10, 0.2)  # degree and beta, each just above the critical temperature
PEER_UPDATES = 20_000_000  # in a peer's longer run


@contextmanager
def one_core() -> Iterator[None]:
    """JAX has no other way to be held to one."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def our_rate(
    graph: cv.Graph, beta: float, replicas: int, sweeps: int, order: str = "sequential", **options: Any
) -> float:
    def seconds(length: int) -> float:
        began = time.process_time()
        ising.sample(graph, beta, replicas=replicas, sweeps=length, order=order, rng=1, threads=1, **options)
        return time.process_time() - began

    seconds(10)
    return replicas * graph.n * sweeps / min(seconds(sweeps) for _ in range(3 if graph.n < 10**6 else 1))


def compare(what: str, ours: float, rates: dict[str, float], goal: str = "") -> None:
    others = ", ".join(f"{name} {rate / 1e6:.0f}" for name, rate in rates.items())
    report(what, f"{ours / 1e6:,.0f}/us; {others}: {ours / max(rates.values()):.1f}x", goal)


def peer_rate(run: samplers.Run, n: int) -> float:
    """From the difference between runs of two lengths, so that set-up is not counted."""
    sweeps = max(10, PEER_UPDATES // n)
    seconds = [once(partial(run, length)).seconds for length in (sweeps // 10, sweeps) * 2]  # two may compile
    return n * (sweeps - sweeps // 10) / (min(seconds[1::2]) - min(seconds[::2]))


def dwave_rate(graph: cv.Graph, beta: float, random_order: bool = False) -> float:
    runs = (samplers.dwave(graph, beta, rule, random_order) for rule in ("Metropolis", "Gibbs"))
    return max(peer_rate(run, graph.n) for run in runs)


def peer_rates(graph: cv.Graph, beta: float, chains: int = 32) -> tuple[dict[str, float], dict[str, float]]:
    """Of one chain; and with thrml running many."""
    one, many = map(peer_rate, samplers.thrml(graph, beta, (1, chains)), (graph.n, graph.n * chains))
    scalar = {"dwave": dwave_rate(graph, beta), "openjij": peer_rate(samplers.openjij(graph, beta), graph.n)}
    return scalar | {"thrml": one}, scalar | {"thrml": max(one, many)}


def regular(n: int, degree: int, beta: float) -> None:
    graph, name, is_large = cv.random_regular(n, degree, rng=7), f"n = {n:.0e}, degree {degree}", n > 10**5
    sweeps = max(200, 2 * 10**7 // n)
    single, many = peer_rates(graph, beta, 4 if is_large else 32)
    shuffled = {"dwave, random": dwave_rate(graph, beta, random_order=True)}
    goal = {10**4: "100x", 10**6: "50x"}.get(n, "")
    compare(f"{name}, 512 replicas", our_rate(graph, beta, 512, sweeps), many, goal)
    compare("  random sites", our_rate(graph, beta, 512, sweeps, "random"), shuffled, "100x" * (n == 10**4))
    compare("  one chain", our_rate(graph, beta, 1, 2 * sweeps), single, "2x")
    compare("  one chain, random sites", our_rate(graph, beta, 1, 2 * sweeps, "random"), shuffled, "2x")
    if n == 10**4:
        real = cv.Graph(n, graph.edges, np.random.default_rng(0).normal(size=len(graph.edges)))
        rates = peer_rates(real, beta)[1]
        compare("  64 replicas, Gaussian", our_rate(real, beta, 64, sweeps), rates, "15x")
        compare("  the same, a draw every 10 sweeps", our_rate(real, beta, 64, sweeps, every=10), rates)
        for dynamics, fixed in ("plus", {}), ("kawasaki", {"eta": 0}), ("hybrid", {}):
            rate = our_rate(graph, beta, 512, 200, "random", dynamics=dynamics, **fixed)
            report(f"  {dynamics}, 512 replicas", f"{rate / 1e6:,.0f}/us")


def irregular() -> None:
    for name, weight, beta in ("gset/G14.txt", -1.0, 0.6), ("formats/ca-GrQc.txt", 1.0, 0.2):
        if (path := Path(os.environ.get("CAVITAS_DATA", "data")) / name).exists():
            read = cv.read_graph(path)
            edges = read.edges[read.edges[:, 0] != read.edges[:, 1]]
            graph = cv.Graph(read.n, edges, np.full(len(edges), weight))
            ours = our_rate(graph, beta, 512, 2 * 10**7 // graph.n)
            compare(f"{path.stem}, 512 replicas", ours, peer_rates(graph, beta)[1], "40x")


def cold() -> None:
    """Peers that keep each spin's local field do least where few spins flip."""
    for degree, beta in MODELS:
        graph = cv.random_regular(10_000, degree, rng=7)
        single, _ = peer_rates(graph, 3 * beta)
        compare(
            f"degree {degree}, one chain at beta {3 * beta:.1f}", our_rate(graph, 3 * beta, 1, 4000), single
        )


def two_cores() -> None:
    for degree, beta in MODELS:
        graph = cv.random_regular(10_000, degree, rng=7)
        run = partial(ising.sample, graph, beta, replicas=1024, sweeps=2000)
        one, two = (
            mean_seconds(lambda seed, n=threads, run=run: run(rng=seed, threads=n), range(3))
            for threads in (1, 2)
        )
        report(f"degree {degree}, 1,024 replicas, two cores", f"{one / two:.2f}x one", "1.7x")


def equilibrium() -> None:
    """Whole default runs."""
    cases = {
        "cubic, n = 1e3, beta 0.5": (cv.random_regular(1000, 3, rng=7), 0.5, 0.0),
        "cubic, n = 1e3, beta 3, in a field": (cv.random_regular(1000, 3, rng=7), 3.0, 5e-4),
        "cubic, n = 1e4, critical": (cv.random_regular(10_000, 3, rng=7), np.log(3), 0.0),
        "100 by 100 torus, beta 1.3, in a field": (nx.grid_2d_graph(100, 100, periodic=True), 1.3, 5e-5),
    }
    for name, (graph, beta, field) in cases.items():
        run = partial(ising.sample, cv.as_graph(graph), beta, field=field, threads=1)
        aids = run(rng=0).aids
        report(name, f"{mean_seconds(lambda seed, run=run: run(rng=seed), (1, 2)):.2f} s {aids}")
    command = "ising sample --nodes 1000 --degree 3 --beta 0.5 --seed 1"
    report(command, f"{min(run_command(command)[0] for _ in range(2)):.2f} s")


def main() -> None:
    with one_core():
        for degree, beta in MODELS:
            regular(1000, degree, beta)
            regular(10_000, degree, beta)
        irregular()
        cold()
    two_cores()
    equilibrium()
