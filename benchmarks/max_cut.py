"""Median cuts in 1 s, beside dwave-samplers in 5 s with its best split between reads and sweeps."""

import time

import numpy as np

import cavitas as cv
from benchmarks.cut_graphs import chosen, complete, public, two_planar
from benchmarks.harness import mean_seconds, report
from benchmarks.peers.cuts import dwave_max_cut
from cavitas import ising
from tests.ising.cuts.checking import torus
from tests.support import gaussian, signed

GRAPHS = public("gset", *(f"G{number}.txt" for number in (1, 11, 14, 22, 43, 55, 70))) | {
    "torus": lambda: signed(torus(100, 200)),
    "cube": lambda: gaussian(torus(20, 20, 20)),
    "planar": lambda: two_planar(7000),
    "signed-planar": lambda: signed(two_planar(2000)),
    "cubic": lambda: cv.random_regular(10_000, 3, rng=1),
    "dense": lambda: cv.erdos_renyi(4000, 200, rng=1),
    "complete": lambda: signed(complete(2000)),
}
SEEDS, PEER_SECONDS = range(3), 5.0


def peer(graph: cv.Graph) -> tuple[float, int]:
    """The median cut, with the number of reads that did best on the first seed. Setting up is free."""
    anneal = dwave_max_cut(graph)
    trial = max(300, 40_000_000 // (graph.n + len(graph.edges) // 10))
    set_up = mean_seconds(lambda seed: anneal(seed, sweeps=1), [0])
    sweeps = PEER_SECONDS * trial / (mean_seconds(lambda seed: anneal(seed, sweeps=trial), [0]) - set_up)

    def cut(reads: int, seed: int) -> float:
        return anneal(seed, reads, int(sweeps / reads))

    first, reads = max((cut(reads, SEEDS[0]), reads) for reads in (1, 8, 64))
    return float(np.median([first, *(cut(reads, seed) for seed in SEEDS[1:])])), reads


def timed(find, graph: cv.Graph, seconds: float, seeds: range = SEEDS) -> tuple[float, float]:
    """The median cut, and the longest time taken."""
    find(graph, seconds=0.3, threads=1)
    cuts, times = [], []
    for seed in seeds:
        began = time.perf_counter()
        cuts.append(find(graph, seconds=seconds, rng=seed, threads=1).cut)
        times.append(time.perf_counter() - began)
    return float(np.median(cuts)), max(times)


def main() -> None:
    for name, graph in chosen(GRAPHS):
        (cut, taken), (brief, _) = timed(ising.max_cut, graph, 1.0), timed(ising.max_cut, graph, 0.1)
        theirs, reads = peer(graph)
        figures = f"{brief:.7g} in 0.1 s, {cut:.7g} in {taken:.2f} s; peer {theirs:.7g} with {reads} reads"
        report(f"{name}, n = {graph.n}, {len(graph.edges)} edges", figures, "no less in 1 s")
