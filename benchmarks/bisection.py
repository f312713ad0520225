"""Median bisections beside KaHIP strong at perfect balance, in its time or 1 s if that is more."""

from functools import partial

import networkx as nx
import numpy as np

import cavitas as cv
from benchmarks.cut_graphs import chosen, geometric, mesh, public
from benchmarks.harness import report
from benchmarks.max_cut import SEEDS, timed
from benchmarks.peers.cuts import kahip_bisection
from benchmarks.timing import once
from cavitas import ising

GRAPHS = public(
    "walshaw", *(f"{name}.graph" for name in ("add20", "data", "3elt", "uk", "add32", "4elt"))
) | {
    "cubic": lambda: cv.random_regular(10_000, 3, rng=1),
    "triangles": lambda: mesh(200_000, 2),
    "tetrahedra": lambda: mesh(50_000, 3),
    "geometric": lambda: geometric(30_000, 9),
    "small-world": lambda: nx.watts_strogatz_graph(10_000, 6, 0.02, seed=1),
    "power-law": lambda: nx.powerlaw_cluster_graph(5000, 3, 0.5, seed=1),
}


def main() -> None:
    for name, graph in chosen(GRAPHS):
        peer = kahip_bisection(graph)
        seconds, theirs = np.median([once(partial(peer, seed)) for seed in SEEDS], axis=0)
        (cut, taken), (brief, _) = (
            timed(ising.min_bisection, graph, t) for t in (max(seconds, 1), seconds / 2)
        )
        figures = (
            f"{cut:.0f} in {taken:.2f} s, {brief:.0f} in half its time; peer {theirs:.0f} in {seconds:.2f} s"
        )
        report(f"{name}, n = {graph.n}, {len(graph.edges)} edges", figures, "no more")
