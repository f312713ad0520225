"""The largest error of the bethe and loop landscapes for |eta| <= 0.8, against the exact or sampled truth."""

import networkx as nx
import numpy as np

import cavitas as cv
from benchmarks.harness import report


def errors(graph: cv.Graph, beta: float, tol: float | None = None) -> tuple[float, float, float, float]:
    """Of bethe and of loop, the least ratio between them at one k, and the share of k that loop covers."""
    result = cv.ising.compare(graph, beta, tol=tol, rng=1, threads=1)
    central = np.abs(result.truth.eta) <= 0.8
    bethe, loop = (np.abs(each.log_z - result.truth.log_z)[central] for each in (result.bethe, result.loop))
    return np.fmax.reduce(bethe), np.fmax.reduce(loop), np.fmin.reduce(bethe / loop), np.isfinite(loop).mean()


def show(what: str, graphs: list[cv.Graph], beta: float, tol: float | None = None) -> float:
    bethe, loop, ratio, covered = np.array([errors(graph, beta, tol) for graph in graphs]).T
    truth = f", truth sampled to {tol}" if tol else ""
    figures = f"bethe {bethe.max():.2g}, loop {np.fmax.reduce(loop):.2g} at {covered.mean():.0%} of k{truth}"
    report(f"{what}, beta {beta}", figures)
    return ratio.min()


def main() -> None:
    for n in 30, 60, 90, 130:
        graphs = [cv.random_regular(n, 3, rng=seed) for seed in range(5)]
        for beta in -1.0, 0.3, 0.6, 1.0, 1.3, 1.6:
            ratio = show(f"5 cubic graphs, n = {n}", graphs, beta)
            if (n, beta) == (90, 0.6):
                report("  loop is closer at every k by", f"{ratio:.0f}x", "100x")
    for beta, tol in (0.6, 0.005), (1.2, 0.02):
        show("cubic, n = 2000", [cv.random_regular(2000, 3, rng=0)], beta, tol)
    show("degree 10, n = 2000", [cv.random_regular(2000, 10, rng=0)], 0.32, 0.005)
    cubic = cv.random_regular(90, 3, rng=0)
    others = {
        "Erdos-Renyi, n = 100, mean degree 3": cv.erdos_renyi(100, 3, rng=1),
        "cubic, n = 90, Gaussian weights": cv.Graph(
            90, cubic.edges, np.random.default_rng(0).normal(size=135)
        ),
        "karate club": cv.Graph(34, list(nx.karate_club_graph().edges)),
        "10 by 10 torus": cv.as_graph(nx.grid_2d_graph(10, 10, periodic=True)),
    }
    for name, graph in others.items():
        for beta in 0.3, 0.6, 1.3:
            show(name, [graph], beta)
